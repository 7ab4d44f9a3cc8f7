package dev.barge.history.records;

import java.util.ArrayList;
import java.util.List;

/** A job's counts over time, in bounded space: when it is full, every other sample goes. */
public final class Timeline {
  static final int MAX_SAMPLES = 240;

  private final List<Sample> samples = new ArrayList<>();
  private long ticks;
  private long ticksPerSample = 1;

  /** Totals since the start, so that dropping a sample loses no bytes. */
  public record Sample(long millis, long bytesSent, long bytesDone, long files) {}

  /** To be called at even intervals. */
  void tick(Sample now) {
    if (++ticks % ticksPerSample != 0) {
      return;
    }
    samples.add(now);
    if (samples.size() == MAX_SAMPLES) {
      for (int i = MAX_SAMPLES - 2; i >= 0; i -= 2) {
        samples.remove(i);
      }
      ticksPerSample *= 2;
    }
  }

  List<Sample> upTo(Sample now) {
    List<Sample> all = new ArrayList<>(samples);
    // A sliver of time at the end would show as a spike or a drop.
    if (!all.isEmpty()
        && now.millis() - all.get(all.size() - 1).millis() < all.get(0).millis() / 2) {
      all.remove(all.size() - 1);
    }
    all.add(now);
    return all;
  }
}
