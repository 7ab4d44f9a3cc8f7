package dev.barge.core.runtime;

import dev.barge.core.run.Bandwidth;
import dev.barge.store.Access;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.Details;
import dev.barge.store.DiskAccess;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.Renaming;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import dev.barge.store.Threads;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The work of one pass. It shares the session's threads, memory and limits with other groups, and
 * is awaited, fails or is cancelled alone.
 */
public final class TaskGroup implements AutoCloseable {
  private static final int MIN_TASKS_AT_ONCE = 16;

  private final Resources resources;
  private final boolean ownsResources;
  private final Scheduler.Queue queue;
  private final Retrier retrier;
  private volatile @Nullable RemoteExecutor remote;
  private volatile @Nullable StoreException abortedBy;

  /** For work outside any session, with resources of its own. */
  public TaskGroup(Tuning tuning) {
    this(new Resources(tuning, Bandwidth.UNLIMITED, null), null, /* ownsResources= */ true);
  }

  TaskGroup(Resources resources, @Nullable Progress progress, boolean ownsResources) {
    this.resources = resources;
    this.ownsResources = ownsResources;
    this.queue = resources.scheduler().newQueue();
    this.retrier = new Retrier(resources, progress);
  }

  public Retrier retrier() {
    return retrier;
  }

  public BufferPool buffers() {
    return resources.buffers;
  }

  /** Counts the listings that hold keys ahead of their readers, and share the memory for that. */
  public AtomicInteger listingsAhead() {
    return resources.listingsAhead;
  }

  public Traffic traffic() {
    return resources.traffic();
  }

  public Scheduler scheduler() {
    return resources.scheduler();
  }

  public Scheduler.Queue queue() {
    return queue;
  }

  /** Queues work on a new file, and waits while the backlog is full. */
  public void submit(Runnable work) throws StoreException {
    requireGoingOn();
    queue.submit(work);
  }

  /** Queues tasks 0 to {@code count - 1} for work already begun. Never waits. */
  public void submitParts(int count, IntConsumer work) {
    queue.submitParts(count, work);
  }

  /** Waits for all that was queued, and fails if the group was stopped meanwhile. */
  public void await() throws StoreException {
    queue.awaitIdle();
    requireGoingOn();
  }

  public void requireGoingOn() throws StoreException {
    if (isCancelled()) {
      throw Threads.cancelled();
    }
  }

  public boolean isCancelled() {
    return retrier.isCancelled();
  }

  /** Cancels the group, for a reason that its failures will not show. */
  public void abort(StoreException reason) {
    abortedBy = reason;
    retrier.cancel();
  }

  /** Why the group was aborted, if it was. Other failures then only say that it was stopped. */
  public StoreException causeOf(StoreException failure) {
    return Objects.requireNonNullElse(abortedBy, failure);
  }

  /** Has all later tasks run elsewhere. With null, they run here again. */
  public void runOn(@Nullable RemoteExecutor executor) {
    remote = executor;
  }

  public boolean isRemote() {
    return remote != null;
  }

  /** How many of a file's tasks to start together. Waiting is free only in this process. */
  public int tasksAtOnce(int wanted) {
    return remote == null
        ? wanted
        : Math.min(wanted, Math.max(MIN_TASKS_AT_ONCE, queue.roomForRemoteWork()));
  }

  /** Runs a task that sends nothing. */
  public <R> Promise<R> run(Task<R> task) {
    return run(task, Meter.NONE);
  }

  /** Runs a task, at once or elsewhere. */
  public <R> Promise<R> run(Task<R> task, Meter meter) {
    RemoteExecutor executor = remote;
    return executor != null && !task.staysHere()
        ? executor.run(this, task, meter)
        : Promise.start(() -> Promise.of(task.run(this, meter)));
  }

  /**
   * Does a few requests for each of the things, in parallel, and waits for all. Not for such a task
   * itself.
   */
  public <T> void forEach(Collection<T> things, Consumer<T> task) throws StoreException {
    lookUpAll(
        things,
        thing -> {
          task.accept(thing);
          return null;
        });
  }

  /** A few requests about one thing. Null if they find nothing. */
  public interface Lookup<T, R> {
    @Nullable R of(T thing) throws StoreException;
  }

