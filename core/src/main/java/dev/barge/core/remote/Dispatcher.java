package dev.barge.core.remote;

import dev.barge.store.StoreException;
import dev.barge.store.Threads;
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
 * the first has stopped it or is lost. If only the client saw the connection break, the lost worker
 * may go on until its lease lapses, so tasks must bear running twice at once.
 */
final class Dispatcher {
  static final int MAX_LOSSES = 4;
  private static final long MIN_SHARE = 32 << 20;
  private static final int MIN_ASSIGNED = 2;
  private static final int LOCALITY_LOOKAHEAD = 128;

  /** After the first worker, work is kept back this long for those that are still starting. */
  private static final long STARTUP_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final int wanted;
  private final LongSupplier clockNanos;
  private final Deque<RemoteTask<?>> queue = new ArrayDeque<>();
  private final List<WorkerState> workers = new ArrayList<>();

  private final Set<String> untidy = new HashSet<>();
  private final Stragglers stragglers = new Stragglers(workers);
  private long unfinishedCost;
  private long firstConnectedNanos;
  private int everConnected;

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
    if (everConnected++ == 0) {
      firstConnectedNanos = clockNanos.getAsLong();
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
              RemoteTask<?> task = worker.assigned.get(id);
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
    } else if (failure.isCancelled()) {
      requeue(task);
    } else if (task.failedOn == null && wanted > 1 && mayBeNodeSpecific(failure)) {
      task.failedOn = worker;
      requeue(task);
    } else {
      fail(task, failure.adding("This was on " + worker.name + "."));
    }
    assign();
  }

  /** One node may lack a route, a role or a mount that the others have. */
  private static boolean mayBeNodeSpecific(StoreException failure) {
    return switch (failure.kind()) {
      case CHANGED, CONFLICT, PRECONDITION_FAILED, LOST -> false;
      default -> true;
    };
  }

  private void requeue(RemoteTask<?> task) {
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
    List<RemoteTask<?>> orphans = new ArrayList<>(worker.assigned.values());
    // Each goes to the front of the queue, so this keeps their order.
    Collections.reverse(orphans);
    for (RemoteTask<?> task : orphans) {
      worker.release(task.id);
      if (task.countLoss(clockNanos.getAsLong()) < MAX_LOSSES) {
        requeue(task);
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
      for (RemoteTask<?> task : worker.assigned.values()) {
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
    return worker.assigned.values().stream()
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
      worker.assign(takeFor(worker), clockNanos.getAsLong());
    }
  }

  /**
   * Of the workers with room, the least busy data-local one, or else the least busy. None holds
   * more than half its share of what is left, so that all end together.
   */
  private @Nullable WorkerState workerFor(RemoteTask<?> task) {
    boolean startingUp = clockNanos.getAsLong() - firstConnectedNanos < STARTUP_NANOS;
    int expectedWorkers = Math.max(workers.size(), startingUp ? wanted : 1);
    long share = Math.max(MIN_SHARE, unfinishedCost / (2L * expectedWorkers));
    Predicate<WorkerState> eligible = eligibleFor(task, startingUp && everConnected < wanted);
    WorkerState best = null;
    boolean bestIsLocal = false;
    for (WorkerState worker : workers) {
      if (eligible.test(worker) && hasRoom(worker, share)) {
        boolean local = worker.isDataLocal(task);
        if (best == null
            || (local != bestIsLocal ? local : worker.assignedCost < best.assignedCost)) {
          best = worker;
          bestIsLocal = local;
        }
      }
    }
    return best;
  }

  private static boolean hasRoom(WorkerState worker, long share) {
    int count = worker.assigned.size();
    return count < worker.window() && (count < MIN_ASSIGNED || worker.assignedCost < share);
  }

  /**
   * Which workers may have the task. None is ruled out unless a better one is connected or
   * starting.
   */
  private Predicate<WorkerState> eligibleFor(RemoteTask<?> task, boolean moreAreStarting) {
    int assignedToHealthy = 0;
    boolean anyHealthy = false;
    boolean anyOnAnotherHost = moreAreStarting;
    for (WorkerState worker : workers) {
      if (worker.isHealthy()) {
        anyHealthy = true;
        anyOnAnotherHost |= !worker.sharesHostWith(task.failedOn);
        assignedToHealthy += worker.assigned.size();
      }
    }
    Predicate<WorkerState> eligible = worker -> true;
    if (anyHealthy) {
      // One that lags helps only while the others have more than a round of work ahead.
      boolean useLagging =
          queue.size() > Math.max(MIN_ASSIGNED, assignedToHealthy) && task.recalls == 0;
      eligible = useLagging ? worker -> !worker.isExcluded() : WorkerState::isHealthy;
    }
    return anyOnAnotherHost
        ? eligible.and(worker -> !worker.sharesHostWith(task.failedOn))
        : eligible;
  }

  private RemoteTask<?> takeFor(WorkerState worker) {
    if (!queue.getFirst().hosts.isEmpty()) {
      Iterator<RemoteTask<?>> waiting = queue.iterator();
      for (int i = 0; i < LOCALITY_LOOKAHEAD && waiting.hasNext(); i++) {
        RemoteTask<?> task = waiting.next();
        if (worker.isDataLocal(task) && task.failedOn == null) {
          waiting.remove();
          return task;
        }
      }
    }
    return queue.removeFirst();
  }

  /** Call it periodically. */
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
