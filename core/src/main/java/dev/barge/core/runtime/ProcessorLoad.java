package dev.barge.core.runtime;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Tells whether this process has lately used all the processors that it may. For one thread. */
final class ProcessorLoad {
  /** The system counts in hundredths of a second. */
  private static final long MIN_SPAN_NANOS = TimeUnit.MILLISECONDS.toNanos(240);

  private static final double BUSY = 0.9;

  private final int processors = Runtime.getRuntime().availableProcessors();
  private long startNanos = System.nanoTime() - MIN_SPAN_NANOS;
  private long startCpuNanos = Long.MAX_VALUE;
  private boolean busy;

  boolean isBusy() {
    long now = System.nanoTime();
    if (now - startNanos >= MIN_SPAN_NANOS) {
      long cpu =
          ProcessHandle.current().info().totalCpuDuration().map(Duration::toNanos).orElse(0L);
      busy = cpu - startCpuNanos > BUSY * processors * (now - startNanos);
      startNanos = now;
      startCpuNanos = cpu;
    }
    return busy;
  }
}
