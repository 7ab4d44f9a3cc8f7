package dev.barge.core.runtime;

import dev.barge.core.run.Bandwidth;
import dev.barge.store.ResourceBudget;
import dev.barge.store.Threads;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The threads, memory and limits that all the passes of a session share. */
public final class Resources implements AutoCloseable {
  private static final int MAX_LOOKUPS_IN_FLIGHT = 32;

  /** The further the listing runs ahead, the sooner the totals and time left are known. */
  private static final long BUDGET_BYTES_PER_WAITING_FILE = 4096;

  private static final int MAX_WAITING_FILES = 32_768;

  final Tuning tuning;
  final Attempts attempts = new Attempts();
  final BufferPool buffers;
  final AtomicInteger listingsAhead = new AtomicInteger();
  final ThreadPool lookups = new ThreadPool(Threads.named("list"), Resources::lookupsAtOnce);
  final ThreadPool helpers = new ThreadPool(Threads.named("read"), Resources::helpersAtOnce);
  private final Scheduler scheduler;
  private final Traffic traffic;
  private volatile Progress latest = new Progress();

  /** A worker keeps to the limits that it shares with others, as well as to its own bandwidth. */
  public Resources(Tuning tuning, Bandwidth bandwidth, @Nullable SharedLimits sharedLimits) {
    this.tuning = tuning;
    this.scheduler =
        new Scheduler(
            new ConcurrencyController(
                () -> Math.min(tuning.maxConcurrency(), ResourceBudget.tasks())),
            (int)
                Math.max(
                    2,
                    Math.min(
                        MAX_WAITING_FILES, tuning.memoryBytes() / BUDGET_BYTES_PER_WAITING_FILE)),
            Threads.named("worker"));
    this.traffic = new Traffic(attempts, bandwidth, sharedLimits);
    this.buffers = new BufferPool(tuning.memoryBytes());
  }

  private static int helpersAtOnce() {
    return Math.max(1, ResourceBudget.tasks() / 2);
  }

  /** How many of the tasks given to {@link TaskGroup#lookUp} run together. */
  public static int lookupsAtOnce() {
    return Math.min(MAX_LOOKUPS_IN_FLIGHT, helpersAtOnce());
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public Traffic traffic() {
    return traffic;
  }

  /** For one pass, whose requests are counted in its progress. */
  public TaskGroup newGroup(Progress progress) {
    latest = progress;
    return new TaskGroup(this, progress, /* ownsResources= */ false);
  }

  /** For work that belongs to no pass. */
  public TaskGroup newGroup() {
    return new TaskGroup(this, null, /* ownsResources= */ false);
  }

  /** Counts requests for this thread's pass. Those of no pass count for the latest. */
  public void requested(long ofSource, long ofTarget) {
    Attempt attempt = attempts.current();
    Progress own = attempt == null ? null : attempt.retrier.progress;
    (own != null ? own : latest).requested(ofSource, ofTarget);
  }

  @Override
  public void close() {
    attempts.interrupt(attempt -> attempt.cancellable);
    attempts.close();
    scheduler.close();
    lookups.abandon();
    helpers.abandon();
  }
}
