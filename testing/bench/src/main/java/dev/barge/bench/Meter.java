package dev.barge.bench;

import dev.barge.bench.data.LocalTrees;
import dev.barge.bench.tool.Command;
import dev.barge.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** Times commands, and keeps each run's output and what was wrong with it under its name. */
record Meter(String gnuTime, Path work, Path logs, Duration limit) {
  /** A running total of requests. */
  interface Requests {
    long total() throws IOException, InterruptedException;
  }

  /** What is wrong with a run's result, if anything. */
  interface Check {
    List<String> faults() throws IOException, InterruptedException;
  }

  /** Java cannot ask for a child's CPU time or peak memory once it has ended. */
  static String findGnuTime() throws IOException {
    return Programs.find("gtime")
        .or(() -> Programs.find("time"))
        .orElseThrow(() -> new IOException("GNU time is missing. Install the package 'time'."))
        .toString();
  }

  Path log(String run) {
    return logs.resolve(run + ".log");
  }

  /** The first group of each match in a run's output. */
  List<Long> logged(String run, Pattern number) throws IOException {
    return number
        .matcher(Files.readString(log(run)))
        .results()
        .map(match -> Long.parseLong(match.group(1)))
        .toList();
  }

  /** A local directory for whatever a tool keeps. */
  Path scratch(String name) throws IOException {
    return Files.createDirectories(work.resolve("scratch").resolve(name));
  }

  void clearScratch() throws IOException {
    LocalTrees.delete(work.resolve("scratch"));
  }

  Outcome run(String run, Command command, Requests requests, Check check)
      throws IOException, InterruptedException {
    Outcome outcome = measure(command, requests, log(run));
    List<String> faults = outcome instanceof Cost ? check.faults() : List.of();
    if (!faults.isEmpty()) {
      Files.write(logs.resolve(run + ".differences"), faults);
      outcome = new Outcome.Failure("WRONG: " + faults.get(0) + " (1 of " + faults.size() + ")");
    }
    if (outcome instanceof Cost cost) {
      System.err.printf(
          Locale.ROOT, "  %s: %.2f s, %.2f s of CPU%n", run, cost.wallSeconds(), cost.cpuSeconds());
    } else if (outcome instanceof Outcome.Failure failure) {
      System.err.println("  " + run + ": " + failure.reason());
    }
    return outcome;
  }

  private Outcome measure(Command command, Requests requests, Path log)
      throws IOException, InterruptedException {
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
