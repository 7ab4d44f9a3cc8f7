package dev.barge.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** What a correct run cost. CPU is user plus system time, of the tool and its children. */
record Cost(double wallSeconds, double cpuSeconds, double peakMib, double requests)
    implements Outcome {
  /** The median of each figure on its own. */
  static Cost median(List<Cost> runs) {
    return new Cost(
        median(runs, Cost::wallSeconds),
        median(runs, Cost::cpuSeconds),
        median(runs, Cost::peakMib),
        median(runs, Cost::requests));
  }

  private static double median(List<Cost> runs, ToDoubleFunction<Cost> figure) {
    double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
