package dev.barge.cli;

import static dev.barge.cli.CommonOptions.flag;
import static dev.barge.cli.CommonOptions.repeated;

import dev.barge.core.Copy;
import dev.barge.core.Job;
import dev.barge.core.list.Selection;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** {@code barge cp}. */
final class CopyCommand {
  private static final long CLEANUP_SECONDS = 8;

  private final ParseResult parsed;
  private final CommonOptions options;
  private final Console console;

  CopyCommand(ParseResult parsed, CommonOptions options, Console console) {
    this.parsed = parsed;
    this.options = options;
    this.console = console;
  }

  static CommandSpec spec() {
    CommandSpec spec =
        Cli.command(
            "cp",
            "Copy what is missing or different, and verify it. Never deletes.",
            "",
            "One directory: its contents go in DST. Several sources: each keeps its name",
            "under DST. A glob (quote it): names stay relative to its last fixed directory.",
            "One file: DST/name if DST is a directory or ends in /, otherwise DST itself.",
            "");
    spec.usageMessage().customSynopsis("barge cp [OPTIONS] SRC... DST");
    spec.addPositional(
            PositionalParamSpec.builder()
                .type(List.class)
                .auxiliaryTypes(String.class)
                .paramLabel("SRC... DST")
                .hideParamSyntax(true)
                .description("hdfs://HOST:PORT/PATH, s3://BUCKET/KEY or a local path.")
                .build())
        .addOption(flag("Keep even a single source's name under DST.", "--into"))
        .addOption(flag("List what would be done, and write nothing.", "--dry-run"))
        .addOption(repeated("--include", "GLOB", "Copy only what matches."))
        .addOption(repeated("--exclude", "GLOB", "Leave out what matches."))
        .addOption(flag("Replace existing files without comparing them.", "--overwrite"))
        .addOption(flag("Never replace an existing file.", "--no-clobber"))
        .addOption(repeated("--src-conf", "KEY=VALUE", "A setting for the sources only."))
        .addOption(repeated("--dst-conf", "KEY=VALUE", "A setting for the target only."));
    return CommonOptions.addTo(spec, "Print one summary object to standard output.");
  }

  int run() throws StoreException {
    Job job = job();
    CountDownLatch ended = new CountDownLatch(1);
    try (CopyReport report =
            new CopyReport(console, job.dryRun(), options.verbose(), options.json());
        Copy copy = new Copy(job, report)) {
      report.follow(copy::summary);
      Thread onSignal = new Thread(() -> cancelAndWait(copy, ended));
      Runtime.getRuntime().addShutdownHook(onSignal);
      try {
        Copy.Result result = copy.run();
        report.summarise(result);
        if (result.succeeded()
            && result.summary().found() == 0
            && !(options.values("--include").isEmpty() && options.values("--exclude").isEmpty())) {
          console.message(
              "No file passed the filters. They apply to names as they will be under DST.");
        }
        StoreException stoppedBy = result.stoppedBy();
        if (stoppedBy != null && stoppedBy.kind() == StoreException.Kind.CANCELLED) {
          return ExitCode.INTERRUPTED;
        }
        return result.succeeded() ? ExitCode.DONE : ExitCode.FAILED;
      } finally {
        console.flush();
        ended.countDown();
        forget(onSignal);
      }
    }
  }

  private static void cancelAndWait(Copy copy, CountDownLatch ended) {
    copy.cancel();
    try {
      ended.await(CLEANUP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void forget(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running.
    }
  }

  private Job job() throws StoreException {
    List<Location> locations = new ArrayList<>();
    for (String text : parsed.matchedPositionalValue(0, List.<String>of())) {
      locations.add(options.location(text));
    }
    if (locations.size() < 2) {
      throw StoreException.invalid("cp", "needs a source and a target. See barge cp --help.");
    }
    Location target = locations.remove(locations.size() - 1);
    return new Job(
        locations,
        target,
        options.isOn("--into"),
        Selection.filter(options.values("--include"), options.values("--exclude")),
        existing(),
        options.isOn("--dry-run"),
        options.settings(options.pairs("--src-conf")),
        options.settings(options.pairs("--dst-conf")),
        options.tuning());
  }

  private Existing existing() throws StoreException {
    boolean overwrite = options.isOn("--overwrite");
    boolean keep = options.isOn("--no-clobber");
    if (overwrite && keep) {
      throw StoreException.invalid("--overwrite", "contradicts --no-clobber. Give one of them.");
    }
    return overwrite ? Existing.OVERWRITE : keep ? Existing.KEEP : Existing.UPDATE;
  }
}
