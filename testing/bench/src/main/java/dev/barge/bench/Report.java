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
  enum Verdict {
    MET("yes"),
    MISSED("**no**"),
    NOT_MEASURED("not measured"),
    CANNOT_BE_MISSED("**not shown**: starting again would meet it too"),
    ONLY_STATED("no goal");

    private final String text;

    Verdict(String text) {
      this.text = text;
    }

    static Verdict of(boolean met) {
      return met ? MET : MISSED;
    }
  }

  private final List<String> costLines = new ArrayList<>();
  private final List<String> goalLines = new ArrayList<>();
  private boolean failed;

  /** Adds a piece of work, given each tool's runs of it. */
  void add(String work, List<Goal> goals, Size size, Map<String, List<Outcome>> runsByTool) {
    runsByTool.forEach((tool, runs) -> addCost(work, tool, size.files(), runs));
    goals.forEach(goal -> judge(work, goal, size, runsByTool));
  }

  void addCost(String work, String tool, long files, List<Outcome> runs) {
    failed |= Outcome.of(runs) instanceof Outcome.Failure;
    costLines.add(String.format(Locale.ROOT, "| %s | %s | %s |", work, tool, figures(runs, files)));
  }

  void addGoal(String work, String goal, double measured, boolean met) {
    addGoal(work, goal, String.format(Locale.ROOT, "%.2f", measured), Verdict.of(met));
  }

  void addGoal(String work, String goal, String measured, Verdict verdict) {
    String shown = measured.isEmpty() ? " " : " " + measured + " ";
    goalLines.add("| " + work + " | " + goal + " |" + shown + "| " + verdict.text + " |");
  }

  /** Whether any run failed or was wrong. A missed goal is not a failure. */
  boolean hasFailures() {
    return failed;
  }

  String markdown() {
    return """
        | Work | Tool | Wall time, s | Client CPU, s | Peak RSS, MiB | Requests | Requests a file | Result |
        |---|---|--:|--:|--:|--:|--:|---|
        %s

        | Work | Barge's goal | Measured | Met |
        |---|---|--:|---|
        %s
        """
        .formatted(String.join("\n", costLines), String.join("\n", goalLines));
  }

  private static String figures(List<Outcome> runs, long files) {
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

  void judge(String work, Goal goal, Size size, Map<String, List<Outcome>> runsByTool) {
    Optional<Cost> barge = cost(Barge.NAME, runsByTool);
    List<Cost> peers =
        goal.peers().stream().flatMap(peer -> cost(peer, runsByTool).stream()).toList();
    if (barge.isEmpty() || peers.size() < goal.peers().size()) {
      addGoal(work, goal.description(), "", Verdict.NOT_MEASURED);
      return;
    }
    double figure = goal.figure(barge.get(), peers, size);
    addGoal(work, goal.description(), figure, goal.isMetBy(figure));
  }

  private static Optional<Cost> cost(String tool, Map<String, List<Outcome>> runsByTool) {
    return Optional.ofNullable(runsByTool.get(tool))
        .map(Outcome::of)
        .filter(Cost.class::isInstance)
        .map(Cost.class::cast);
  }
}
