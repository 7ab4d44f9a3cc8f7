package dev.barge.core.runtime;

import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/** One try at an operation, which is interrupted if it stops making progress. */
public final class Attempt {
  /** Less than this in a whole time-out is a drip, not progress. */
  private static final long MIN_PROGRESS_BYTES = 16 * 1024;

  /** The slowest that a server is expected to copy, join or sum up a file. */
  private static final long SERVER_BYTES_PER_SECOND = 10 << 20;

  final Thread thread = Thread.currentThread();
  final Retrier retrier;
  final boolean cancellable;
  private final long timeoutNanos;
  private final LongConsumer throughput;
  private volatile long deadlineNanos;
  private volatile boolean waiting;
  private long bytesSinceProgress;
  private boolean ended;
  private boolean interrupted;

  Attempt(Retrier retrier, boolean cancellable, long timeoutNanos, LongConsumer throughput) {
    this.retrier = retrier;
    this.cancellable = cancellable;
    this.timeoutNanos = timeoutNanos;
    this.throughput = throughput;
    this.deadlineNanos = System.nanoTime() + timeoutNanos;
  }

  /** Reports bytes read or written. Only the operation's own thread may call this. */
  public void moved(long bytes) {
    bytesSinceProgress += bytes;
    throughput.accept(bytes);
    if (bytesSinceProgress >= MIN_PROGRESS_BYTES) {
      bytesSinceProgress = 0;
      deadlineNanos = System.nanoTime() + timeoutNanos;
    }
  }

  /** Allows time for the server to work through this many bytes in silence. */
  public void expectServerWork(long bytes) {
    deadlineNanos =
        System.nanoTime()
            + timeoutNanos
            + TimeUnit.SECONDS.toNanos(bytes / SERVER_BYTES_PER_SECOND);
  }

  /** Stops the clock during a wait that is not the store's fault. */
  public <T> T excusing(StoreCall<T> wait) throws StoreException {
    long leftNanos = deadlineNanos - System.nanoTime();
    waiting = true;
    try {
      return wait.run();
    } finally {
      deadlineNanos = System.nanoTime() + leftNanos;
      waiting = false;
    }
  }

  void interruptIfStalled(long nowNanos) {
    if (!waiting && nowNanos - deadlineNanos > 0) {
      // Cleaning up may stall too, and gets as long again.
      deadlineNanos = nowNanos + timeoutNanos;
      interrupt();
    }
  }

  synchronized void interrupt() {
    if (!ended) {
      interrupted = true;
      thread.interrupt();
    }
  }

  /** Says whether the attempt was interrupted, and leaves the thread fit for other work. */
  synchronized boolean end() {
    if (!ended && interrupted) {
      Thread.interrupted();
    }
    ended = true;
    return interrupted;
  }
}
