package dev.barge.cli;

import dev.barge.cli.console.Console;
import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.core.format.Codec;
import dev.barge.core.job.JobSpec;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.history.records.Row;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import org.jspecify.annotations.Nullable;

/** Tells the user how a job goes, and how it ended. */
final class JobOutput implements Listener, AutoCloseable {
  private final Console console;
  private final Job job;
  private final boolean verbose;
  private final boolean json;
  private final long startNanos = System.nanoTime();
  private @Nullable Execution execution;
  private @Nullable String metricsUrl;
  private @Nullable ProgressLine progress;
  private volatile @Nullable String application;

  /** Whether a file failed on what the target holds, which another try does not change. */
  private volatile boolean anyConflict;

  JobOutput(Console console, Job job, boolean verbose, boolean json) {
    this.console = console;
    this.job = job;
    this.verbose = verbose;
    this.json = json;
  }

  /** Its progress is shown once it has started. */
  void follow(Execution running, @Nullable String metrics) {
    metricsUrl = metrics;
    execution = running;
  }

  /** Whether the job is there for its output, which nobody reads any more. */
  private boolean isOutputUnread() {
    return console.hasLostReader()
        && (job.dryRun()
            || job.kind() == JobSpec.Kind.VERIFY
            || job.pipe() instanceof JobSpec.Pipe.Out);
  }

  @Override
  public void started(Listener.Start start) {
    String verb =
        switch (job.kind()) {
          case COPY -> job.dryRun() ? "Dry run: would copy " : "Copying ";
          case MIRROR -> job.dryRun() ? "Dry run: would mirror " : "Mirroring ";
          case MOVE -> job.dryRun() ? "Dry run: would move " : "Moving ";
          case VERIFY -> "Verifying ";
        };
    console.message(
        verb
            + (job.kind() == JobSpec.Kind.VERIFY && job.manifest() == null ? "the copy of " : "")
            + start.description()
            + transforms());
    if (metricsUrl != null) {
      console.message("Metrics: " + metricsUrl);
    }
    if (execution != null) {
      progress = new ProgressLine(console, execution::summary);
    }
  }

  /** What makes the target's names other than the source's. */
  private String transforms() {
    Codec codec = job.transforms().codec();
    return (job.transforms().merging() == null ? "" : ", with files merged")
        + (codec == null
            ? ""
            : codec == Codec.NONE
                ? ", decompressed"
                : ", as " + codec.label() + " (" + codec.suffix() + ")");
  }

  @Override
  public void submitted(String id, @Nullable String trackingUrl) {
    application = id;
    console.message("Running as " + id + (trackingUrl == null ? "" : ": " + trackingUrl));
  }

  @Override
  public void notice(String sentence) {
    console.message(sentence);
  }

  @Override
  public void finished(Outcome outcome) {
    if (isOutputUnread() && execution != null) {
      execution.cancel();
      return;
    }
    StoreException error = outcome.error();
    Action action = outcome.action();
    boolean isResult =
        action.isProblem() || (job.dryRun() && action != Action.SKIPPED && action != Action.KEPT);
    if (error != null) {
      if (error.kind() == StoreException.Kind.CONFLICT) {
        anyConflict = true;
      }
      // The job has logged it.
      console.printError(outcome.subject() + ": " + Row.explain(error, outcome), error);
    } else if (isResult && !json) {
      console.print(line(outcome));
    } else if (isResult || verbose) {
      console.message(line(outcome));
    }
  }

  private static String line(Outcome outcome) {
    Verification verification = outcome.verification();
    String how = verification == Verification.NONE ? "" : " (" + verification.label() + ")";
    return switch (outcome.action()) {
      case COPIED -> "copy " + outcome.source() + " -> " + outcome.target() + how;
      case REPLACED -> "replace " + outcome.source() + " -> " + outcome.target() + how;
      case UPDATED, DIRECTORY_UPDATED -> "update " + outcome.target() + " (attributes)";
      case SKIPPED -> "skip " + outcome.source() + " (equal)";
      case KEPT -> "skip " + outcome.source() + " (exists)";
      case DIRECTORY_CREATED -> "mkdir " + outcome.target();
      case DELETED -> "delete " + outcome.subject();
      case DIRECTORY_REMOVED -> "rmdir " + outcome.subject();
      default -> outcome.action().label() + " " + outcome.target() + input(outcome) + how;
    };
  }

  /** A merged file's name does not tell which of its inputs is meant. */
  private static String input(Outcome outcome) {
    return outcome.source().isEmpty()
            || outcome.target().endsWith(outcome.name())
            || outcome.action() == Action.MISSING
        ? ""
        : " (input " + outcome.source() + ")";
  }

  /** {@code complete} says whether the exit code will be 0. */
  void summarise(Result result, boolean complete, @Nullable String jobId) {
    close();
    console.flush();
    if (isOutputUnread()) {
      return;
    }
    Totals totals = new Totals(job, result.summary(), (System.nanoTime() - startNanos) / 1e9);
    StoreException stoppedBy = result.stoppedBy();
    if (result.cancelled()) {
      console.message(
          job.kind() == JobSpec.Kind.VERIFY || job.dryRun() || job.pipe() != null
              ? "Interrupted."
              : "Interrupted. Run the same command again to go on; finished files and parts are kept."
                  + (jobId == null ? "" : " To give up: barge jobs " + jobId + " --abandon"));
    } else if (stoppedBy != null) {
      console.error(stoppedBy);
    }
    totals.sentences().forEach(console::message);
    if (result.succeeded()
        && job.snapshot() == null
        && result.summary().found() == 0
        && !job.filter().rules().isEmpty()) {
      console.message("No file passed the filters. They apply to names as they will be under DST.");
    }
    if (stoppedBy == null
        && !result.succeeded()
        && job.kind() != JobSpec.Kind.VERIFY
        && jobId != null) {
      console.message(
          "To list what went wrong: barge jobs "
              + jobId
              + (anyConflict || job.pipe() != null
                  ? ""
                  : job.snapshot() != null || job.writing().atomic() || !job.transforms().isPlain()
                      ? ". The same command tries that again."
                      : ". To try only that again, add --only-failed."));
    }
    if (json) {
      console.printJson(
          totals
              .toJson()
              .put("complete", complete)
              .put("job", jobId)
              .putUnlessNull("application", application));
    }
  }

  @Override
  public void close() {
    if (progress != null) {
      progress.close();
      progress = null;
    }
  }
}
