package dev.barge.core.run;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** What all the work of one command shares. */
public final class Workplace implements AutoCloseable {
  private static final int MAX_LOOKUPS_IN_FLIGHT = 32;

  /**
   * The further listing may run ahead of copying, the sooner the totals and time left are known.
   */
  private static final long BUDGET_BYTES_PER_WAITING_FILE = 4096;

  private final Scheduler scheduler;
  private final Retrier retrier;
  private final BufferPool buffers;
  private final java.util.concurrent.ThreadPoolExecutor lookups;
  private final ExecutorService readAhead = Executors.newCachedThreadPool(Threads.named("read"));

  public Workplace(Tuning tuning) {
    scheduler =
        new Scheduler(
            new ConcurrencyController(tuning.maxConcurrency()),
            (int) Math.max(2, tuning.memoryBytes() / BUDGET_BYTES_PER_WAITING_FILE));
    retrier = new Retrier(tuning, scheduler);
    buffers = new BufferPool(tuning.memoryBytes());
    lookups =
        new java.util.concurrent.ThreadPoolExecutor(
            MAX_LOOKUPS_IN_FLIGHT,
            MAX_LOOKUPS_IN_FLIGHT,
            1,
            TimeUnit.MINUTES,
            new java.util.concurrent.LinkedBlockingQueue<>(),
            Threads.named("list"));
    lookups.allowCoreThreadTimeOut(true);
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public Retrier retrier() {
    return retrier;
  }

  public BufferPool buffers() {
    return buffers;
  }

  /** Runs a listing or a stat beside the transfers. */
  public <T> Future<T> lookUp(Callable<T> task) {
    return lookups.submit(task);
  }

  /** Runs a read ahead of its writer. The memory that each holds bounds their number. */
  public <T> Future<T> readAhead(Callable<T> task) {
    return readAhead.submit(task);
  }

  @Override
  public void close() {
    retrier.close();
    scheduler.close();
    lookups.shutdownNow();
    readAhead.shutdownNow();
  }
}
