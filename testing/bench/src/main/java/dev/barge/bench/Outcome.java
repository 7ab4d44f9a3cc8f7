package dev.barge.bench;

import java.util.List;

/** How a run ended. One that failed or left a wrong result has no figures. */
sealed interface Outcome permits Cost, Outcome.Failure {
  record Failure(String reason) implements Outcome {}

  /** The median of several runs, unless any of them failed. */
  static Outcome of(List<Outcome> runs) {
    return runs.stream()
        .filter(Failure.class::isInstance)
        .findFirst()
        .orElseGet(() -> Cost.median(runs.stream().map(Cost.class::cast).toList()));
  }
}
