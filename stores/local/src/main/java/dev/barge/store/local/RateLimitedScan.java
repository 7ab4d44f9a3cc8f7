package dev.barge.store.local;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A costly look that all threads share, and that takes a bounded share of the time. A caller that
 * needs a newer one waits for it, and so the next answers for all that has come up meanwhile.
 */
final class RateLimitedScan<T> {
  /** Over time, scans take one part in this many. */
  private static final int SHARE = 10;

  /** So many may come with no pause, which lets a job start while its listing gets ahead. */
  private static final int BURST = 4;

  /** Well below the time after which a caller counts as stalled. */
  private static final long MAX_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** Time, in nanoseconds. */
  interface Clock {
    Clock SYSTEM = new Clock() {};

    default long now() {
      return System.nanoTime();
    }

    default void sleep(long nanos) throws InterruptedException {
      TimeUnit.NANOSECONDS.sleep(nanos);
    }
  }

  private record Result<T>(long began, T value) {}

  private final Supplier<T> scan;
  private final Clock clock;
  private boolean scanning;
  private volatile @Nullable Result<T> latest;

  /** How many scans were made ahead of their turn, as the latest began. */
  private double ahead;

  private long periodNanos = 1;
  private long lastNanos = Long.MAX_VALUE;

  RateLimitedScan(Supplier<T> scan, Clock clock) {
    this.scan = scan;
    this.clock = clock;
  }

  /** The result of a scan that began after the moment, which must have passed. */
  T since(long moment) throws InterruptedException {
    T known = known(moment);
    if (known != null) {
      return known;
    }
    synchronized (this) {
      for (known = known(moment); known == null && scanning; known = known(moment)) {
        wait();
      }
      if (known != null) {
        return known;
      }
      scanning = true;
    }
    try {
      return scanInTurn();
    } finally {
      synchronized (this) {
        scanning = false;
        notifyAll();
      }
    }
  }

  private @Nullable T known(long moment) {
    Result<T> result = latest;
    return result != null && result.began() - moment > 0 ? result.value() : null;
  }

  private T scanInTurn() throws InterruptedException {
    Result<T> last = latest;
    if (last != null) {
      clock.sleep(last.began() + (long) ((ahead + 1 - BURST) * periodNanos) - clock.now());
      ahead = Math.max(0, ahead - (double) (clock.now() - last.began()) / periodNanos);
    }
    long began = clock.now();
    T value = scan.get();
    latest = new Result<>(began, value);
    ahead++;
    long nanos = Math.max(1, clock.now() - began);
    // One scan that a busy machine held up says nothing of their cost.
    periodNanos = Math.min(MAX_PERIOD_NANOS, SHARE * Math.min(nanos, lastNanos));
    lastNanos = nanos;
    return value;
  }
}
