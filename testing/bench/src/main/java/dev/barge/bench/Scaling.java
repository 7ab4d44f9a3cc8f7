package dev.barge.bench;

import dev.barge.bench.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How much faster several workers move one file than one does, when their links are the limit. */
record Scaling(Workload workload, Framework yarn, Servers servers, Meter meter, Report report)
    implements Turns.Turn {
  static final String RATE = "12MiB";
  private static final double GOAL = 3.4;
  private static final Pattern TIMES = Pattern.compile("\"(?:readStart|writeEnd)\":(\\d+)");

  /** Returns the outcome with several workers. */
  @Override
  public Outcome take(Tool barge, int round) throws IOException, InterruptedException {
    Map<Integer, Double> seconds = new TreeMap<>();
    Outcome outcome = new Outcome.Failure("not run");
    for (int workers : List.of(1, Framework.WORKERS)) {
      String run = workload.runName(barge, workers + "-workers-" + round);
      Path state = meter.scratch(run);
      yarn.awaitIdle();
      outcome =
          meter.run(
              run,
              workload.command(yarn.run(barge, workers, "--worker-bandwidth=" + RATE), run, state),
              servers.requests(),
              workload.target(run)::differences);
      if (outcome instanceof Outcome.Failure) {
        return outcome;
      }
      seconds.put(workers, firstReadToLastWrite(state));
      workload.removeTargets();
    }
    double alone = Objects.requireNonNull(seconds.get(1));
    double together = Objects.requireNonNull(seconds.get(Framework.WORKERS));
    report.addGoal(
        workload.row().title(),
        "at least " + GOAL + "x one worker, from the first read to the last write",
        String.format(
            Locale.ROOT, "%.2f (%.1f s against %.1f s)", alone / together, together, alone),
        Report.Verdict.of(alone / together >= GOAL));
    return outcome;
  }

  private static double firstReadToLastWrite(Path state) throws IOException {
    try (Stream<Path> files = Files.walk(state.resolve("jobs"))) {
      Path parts = files.filter(file -> file.endsWith("parts.jsonl")).findAny().orElseThrow();
      LongSummaryStatistics millis =
          TIMES
              .matcher(Files.readString(parts))
              .results()
              .mapToLong(time -> Long.parseLong(time.group(1)))
              .summaryStatistics();
      return (millis.getMax() - millis.getMin()) / 1000.0;
    }
  }
}
