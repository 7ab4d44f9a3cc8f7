package dev.barge.store.hadoop.hdfs;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Files are begun in the order of their names, so only the latest directory can expect more. */
final class ReadOrder {
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

  /** Those that wait may be all the workers there are, so a vain wait is not soon repeated. */
  private static final long REST_NANOS = 20 * QUIET_NANOS;

  private volatile @Nullable ListedDirectory latest;
  private volatile long latestNanos;
  private volatile long restsUntilNanos = System.nanoTime();

  void began(ListedDirectory directory) {
    ListedDirectory before = latest;
    latestNanos = System.nanoTime();
    latest = directory;
    if (before != null && !before.equals(directory)) {
      before.wake();
    }
  }

  /** How much longer to wait for more of a directory's files, or 0. */
  long patienceNanos(ListedDirectory directory) {
    long now = System.nanoTime();
    if (!directory.equals(latest) || now - restsUntilNanos < 0) {
      return 0;
    }
    long left = latestNanos + QUIET_NANOS - now;
    if (left <= 0) {
      restsUntilNanos = now + REST_NANOS;
    }
    return Math.max(0, left);
  }
}
