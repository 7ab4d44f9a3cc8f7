package dev.barge.bench;

import static dev.barge.bench.ShellFunction.quote;

import dev.barge.bench.data.LocalTrees;
import dev.barge.bench.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Keeps the servers up with the rows' data loaded, for running and profiling tools by hand. */
record Serving(Servers servers, List<Tool> tools, Conditions conditions, Path work) {
  private static final Duration LIMIT = Duration.ofHours(3);

  /** Writes the commands to {@code script}, then waits until told to stop or out of time. */
  void run(List<Row> rows, Path script) throws IOException, InterruptedException {
    StringBuilder text = new StringBuilder(controls());
    for (Row row : rows) {
      System.err.println("Loading " + row.id());
      Workload workload = Workload.load(row, servers, conditions);
      text.append("\n# ").append(row.title()).append('\n');
      for (Tool tool : row.among(tools)) {
        String name = (tool.name() + "_" + row.id()).replace('-', '_').toLowerCase(Locale.ROOT);
        Path scratch = work.resolve("scratch").resolve(ShellFunction.RUN);
        text.append(
            ShellFunction.define(
                name,
                row.kind() == Row.Kind.COPY
                    ? workload.command(tool, ShellFunction.RUN, scratch)
                    : workload.rerunCommand(tool, name, scratch.resolveSibling(name))));
      }
    }
    Cores.leaveOne(rows.stream().anyMatch(row -> row.link() == Link.SINK));
    Files.writeString(script, text);
    script.toFile().deleteOnExit();
    System.out.print(text);
    System.err.printf(
        "Serving for %d hours at most. In bash: source %s%n", LIMIT.toHours(), script);
    obeyControls();
  }

  private String controls() {
    return """
        # Each call copies to a fresh target, but for the rerun and resume rows, which keep theirs.
        # None is checked. Arguments wrap the command:
        #   barge_small_up perf stat
        bench_requests() { curl -sS --noproxy '*' --cacert %s %s | grep '^%s'; }
        bench_clear() { # removes every target
          touch %s && for _ in {1..600}; do [[ -e %4$s ]] || break; sleep 0.5; done
          sync
        }
        bench_stop() { touch %s; }
        """
        .formatted(
            quote(servers.s3Access().certificate().pemFile().toString()),
            servers.minio().endpoint() + "/minio/metrics/v3/" + RequestCounter.GROUP,
            RequestCounter.ANSWERED,
            quote(work.resolve("clear").toString()),
            quote(work.resolve("stop").toString()));
  }

  private void obeyControls() throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (System.nanoTime() - start < LIMIT.toNanos() && !Files.exists(work.resolve("stop"))) {
      if (Files.exists(work.resolve("clear"))) {
        for (Row.Side side : Row.Side.values()) {
          servers.site(side, Link.NEAR).remove(Workload.TARGETS);
        }
        servers.sink().site().remove(Workload.TARGETS);
        LocalTrees.delete(work.resolve("scratch"));
        Files.delete(work.resolve("clear"));
      }
      Thread.sleep(500);
    }
  }
}
