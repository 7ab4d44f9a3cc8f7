package dev.barge.core.remote;

import dev.barge.core.runtime.Threads;
import dev.barge.store.StoreException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which worker does what. A task that is slow is recalled, and goes to another only when
 * the first has let go of it or is lost. If only the client saw the connection break, the lost
 * worker may go on until its lease lapses, so tasks must bear running twice at once.
 */
final class Dispatcher {
  static final int MAX_LOSSES = 4;
  private static final long MIN_SHARE = 32 << 20;
  private static final int MIN_HELD = 2;
  private static final int LOOKED_AT_FOR_NEARNESS = 128;

  /** After the first worker, work is kept back this long for those that are still starting. */
  private static final long ARRIVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final int wanted;
  private final LongSupplier clockNanos;
  private final Deque<RemoteTask<?>> queue = new ArrayDeque<>();
  private final List<WorkerState> workers = new ArrayList<>();

  private final Set<String> untidy = new HashSet<>();
  private final Stragglers stragglers = new Stragglers(workers);
  private long unfinishedCost;
  private long firstArrivalNanos;
  private int arrivals;

  Dispatcher(int wanted, LongSupplier clockNanos) {
    this.wanted = wanted;
    this.clockNanos = clockNanos;
  }

  synchronized void submit(RemoteTask<?> task) {
    unfinishedCost += task.cost;
    queue.addLast(task);
    assign();
  }

  synchronized void connected(WorkerState worker) {
    if (arrivals++ == 0) {
      firstArrivalNanos = clockNanos.getAsLong();
    }
    workers.add(worker);
    assign();
  }

  synchronized void heartbeatReceived(WorkerState worker, Message.Heartbeat heartbeat) {
    worker.limit = heartbeat.limit();
    heartbeat
        .sent()
        .forEach(
            (id, total) -> {
              RemoteTask<?> task = worker.held.get(id);
              if (task != null) {
                task.sentSoFar(total);
              }
            });
  }

  synchronized void done(WorkerState worker, Message.Done done) {
    RemoteTask<?> task = worker.release(done.id());
    if (task == null) {
      return;
    }
    task.sentSoFar(done.sent());
    StoreException failure = done.failure();
    if (failure == null) {
      stragglers.finished(worker, task, clockNanos.getAsLong());
      if (task.failedOn != null && !task.failedOn.equals(worker)) {
        task.failedOn.faults++;
      }
      unfinishedCost -= task.cost;
      task.succeed(
          Objects.requireNonNull(done.result()),
          done.times().stream().map(part -> part.by(worker.name)).toList());
    } else if (failure.kind() == StoreException.Kind.CANCELLED) {
      takeBack(task);
    } else if (task.failedOn == null && wanted > 1 && mayBeTheNodes(failure)) {
      task.failedOn = worker;
      takeBack(task);
    } else {
      fail(task, failure.adding("This was on " + worker.name + "."));
    }
    assign();
  }

  /** One node may lack a route, a role or a mount that the others have. */
  private static boolean mayBeTheNodes(StoreException failure) {
    return switch (failure.kind()) {
      case CHANGED, CONFLICT, PRECONDITION_FAILED, LOST -> false;
      default -> true;
    };
  }

  private void takeBack(RemoteTask<?> task) {
    noteWorkFiles(task);
    queue.addFirst(task);
  }

  private void noteWorkFiles(RemoteTask<?> stopped) {
    String directory = stopped.work.workDirectoryUri();
    if (directory != null) {
      untidy.add(directory);
    }
  }

  /** Returns how many tasks the worker had. */
  synchronized int lost(WorkerState worker, String cause) {
    workers.remove(worker);
    List<RemoteTask<?>> orphans = new ArrayList<>(worker.held.values());
    // Each goes to the front of the queue, so this keeps their order.
    Collections.reverse(orphans);
    for (RemoteTask<?> task : orphans) {
      worker.release(task.id);
      if (task.countLoss(clockNanos.getAsLong()) < MAX_LOSSES) {
        takeBack(task);
      } else {
        noteWorkFiles(task);
        fail(task, tooManyLosses(task, cause));
      }
    }
    assign();
    return orphans.size();
  }

  private static StoreException tooManyLosses(RemoteTask<?> task, String lastCause) {
    return StoreException.unavailable(
        task.work.uri(),
        "%d workers were lost while they had it; the last %s. See their logs, and try more --worker-memory."
            .formatted(MAX_LOSSES, lastCause));
  }

  private void fail(RemoteTask<?> task, StoreException reason) {
    unfinishedCost -= task.cost;
    task.fail(reason);
  }

