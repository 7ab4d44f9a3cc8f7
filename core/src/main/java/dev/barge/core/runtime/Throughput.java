package dev.barge.core.runtime;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Measures work in windows of time. Only bytes and congestion may be reported without a lock. */
public final class Throughput {
  /** What finishing a task counts for beside its bytes, so that tiny files have a rate too. */
  public static final long BYTES_PER_TASK = 256 * 1024;

  private static final long MIN_WINDOW_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long MAX_WINDOW_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final double PROMPT = 1.25;

  private final LongAdder bytes = new LongAdder();
  private final LongAdder congestion = new LongAdder();
  private long startNanos = System.nanoTime();
  private long completed;
  private long prompt;
  private long quickestNanos = Long.MAX_VALUE;

  void moved(long count) {
    bytes.add(count);
  }

  void congested() {
    congestion.increment();
  }

  void completed(long taskNanos) {
    completed++;
    quickestNanos = Math.min(quickestNanos, taskNanos);
    prompt += taskNanos <= quickestNanos * PROMPT ? 1 : 0;
  }

  /**
   * On a long link tasks end in waves. A window that cut through one would be off by up to half, so
   * it ends when each worker has had as many turns.
   */
  boolean endsRound(int workers) {
    return completed % workers == 0 && System.nanoTime() - startNanos >= MIN_WINDOW_NANOS;
  }

  /** Whether a window is to end though its round has not. */
  boolean isOverdue() {
    long limitNanos = congestion.sum() > 0 ? MIN_WINDOW_NANOS : MAX_WINDOW_NANOS;
    return System.nanoTime() - startNanos >= limitNanos;
  }

  ConcurrencyController.Window end(boolean saturated, boolean busy) {
    long now = System.nanoTime();
    double work = (double) (bytes.sumThenReset() + completed * BYTES_PER_TASK);
    ConcurrencyController.Window window =
        new ConcurrencyController.Window(
            work * 1e9 / (now - startNanos),
            completed,
            prompt,
            congestion.sumThenReset(),
            saturated,
            busy);
    startNanos = now;
    completed = 0;
    prompt = 0;
    return window;
  }
}
