package dev.barge.core.remote;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Recalls tasks from slow workers. The dispatcher's lock guards it. */
final class Stragglers {
  private static final int MAX_RECALLS = 2;
  private static final int TIMES_SLOWER_TO_RECALL = 4;
  private static final long MIN_AGE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long UNMEASURED_AGE_NANOS = TimeUnit.SECONDS.toNanos(8);

  /** Longer than a task's pause between tries. */
  private static final long RECALL_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final List<WorkerState> workers;

  /** For each kind of task, the two workers that are quickest at it. */
  private final Map<Class<?>, List<Speed>> quickest = new HashMap<>();

  private record Speed(WorkerState worker, double nanosPerCost) {}

  Stragglers(List<WorkerState> workers) {
    this.workers = workers;
  }

  void finished(WorkerState worker, RemoteTask<?> task, long nowNanos) {
    worker.finished(task, nowNanos);
    worker.lagging &= nowNanos - task.startNanos > 2 * nanosElsewhere(task, worker);
  }

  /** Does so only while another worker is idle. */
  void recallLate(long nowNanos) {
    rank();
    if (workers.stream()
        .noneMatch(worker -> worker.assigned.isEmpty() && !worker.lagging && worker.faults == 0)) {
      return;
    }
    for (WorkerState worker : workers) {
      boolean oldest = true;
      for (RemoteTask<?> task : worker.assigned.values()) {
        long age = nowNanos - task.startNanos;
        if (age < MIN_AGE_NANOS) {
          break;
        }
        if (task.recalls < MAX_RECALLS && isLate(task, worker, age, oldest)) {
          worker.lagging = true;
          worker.recall(task, nowNanos);
        }
        oldest = false;
      }
    }
  }

  static boolean ignoresRecall(WorkerState worker, long nowNanos) {
    return worker.recalled > 0 && nowNanos - worker.recallNanos > RECALL_TIMEOUT_NANOS;
  }

  private void rank() {
    quickest.clear();
    for (WorkerState worker : workers) {
      if (!worker.lagging) {
        worker.nanosPerCost.forEach(
            (kind, nanos) -> {
              List<Speed> two = quickest.computeIfAbsent(kind, unused -> new ArrayList<>());
              two.add(new Speed(worker, nanos));
              two.sort(Comparator.comparingDouble(Speed::nanosPerCost));
              two.subList(Math.min(2, two.size()), two.size()).clear();
            });
      }
    }
  }

  /** Infinite if no other worker has done anything of the kind. */
  private double nanosElsewhere(RemoteTask<?> task, WorkerState assignee) {
    for (Speed speed : quickest.getOrDefault(task.work.getClass(), List.of())) {
      if (!speed.worker().equals(assignee)) {
        return speed.nanosPerCost() * task.cost;
      }
    }
    return Double.POSITIVE_INFINITY;
  }

  private boolean isLate(RemoteTask<?> task, WorkerState assignee, long ageNanos, boolean oldest) {
    double elsewhere = nanosElsewhere(task, assignee);
    if (Double.isInfinite(elsewhere)) {
      // The worker keeps one, since nothing says that another would be quicker.
      return !oldest && task.sent == 0 && ageNanos > UNMEASURED_AGE_NANOS;
    }
    boolean nearlyDone =
        task.sent > 0
            && task.sent < task.work.size().bytes()
            && (double) ageNanos * (task.cost - task.sent) / task.sent < 2 * elsewhere;
    return ageNanos > TIMES_SLOWER_TO_RECALL * elsewhere && !nearlyDone;
  }
}