  /** What is found for the things, which are looked up in parallel, in their order. */
  public <T, R> List<R> lookUpAll(Collection<T> things, Lookup<T, R> lookup) throws StoreException {
    List<Future<Optional<R>>> running = new ArrayList<>();
    for (T thing : things) {
      running.add(lookUp(() -> Optional.ofNullable(lookup.of(thing))));
    }
    List<R> found = new ArrayList<>();
    for (Future<Optional<R>> one : running) {
      Threads.await(one).ifPresent(found::add);
    }
    return found;
  }

  /** Runs a listing or a stat beside the transfers. */
  public <T> Future<T> lookUp(Callable<T> task) {
    return resources.lookups.submit(task);
  }

  /** Runs a read ahead of its writer. The memory that each holds bounds their number. */
  public <T> Future<T> readAhead(Callable<T> task) {
    return resources.helpers.submit(task);
  }

  /** Runs part of a task's work beside it. The task bounds how much. */
  public void beside(Runnable work) {
    resources.helpers.execute(work);
  }

  /** Does something on the calling thread, with this group's retries. */
  public <T> T call(String uri, Retrier.Operation<T> operation) throws StoreException {
    return retrier.call(uri, operation);
  }

  /** The same, for what has no result. */
  public void perform(String uri, Retrier.Action action) throws StoreException {
    retrier.run(uri, action);
  }

  /** What is at a path now, or null. */
  public @Nullable Entry stat(Store store, String path) throws StoreException {
    return retrier.callNullable(store.uri(path), attempt -> store.stat(path));
  }

  /**
   * Like {@link #stat}, for a path that may lead through a file or a closed directory, where there
   * is nothing.
   */
  public @Nullable Entry statIfPossible(Store store, String path) throws StoreException {
    return OrNull.ifRefused(() -> stat(store, path));
  }

  /** The file at a path now, or null if there is none. */
  public @Nullable Entry statFile(Store store, String path) throws StoreException {
    Entry found =
        retrier.callNullable(
            store.uri(path),
            attempt ->
                store.has(KeyAccess.class)
                    ? store.as(KeyAccess.class).statFile(path)
                    : store.stat(path));
    return found != null && found.isFile() ? found : null;
  }

  /** Like {@link #statIfPossible}, and cheaper in a bucket, where only a file is of interest. */
  public @Nullable Entry statFileIfPossible(Store store, String path) throws StoreException {
    return OrNull.ifRefused(() -> statFile(store, path));
  }

  public Details details(Store store, Entry file) throws StoreException {
    return retrier.call(store.uri(file.path()), attempt -> store.details(file));
  }

  public void createDirectory(Store store, String path, @Nullable Access access)
      throws StoreException {
    retrier.run(store.uri(path), attempt -> store.createDirectory(path, access));
  }

  public Entry setAttributes(Store store, Entry entry, Attributes attributes)
      throws StoreException {
    return retrier.call(
        store.uri(entry.path()),
        attempt -> AttributeAccess.setAttributes(store, entry, attributes));
  }

  public void delete(Store store, String path) throws StoreException {
    retrier.run(store.uri(path), attempt -> store.delete(path));
  }

  /** False if the store will not. */
  public boolean rename(Store store, String from, String to) throws StoreException {
    return retrier.call(store.uri(from), attempt -> Renaming.rename(store, from, to));
  }

  /** Null at the end. */
  public @Nullable List<Entry> nextPage(String uri, Listing listing) throws StoreException {
    return retrier.callNullable(uri, attempt -> listing.nextPage());
  }

  /** Reads on until an entry is wanted, and closes the listing. Null if none is. */
  public @Nullable Entry findListed(
      String uri, Listing listing, StoreFunction<Entry, Boolean> wanted) throws StoreException {
    try (listing) {
      for (List<Entry> page; (page = nextPage(uri, listing)) != null; ) {
        for (Entry entry : page) {
          if (wanted.apply(entry)) {
            return entry;
          }
        }
      }
      return null;
    }
  }

  /** The start of a listing, and whether that is all of it. */
  public record Page(List<Entry> entries, boolean isAll) {}

  /** Closes the listing. */
  public Page firstPage(String uri, Listing listing) throws StoreException {
    try (listing) {
      return new Page(
          Objects.requireNonNullElse(nextPage(uri, listing), List.of()),
          nextPage(uri, listing) == null);
    }
  }

  /** Asks {@link DiskAccess#isBeingWritten}, again if the process had no open file to look with. */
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

  /** Stops what is still running. */
  @Override
  public void close() {
    retrier.cancel();
    if (ownsResources) {
      resources.close();
    }
  }
}