  /** Fails the waiting tasks of passes that were cancelled, and recalls their running ones. */
  synchronized void stopCancelled() {
    long now = clockNanos.getAsLong();
    for (WorkerState worker : workers) {
      for (RemoteTask<?> task : worker.held.values()) {
        if (task.cancelledNanos == 0 && task.isCancelled()) {
          task.cancelledNanos = now | 1;
          worker.recall(task, now);
        }
      }
    }
    for (int left = queue.size(); left > 0; left--) {
      RemoteTask<?> task = queue.removeFirst();
      if (task.isCancelled()) {
        fail(task, Threads.cancelled());
      } else {
        queue.addLast(task);
      }
    }
  }

  /** Whether the worker has gone on with a cancelled task for this long. */
  synchronized boolean ignoresCancel(WorkerState worker, long nanos) {
    return worker.held.values().stream()
        .anyMatch(
            task ->
                task.cancelledNanos != 0 && clockNanos.getAsLong() - task.cancelledNanos > nanos);
  }

  private void assign() {
    while (!queue.isEmpty()) {
      if (queue.getFirst().isCancelled()) {
        fail(queue.removeFirst(), Threads.cancelled());
        continue;
      }
      WorkerState worker = workerFor(queue.getFirst());
      if (worker == null) {
        return;
      }
      worker.give(takeFor(worker), clockNanos.getAsLong());
    }
  }

  /**
   * Of the workers with room, the least busy near one, or else the least busy. None holds more than
   * half its share of what is left, so that all end together.
   */
  private @Nullable WorkerState workerFor(RemoteTask<?> task) {
    boolean arriving = clockNanos.getAsLong() - firstArrivalNanos < ARRIVAL_NANOS;
    int sharers = Math.max(workers.size(), arriving ? wanted : 1);
    long share = Math.max(MIN_SHARE, unfinishedCost / (2L * sharers));
    Predicate<WorkerState> fit = fitFor(task, arriving && arrivals < wanted);
    WorkerState best = null;
    boolean bestIsNear = false;
    for (WorkerState worker : workers) {
      if (fit.test(worker) && hasRoom(worker, share)) {
        boolean near = worker.isNear(task);
        if (best == null || (near != bestIsNear ? near : worker.heldCost < best.heldCost)) {
          best = worker;
          bestIsNear = near;
        }
      }
    }
    return best;
  }

  private static boolean hasRoom(WorkerState worker, long share) {
    int count = worker.held.size();
    return count < worker.window() && (count < MIN_HELD || worker.heldCost < share);
  }

  /** Which workers may have the task. None is ruled out unless a better one is there or due. */
  private Predicate<WorkerState> fitFor(RemoteTask<?> task, boolean moreAreDue) {
    int heldBySound = 0;
    boolean anySound = false;
    boolean anyOnAnotherHost = moreAreDue;
    for (WorkerState worker : workers) {
      if (worker.isSound()) {
        anySound = true;
        anyOnAnotherHost |= !worker.sharesHostWith(task.failedOn);
        heldBySound += worker.held.size();
      }
    }
    Predicate<WorkerState> fit = worker -> true;
    if (anySound) {
      // One that lags helps only while the others have more than a round of work ahead.
      boolean useLagging = queue.size() > Math.max(MIN_HELD, heldBySound) && task.recalls == 0;
      fit = useLagging ? worker -> !worker.isBarred() : WorkerState::isSound;
    }
    return anyOnAnotherHost ? fit.and(worker -> !worker.sharesHostWith(task.failedOn)) : fit;
  }

  private RemoteTask<?> takeFor(WorkerState worker) {
    if (!queue.getFirst().hosts.isEmpty()) {
      Iterator<RemoteTask<?>> waiting = queue.iterator();
      for (int i = 0; i < LOOKED_AT_FOR_NEARNESS && waiting.hasNext(); i++) {
        RemoteTask<?> task = waiting.next();
        if (worker.isNear(task) && task.failedOn == null) {
          waiting.remove();
          return task;
        }
      }
    }
    return queue.removeFirst();
  }

  /** Call it now and then. */
  synchronized void review() {
    assign();
    stragglers.recallLate(clockNanos.getAsLong());
  }

  synchronized boolean ignoresRecall(WorkerState worker) {
    return Stragglers.ignoresRecall(worker, clockNanos.getAsLong());
  }

  synchronized boolean hasWork() {
    return unfinishedCost > 0;
  }

  /** How many tasks the workers can hold together. */
  synchronized int capacity() {
    return workers.stream().mapToInt(WorkerState::window).sum();
  }

  synchronized int workers() {
    return workers.size();
  }

  synchronized Set<String> takeUntidyDirectories() {
    Set<String> taken = Set.copyOf(untidy);
    untidy.clear();
    return taken;
  }
}
