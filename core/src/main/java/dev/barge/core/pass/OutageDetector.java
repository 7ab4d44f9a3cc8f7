package dev.barge.core.pass;

import java.util.concurrent.TimeUnit;

/** Tells a store that is out of reach from single files that fail. */
final class OutageDetector {
  private static final int MANY_FAILURES = 1000;

  /** Stalled and throttled files fail slowly, and at ever lower concurrency. */
  private static final int FEW_FAILURES = 10;

  private static final long LONG_NANOS = TimeUnit.MINUTES.toNanos(15);

  private int failures;
  private long sinceNanos;

  synchronized void end() {
    failures = 0;
  }

  synchronized boolean isHopelessAfterFailure(long nowNanos) {
    if (failures++ == 0) {
      sinceNanos = nowNanos;
    }
    return failures >= MANY_FAILURES
        || (failures >= FEW_FAILURES && nowNanos - sinceNanos > LONG_NANOS);
  }
}
