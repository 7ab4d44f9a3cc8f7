package dev.barge.core.write;

import dev.barge.core.report.PartTimes;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Progress;
import java.util.concurrent.atomic.AtomicLong;

/** Counts one file's progress, but never past its size when bytes are sent again. */
public final class FileMeter implements Meter {
  private final Progress progress;
  private final long size;
  private final AtomicLong reported = new AtomicLong();

  public FileMeter(Progress progress, long size) {
    this.progress = progress;
    this.size = size;
  }

  @Override
  public void sent(long bytes) {
    progress.sent(bytes);
    advance(bytes);
  }

  @Override
  public void timed(PartTimes part) {
    progress.timed(part);
  }

  /** For bytes that are done without being sent. */
  public void advance(long bytes) {
    progress.done(Math.max(0, Math.min(bytes, size - reported.getAndAdd(bytes))));
  }

  /** Takes back what it has reported, for a caller that counts the file in another way. */
  public void reset() {
    progress.done(-Math.min(size, reported.getAndSet(0)));
  }
}
