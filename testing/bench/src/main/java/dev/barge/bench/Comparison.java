package dev.barge.bench;

import dev.barge.bench.data.Dataset;
import dev.barge.bench.tool.Tool;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the tools side by side, a row at a time. */
record Comparison(Servers servers, Meter meter, List<Tool> tools, Conditions conditions) {
  void run(List<Row> rows, Report report) throws IOException, InterruptedException {
    run(rows.stream().filter(row -> !row.needsYarn() && !row.needsSpark()).toList(), null, report);
    List<Row> onYarn = rows.stream().filter(Row::needsYarn).toList();
    if (!onYarn.isEmpty()) {
      try (Framework yarn = new OnYarn(servers, tools, meter.work().resolve("yarn"))) {
        run(onYarn, yarn, report);
      }
    }
    List<Row> onSpark = rows.stream().filter(Row::needsSpark).toList();
    if (!onSpark.isEmpty()) {
      try (Framework spark = new OnSpark(meter.work().resolve("spark"))) {
        run(onSpark, spark, report);
      }
    }
  }

  private void run(List<Row> rows, @Nullable Framework cluster, Report report)
      throws IOException, InterruptedException {
    rehearse(rows, cluster);
    for (Row row : rows) {
      System.err.println("Loading " + row.id());
      Workload workload = Workload.load(row, servers, conditions);
      Turns.Turn turn =
          switch (row.kind()) {
            case COPY, COPY_ON_YARN, COPY_ON_SPARK ->
                (tool, round) -> copyAfresh(workload, tool, cluster, round);
            case SCALING ->
                new Scaling(workload, Objects.requireNonNull(cluster), servers, meter, report);
            case RERUN -> Reruns.fill(workload, row.among(tools), servers, meter, conditions);
            case RESUME -> new Resumes(workload, servers, meter, report);
          };
      Cores.leaveOne(row.link() == Link.SINK);
      report.add(
          row.title(),
          row.goals(),
          Size.of(workload.source().files()),
          Turns.take(row.among(tools), conditions.runs(), turn));
      Cores.leaveOne(false);
      clear(workload);
      workload.source().remove();
    }
  }

  /** One untimed copy each, so that no timed run is the one that reads its program from disk. */
  private void rehearse(List<Row> rows, @Nullable Framework cluster)
      throws IOException, InterruptedException {
    for (Tool tool : tools) {
      Optional<Row> first =
          rows.stream().filter(row -> row.tools().contains(tool.name())).findFirst();
      if (first.isPresent()) {
        Row rehearsal =
            Row.of("rehearsal", Dataset.ONE_KIB, first.get().from(), first.get().to(), Set.of())
                .over(first.get().link());
        Workload workload = Workload.load(rehearsal, servers, conditions);
        copyAfresh(workload, tool, cluster, 0);
        workload.source().remove();
      }
    }
  }

  private Outcome copyAfresh(Workload workload, Tool tool, @Nullable Framework cluster, int round)
      throws IOException, InterruptedException {
    if (cluster != null) {
      cluster.awaitIdle();
    }
    String run = workload.runName(tool, round);
    Outcome outcome =
        meter.run(
            run,
            workload.command(
                cluster == null ? tool : cluster.run(tool, Framework.WORKERS),
                run,
                meter.scratch(run)),
            servers.requests(),
            workload.target(run)::differences);
    clear(workload);
    return outcome;
  }

  private void clear(Workload workload) throws IOException, InterruptedException {
    workload.removeTargets();
    meter.clearScratch();
  }
}
