package dev.barge.bench;

import dev.barge.bench.Report.Verdict;
import dev.barge.bench.data.LocalTrees;
import dev.barge.bench.synthetic.SyntheticStore;
import dev.barge.bench.synthetic.SyntheticStore.Side;
import dev.barge.bench.tool.Barge;
import dev.barge.bench.tool.Command;
import dev.barge.bench.tool.SyntheticBarge;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Times Barge on two equal synthetic trees, at two sizes. A first run compares every file and fills
 * the ledger, which alone should answer the second.
 */
record Planning(SyntheticBarge barge, Meter meter, Conditions conditions, Report report) {
  private static final long FEW_FILES = 1_000_000;
  private static final int GROWTH = 10;
  private static final int MOST_SLOWDOWN = 12;

  private static final Pattern SKIPPED = Pattern.compile("\"skipped\" ?: ?(\\d+)");
  private static final Pattern CHECKSUMS =
      Pattern.compile(SyntheticStore.CHECKSUMS_ASKED + "(\\d+)");

  private record Medians(Outcome first, Outcome second) {}

  void run(PlanRow row) throws IOException, InterruptedException {
    long files = conditions.shrunk(FEW_FILES);
    Medians few = measure(row, files);
    Medians many = measure(row, files * GROWTH);
    judgeGrowth("First run, files " + row.shape(), few.first(), many.first());
    judgeGrowth("Second run, files " + row.shape(), few.second(), many.second());
  }

  private Medians measure(PlanRow row, long files) throws IOException, InterruptedException {
    String work = String.format(Locale.ROOT, "%,d equal files %s", files, row.shape());
    List<Outcome> firsts = new ArrayList<>();
    List<Outcome> seconds = new ArrayList<>();
    for (int round = 1; round <= conditions.runs(); round++) {
      String run = row.id() + "-" + files + "-" + round;
      Path state = meter.scratch(run);
      Command command =
          barge.command(
              SyntheticStore.address(Side.SOURCE, row.layout(), files),
              SyntheticStore.address(Side.TARGET, row.layout(), files),
              state);
      firsts.add(skipAll(run + "-first", command, files));
      Outcome second = skipAll(run + "-second", command, files);
      seconds.add(second);
      if (round == conditions.runs() && second instanceof Cost) {
        describeLedger(work, LocalTrees.bytes(state) / (double) files, run + "-second");
      }
      meter.clearScratch();
    }
    report.addCost(work + ", first run", Barge.NAME, files, firsts);
    report.addCost(work + ", second run", Barge.NAME, files, seconds);
    return new Medians(Outcome.of(firsts), Outcome.of(seconds));
  }

  private Outcome skipAll(String run, Command command, long files)
      throws IOException, InterruptedException {
    return meter.run(
        run,
        command,
        () -> 0,
        () -> {
          List<Long> skipped = meter.logged(run, SKIPPED);
          return skipped.equals(List.of(files))
              ? List.of()
              : List.of("skipped " + skipped + " of " + files + " files");
        });
  }

  private void describeLedger(String work, double bytesAFile, String secondRun) throws IOException {
    report.addGoal(
        work,
        "ledger bytes a file",
        String.format(Locale.ROOT, "%.1f", bytesAFile),
        Verdict.ONLY_STATED);
    List<Long> bySide = meter.logged(secondRun, CHECKSUMS);
    long asked = bySide.stream().mapToLong(Long::longValue).sum();
    report.addGoal(
        work,
        "the second run asks for no checksum",
        String.format(Locale.ROOT, "%,d", asked),
        bySide.size() < Side.values().length ? Verdict.NOT_MEASURED : Verdict.of(asked == 0));
  }

  private void judgeGrowth(String work, Outcome few, Outcome many) {
    String goal =
        "%dx the files in at most %dx the time, in a %d MiB heap"
            .formatted(GROWTH, MOST_SLOWDOWN, SyntheticBarge.HEAP_MIB);
    if (few instanceof Cost small && many instanceof Cost large) {
      double slowdown = large.wallSeconds() / small.wallSeconds();
      report.addGoal(work, goal, slowdown, slowdown <= MOST_SLOWDOWN);
    } else {
      report.addGoal(work, goal, "", Verdict.NOT_MEASURED);
    }
  }
}
