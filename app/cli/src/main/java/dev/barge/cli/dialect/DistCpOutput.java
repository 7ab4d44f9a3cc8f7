package dev.barge.cli.dialect;

import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.core.Listener;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** DistCp's log, counters and exit codes. */
final class DistCpOutput implements DialectOutput {
  private final Invocation call;
  private final DistCpPlacement placement;
  private final @Nullable DistCpSnapshots snapshots;
  private final @Nullable DistCpTracking tracking;
  private final @Nullable String logDirectory;
  private final Counters counters = new Counters();
  private @Nullable StagedFile log;

  DistCpOutput(
      Invocation call,
      DistCpPlacement placement,
      @Nullable DistCpSnapshots snapshots,
      @Nullable DistCpTracking tracking)
      throws StoreException {
    this.call = call;
    this.placement = placement;
    this.snapshots = snapshots;
    this.tracking = tracking;
    String typed = call.words().value("log");
    this.logDirectory =
        typed == null || call.isDryRun() ? null : Names.asDirectory(call.target(typed));
  }

  @Override
  public void begin() throws StoreException {
    if (snapshots != null) {
      snapshots.requireTargetUnchanged(call.targets());
    }
    if (logDirectory != null) {
      Entry there = call.targets().lookUp(call.location(Names.withoutSlash(logDirectory))).entry();
      if (there != null && !there.isDirectory()) {
        throw StoreException.notADirectory(call.location(logDirectory).toString());
      }
      log = call.stage(/* gzip= */ false);
    }
  }

  @Override
  public void started(Listener.Start start) {
    if (placement.nestsNextTime()) {
      call.message(
          "If this is cut short, finish with -update. As with DistCp, the same command would copy into a subdirectory.");
    }
  }

  @Override
  public void finished(Outcome outcome) {
    counters.add(outcome);
    StoreException error = outcome.error();
    boolean verbose = call.words().has("v");
    if (error != null) {
      log("FAIL: " + outcome.subject() + " - " + error.getMessage());
    } else if (Counters.isSkipped(outcome)) {
      log("SKIP: " + outcome.source());
    }
    if (verbose && Counters.isInTarget(outcome)) {
      String kind = Counters.isSent(outcome) ? "FILE_COPIED" : "FILE_SKIPPED";
      String size = ", size=" + outcome.size();
      log(kind + ": source=" + outcome.source() + size + " --> target=" + outcome.target() + size);
    }
  }

  private void log(String line) {
    if (log != null) {
      log.addLine(call.console().safe(line));
    }
  }

  @Override
  public int end(boolean succeeded) {
    Console console = call.console();
    if (!succeeded && snapshots != null && !call.isDryRun()) {
      console.message(
          "Once the target has changed, this command is refused. To finish, add --explain to it, and run the command that it prints.");
    }
    console.message("DistCp Counters");
    console.message("  Bytes Copied=" + counters.bytes(Action.COPIED));
    console.message("  Bytes Expected=" + counters.bytes(Action.COPIED));
    console.message("  Bytes Skipped=" + counters.bytes(Action.SKIPPED));
    console.message("  Files Copied=" + counters.files(Action.COPIED));
    console.message("  Files Failed=" + counters.files(Action.FAILED));
    console.message("  Files Skipped=" + counters.files(Action.SKIPPED));
    try {
      if (succeeded && tracking != null) {
        tracking.write();
      }
      publishLog(succeeded);
    } catch (StoreException e) {
      console.error(e);
      return DistCp.OTHER_ERROR;
    }
    return succeeded ? ExitCode.DONE : DistCp.OTHER_ERROR;
  }

  private void publishLog(boolean succeeded) throws StoreException {
    if (log == null) {
      return;
    }
    log.publish(call.targets(), call.location(logDirectory + "part-m-00000"));
    if (succeeded) {
      call.stage(/* gzip= */ false)
          .publish(call.targets(), call.location(logDirectory + "_SUCCESS"));
    }
  }

  @Override
  public int exitCode(StoreException refusal) {
    return DistCp.codeOf(refusal);
  }
}
