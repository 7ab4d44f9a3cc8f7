package dev.barge.core.remote;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One worker as the dispatcher sees it. The dispatcher's lock guards it. */
final class WorkerState {
  private static final int INITIAL_LIMIT = 64;
  private static final int FAULTS_TO_EXCLUDE = 3;
  private static final double WEIGHT_OF_LATEST = 0.2;

  final String name;
  final String host;
  final Consumer<Message> sender;

  /** Oldest first. */
  final Map<Long, RemoteTask<?>> assigned = new LinkedHashMap<>();

  final Map<Class<?>, Double> nanosPerCost = new HashMap<>();

  long assignedCost;

  /** How many tasks it runs at once. */
  int limit = INITIAL_LIMIT;

  /** It had a task recalled for being slow, and has not caught up since. */
  boolean lagging;

  /** How many tasks in a row failed here and then succeeded elsewhere. */
  int faults;

  /** How many of its tasks are recalled, and when the last was. */
  int recalled;

  long recallNanos;

  WorkerState(String name, String host, Consumer<Message> sender) {
    this.name = name;
    this.host = host;
    this.sender = sender;
  }

  /** With tasks waiting it is never idle, and can find out whether running more would pay. */
  int window() {
    return 2 * limit;
  }

  void assign(RemoteTask<?> task, long nowNanos) {
    task.startNanos = nowNanos;
    task.sent = 0;
    task.recalled = false;
    assigned.put(task.id, task);
    assignedCost += task.cost;
    sender.accept(new Message.Assign(task.id, task.work));
  }

  @Nullable RemoteTask<?> release(long id) {
    RemoteTask<?> task = assigned.remove(id);
    if (task != null) {
      assignedCost -= task.cost;
      recalled -= task.recalled ? 1 : 0;
    }
    return task;
  }

  void recall(RemoteTask<?> task, long nowNanos) {
    if (!task.recalled) {
      recalled++;
      recallNanos = nowNanos;
      task.recalled = true;
      task.recalls++;
      sender.accept(new Message.Recall(task.id));
    }
  }

  void finished(RemoteTask<?> task, long nowNanos) {
    faults = 0;
    nanosPerCost.merge(
        task.work.getClass(),
        (double) (nowNanos - task.startNanos) / task.cost,
        (old, latest) -> old + WEIGHT_OF_LATEST * (latest - old));
  }

  boolean isExcluded() {
    return faults >= FAULTS_TO_EXCLUDE;
  }

  boolean isHealthy() {
    return !lagging && !isExcluded();
  }

  boolean sharesHostWith(@Nullable WorkerState other) {
    return other != null && other.host.equals(host);
  }

  /** Frameworks and stores differ on whether a host's name has its domain. */
  boolean isDataLocal(RemoteTask<?> task) {
    for (String holder : task.hosts) {
      if (holder.equals(host) || holder.startsWith(host + ".") || host.startsWith(holder + ".")) {
        return true;
      }
    }
    return false;
  }
}
