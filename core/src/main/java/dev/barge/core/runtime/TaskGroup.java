package dev.barge.core.runtime;

import dev.barge.core.run.Bandwidth;
import dev.barge.store.DiskAccess;
import dev.barge.store.Entry;
import dev.barge.store.Headroom;
import dev.barge.store.KeyAccess;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What all the work of one command shares. */
public final class TaskGroup implements AutoCloseable {
  private static final int MAX_LOOKUPS_IN_FLIGHT = 32;
  private static final int MIN_TASKS_AT_ONCE = 16;

  /**
   * The further listing may run ahead of copying, the sooner the totals and time left are known.
   */
  private static final long BUDGET_BYTES_PER_WAITING_FILE = 4096;

  private final Scheduler scheduler;
  private final Retrier retrier;
  private final Traffic traffic;
  private final BufferPool buffers;
  private final ThreadPool lookups =
      new ThreadPool(Threads.named("list"), TaskGroup::lookupsAtOnce);
  private final ThreadPool readAhead =
      new ThreadPool(Threads.named("read"), TaskGroup::helpersAtOnce);

  private volatile @Nullable RemoteExecutor remote;

  public TaskGroup(Tuning tuning) {
    this(tuning, Bandwidth.UNLIMITED);
  }

  public TaskGroup(Tuning tuning, Bandwidth bandwidth) {
    this(tuning, bandwidth, null);
  }

  /** A worker keeps to its job's allowance as well as to its own bandwidth. */
  public TaskGroup(Tuning tuning, Bandwidth bandwidth, @Nullable SharedLimits sharedLimits) {
    scheduler =
        new Scheduler(
            new ConcurrencyController(() -> Math.min(tuning.maxConcurrency(), Headroom.tasks())),
            (int) Math.max(2, tuning.memoryBytes() / BUDGET_BYTES_PER_WAITING_FILE),
            Threads.named("worker"));
    retrier = new Retrier(tuning, scheduler);
    traffic = new Traffic(retrier, bandwidth, sharedLimits);
    buffers = new BufferPool(tuning.memoryBytes());
  }

  private static int helpersAtOnce() {
    return Math.max(1, Headroom.tasks() / 2);
  }

  /** How many of the tasks given to {@link #lookUp} run together. */
  public static int lookupsAtOnce() {
    return Math.min(MAX_LOOKUPS_IN_FLIGHT, helpersAtOnce());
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

  public Traffic traffic() {
    return traffic;
  }

  /** Has the crew run all later tasks. With null, they run here again. */
  public void employ(@Nullable RemoteExecutor others) {
    remote = others;
  }

  public boolean isRemote() {
    return remote != null;
  }

  /**
   * How many of one file's tasks to start together. Only here do they cost nothing while they wait.
   */
  public int tasksAtOnce(int wanted) {
    return remote == null
        ? wanted
        : Math.min(wanted, Math.max(MIN_TASKS_AT_ONCE, scheduler.roomAway()));
  }

  /**
   * Runs a task, at once or elsewhere, and then exactly one of the callbacks, which must not throw.
   */
  public <R> void run(Task<R> task, Meter meter, Consumer<R> then, Consumer<Exception> onFailure) {
    RemoteExecutor others = remote;
    if (others != null && !task.staysHere()) {
      others.run(task, meter, then, onFailure);
      return;
    }
    R result;
    try {
      result = task.run(this, meter);
    } catch (StoreException | RuntimeException e) {
      onFailure.accept(e);
      return;
    }
    then.accept(result);
  }

  /** What is at a path now, or null. */
  public @Nullable Entry stat(Store store, String path) throws StoreException {
    return retrier
        .call(store.uri(path), attempt -> Optional.ofNullable(store.stat(path)))
        .orElse(null);
  }

  /**
   * Like {@link #stat}, for a path that may lead through a file or a closed directory, where there
   * is nothing.
   */
  public @Nullable Entry statIfPossible(Store store, String path) throws StoreException {
    return ifPossible(this::stat, store, path);
  }

  /** Asks {@link Store#isBeingWritten}, again if the process had no open file to look with. */
  public boolean isBeingWritten(Store store, Entry file, long sinceNanos) throws StoreException {
    return retrier.call(
        store.uri(file.path()),
        attempt -> attempt.excusing(() -> DiskAccess.isBeingWritten(store, file, sinceNanos)));
  }

  /** The directory itself if a file can be written there as it is, or else the nearest above it. */
  public String nearestDirectory(Store store, String directory) throws StoreException {
    String nearest = directory;
    while (store.traits().realDirectories() && !nearest.isEmpty() && stat(store, nearest) == null) {
      nearest = Names.parent(nearest);
    }
    return nearest;
  }

  /** The file at a path now, or null if there is none. */
  public @Nullable Entry statFile(Store store, String path) throws StoreException {
    return retrier
        .call(
            store.uri(path),
            attempt ->
                Optional.ofNullable(
                    store.has(KeyAccess.class)
                        ? store.as(KeyAccess.class).statFile(path)
                        : store.stat(path)))
        .filter(Entry::isFile)
        .orElse(null);
  }

  /** Like {@link #statIfPossible}, and cheaper in a bucket, where only a file is of interest. */
  public @Nullable Entry statFileIfPossible(Store store, String path) throws StoreException {
    return ifPossible(this::statFile, store, path);
  }

  private interface Stat {
    @Nullable Entry of(Store store, String path) throws StoreException;
  }

  private static @Nullable Entry ifPossible(Stat stat, Store store, String path)
      throws StoreException {
    try {
      return stat.of(store, path);
    } catch (StoreException e) {
      if (!e.isAnswer()) {
        throw e;
      }
      return null;
    }
  }

  /**
   * Does a few requests for each of the things, in parallel, and waits for all. Not for such a task
   * itself.
   */
  public <T> void forEach(Collection<T> things, Consumer<T> task) throws StoreException {
    List<Future<?>> running = new ArrayList<>();
    for (T thing : things) {
      running.add(lookups.submit(Executors.callable(() -> task.accept(thing))));
    }
    for (Future<?> one : running) {
      Threads.await(one);
    }
  }

  /** Runs a listing or a stat beside the transfers. */
  public <T> Future<T> lookUp(Callable<T> task) {
    return lookups.submit(task);
  }

  /** Runs a read ahead of its writer. The memory that each holds bounds their number. */
  public <T> Future<T> readAhead(Callable<T> task) {
    return readAhead.submit(task);
  }

  /** Runs part of a task's work beside it. The task bounds how much. */
  public void beside(Runnable work) {
    readAhead.execute(work);
  }

  @Override
  public void close() {
    retrier.close();
    scheduler.close();
    lookups.abandon();
    readAhead.abandon();
  }
}
