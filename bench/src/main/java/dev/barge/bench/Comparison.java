package dev.barge.bench;

import dev.barge.bench.data.Dataset;
import dev.barge.bench.tool.Tool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Runs the tools side by side, a row at a time. */
record Comparison(Servers servers, Runner runner, List<Tool> tools, long seed, int runs) {
  private static final Row REHEARSAL =
      new Row("rehearsal", "", Dataset.ONE_KIB, Row.Side.HDFS, Row.Side.S3, Set.of(), List.of());

  Report run(List<Row> rows) throws IOException, InterruptedException {
    rehearse();
    Report report = new Report();
    for (Row row : rows) {
      System.err.println("Loading " + row.id());
      Workload workload = Workload.load(row, servers, seed);
      report.add(row, workload.source().files().size(), runTools(workload));
      workload.source().remove();
    }
    return report;
  }

  /** One untimed copy each, so that no timed run is the one that reads its program from disk. */
  private void rehearse() throws IOException, InterruptedException {
    Workload workload = Workload.load(REHEARSAL, servers, seed);
    for (Tool tool : tools) {
      runOnce(workload, tool, 0);
    }
    workload.source().remove();
  }

  private Map<String, List<Outcome>> runTools(Workload workload)
      throws IOException, InterruptedException {
    List<Tool> order = new ArrayList<>(workload.row().among(tools));
    Map<String, List<Outcome>> outcomes = new LinkedHashMap<>();
    for (int round = 1; round <= runs; round++) {
      for (Tool tool : order) {
        outcomes
            .computeIfAbsent(tool.name(), name -> new ArrayList<>())
            .add(runOnce(workload, tool, round));
      }
      // No tool is always first.
      Collections.rotate(order, -1);
    }
    return outcomes;
  }

  private Outcome runOnce(Workload workload, Tool tool, int round)
      throws IOException, InterruptedException {
    String run = workload.row().id() + "-" + tool.name().toLowerCase(Locale.ROOT) + "-" + round;
    Outcome outcome = runner.run(workload, tool, run);
    if (outcome instanceof Cost cost) {
      System.err.printf(
          Locale.ROOT, "  %s: %.2f s, %.2f s of CPU%n", run, cost.wallSeconds(), cost.cpuSeconds());
    } else if (outcome instanceof Outcome.Failure failure) {
      System.err.println("  " + run + ": " + failure.reason());
    }
    return outcome;
  }
}
