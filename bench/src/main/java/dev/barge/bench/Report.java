package dev.barge.bench;

import dev.barge.bench.tool.Barge;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The results as two Markdown tables: what each tool cost, and how Barge stands to the goals. */
final class Report {
  private final List<String> costLines = new ArrayList<>();
  private final List<String> goalLines = new ArrayList<>();
  private boolean failed;

  /** Adds a row, given each tool's runs of it. */
  void add(Row row, int files, Map<String, List<Outcome>> runsByTool) {
    runsByTool.forEach(
        (tool, runs) -> {
          failed |= Outcome.of(runs) instanceof Outcome.Failure;
          costLines.add(
              String.format(
                  Locale.ROOT, "| %s | %s | %s |", row.title(), tool, figures(runs, files)));
        });
    for (Goal goal : row.goals()) {
      goalLines.add(
          String.format(
              Locale.ROOT,
              "| %s | %s | %s |",
              row.title(),
              goal.description(),
              verdict(goal, files, runsByTool)));
    }
  }

  /** Whether any run failed or was wrong. A missed goal is not a failure. */
  boolean hasFailures() {
    return failed;
  }

  String markdown() {
    return """
        | Work | Tool | Wall time, s | Client CPU, s | Peak RSS, MiB | S3 requests | Requests a file | Result |
        |---|---|--:|--:|--:|--:|--:|---|
        %s

        | Work | Barge's goal | Measured | Met |
        |---|---|--:|---|
        %s
        """
        .formatted(String.join("\n", costLines), String.join("\n", goalLines));
  }

  private static String figures(List<Outcome> runs, int files) {
    Outcome outcome = Outcome.of(runs);
    if (outcome instanceof Outcome.Failure failure) {
      return "| | | | | **" + failure.reason() + "**";
    }
    Cost cost = (Cost) outcome;
    DoubleSummaryStatistics wall =
        runs.stream().mapToDouble(run -> ((Cost) run).wallSeconds()).summaryStatistics();
    String spread =
        runs.size() == 1
            ? ""
            : String.format(Locale.ROOT, " (%.2f-%.2f)", wall.getMin(), wall.getMax());
    return String.format(
        Locale.ROOT,
        "%.2f%s | %.2f | %,.0f | %,.0f | %.2f | correct",
        cost.wallSeconds(),
        spread,
        cost.cpuSeconds(),
        cost.peakMib(),
        cost.requests(),
        cost.requests() / files);
  }

  private static String verdict(Goal goal, int files, Map<String, List<Outcome>> runsByTool) {
    Optional<Cost> barge = cost(Barge.NAME, runsByTool);
    List<Cost> peers =
        goal.peers().stream().flatMap(peer -> cost(peer, runsByTool).stream()).toList();
    if (barge.isEmpty() || peers.size() < goal.peers().size()) {
      return "| not measured";
    }
    double ratio = goal.ratio(barge.get(), peers, files);
    return String.format(Locale.ROOT, "%.2f | %s", ratio, goal.isMetBy(ratio) ? "yes" : "**no**");
  }

  private static Optional<Cost> cost(String tool, Map<String, List<Outcome>> runsByTool) {
    return Optional.ofNullable(runsByTool.get(tool))
        .map(Outcome::of)
        .filter(Cost.class::isInstance)
        .map(Cost.class::cast);
  }
}
