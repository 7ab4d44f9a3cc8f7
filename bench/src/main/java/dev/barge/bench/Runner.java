package dev.barge.bench;

import dev.barge.bench.data.LocalTrees;
import dev.barge.bench.tool.Command;
import dev.barge.bench.tool.Tool;
import dev.barge.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/** Times one run of one tool into a fresh target, checks the result, and removes it. */
final class Runner {
  private final String gnuTime;
  private final RequestCounter requests;
  private final Path work;
  private final Path logs;
  private final Duration limit;

  Runner(String gnuTime, RequestCounter requests, Path work, Path logs, Duration limit) {
    this.gnuTime = gnuTime;
    this.requests = requests;
    this.work = work;
    this.logs = logs;
    this.limit = limit;
  }

  /** Java cannot ask for a child's CPU time or peak memory once it has ended. */
  static String findGnuTime() throws IOException {
    return Programs.find("gtime")
        .or(() -> Programs.find("time"))
        .orElseThrow(() -> new IOException("GNU time is missing. Install the package 'time'."))
        .toString();
  }

  /** {@code run} names the target and the log, and must not have been used before. */
  Outcome run(Workload workload, Tool tool, String run) throws IOException, InterruptedException {
    Path scratch = Files.createDirectories(work.resolve("scratch").resolve(run));
    Path log = logs.resolve(run + ".log");
    Outcome outcome = measure(workload.command(tool, run, scratch), log);
    if (outcome instanceof Cost) {
      List<String> differences = workload.target(run).differences();
      if (!differences.isEmpty()) {
        Files.write(logs.resolve(run + ".differences"), differences);
        outcome =
            new Outcome.Failure(
                "WRONG: " + differences.get(0) + " (1 of " + differences.size() + ")");
      }
    }
    // This includes whatever a tool left beside its target.
    workload.targetSite().remove(Workload.TARGETS);
    LocalTrees.delete(scratch);
    return outcome;
  }

  private Outcome measure(Command command, Path log) throws IOException, InterruptedException {
    Path usage = work.resolve("usage");
    Command timed = command.under(gnuTime, "--format=%U %S %M", "--output=" + usage);
    // Earlier work's dirty pages, and the garbage of the servers in this process.
    Command.of("sync", "-f", work.toString()).output();
    System.gc();

    long requestsBefore = requests.total();
    long start = System.nanoTime();
    OptionalInt exit = timed.run(log, limit);
    double wallSeconds = (System.nanoTime() - start) / 1e9;
    long requestsMade = requests.total() - requestsBefore;

    if (exit.isEmpty()) {
      return new Outcome.Failure("FAILED: not done in " + limit.toSeconds() + " s");
    }
    if (exit.getAsInt() != 0) {
      return new Outcome.Failure("FAILED: exit " + exit.getAsInt() + ", see " + log.getFileName());
    }
    String[] fields = Files.readString(usage).strip().split(" ", -1);
    double cpuSeconds = Double.parseDouble(fields[0]) + Double.parseDouble(fields[1]);
    return new Cost(wallSeconds, cpuSeconds, Long.parseLong(fields[2]) / 1024.0, requestsMade);
  }
}
