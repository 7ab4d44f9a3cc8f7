package dev.barge.cli.dialect;

import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;

/** Counts files and bytes by what became of them. Any thread may add. */
final class Counters {
  private final Map<Action, long[]> counts = new EnumMap<>(Action.class);

  static boolean isOfDirectory(Outcome outcome) {
    return outcome.name().isEmpty() || outcome.name().endsWith("/");
  }

  /** Whether the target now has the file, be it from an earlier run. */
  static boolean isInTarget(Outcome outcome) {
    return isSent(outcome) || isSkipped(outcome);
  }

  static boolean isSent(Outcome outcome) {
    return outcome.action() == Action.COPIED || outcome.action() == Action.REPLACED;
  }

  static boolean isSkipped(Outcome outcome) {
    return outcome.action() == Action.SKIPPED
        || outcome.action() == Action.KEPT
        || outcome.action() == Action.UPDATED;
  }

  /** All that were sent count as copied, all that were not as skipped, and all errors as failed. */
  synchronized void add(Outcome outcome) {
    Action action =
        isSent(outcome)
            ? Action.COPIED
            : isSkipped(outcome)
                ? Action.SKIPPED
                : outcome.error() != null ? Action.FAILED : outcome.action();
    long[] count = counts.computeIfAbsent(action, unused -> new long[2]);
    count[0]++;
    count[1] += outcome.size();
  }

  synchronized long files(Action... actions) {
    return sum(0, actions);
  }

  synchronized long bytes(Action... actions) {
    return sum(1, actions);
  }

  private long sum(int column, Action... actions) {
    return Stream.of(actions)
        .mapToLong(action -> counts.getOrDefault(action, new long[2])[column])
        .sum();
  }
}
