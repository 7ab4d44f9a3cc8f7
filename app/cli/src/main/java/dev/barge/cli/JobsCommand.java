package dev.barge.cli;

import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.core.pass.AbandonedJob;
import dev.barge.core.state.StateDirectory;
import dev.barge.history.records.History;
import dev.barge.history.records.JobRecord;
import dev.barge.history.records.JobState;
import dev.barge.history.records.PartRows;
import dev.barge.history.records.Row;
import dev.barge.history.reports.Reports;
import dev.barge.history.text.Units;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** {@code barge jobs}. */
record JobsCommand(CommonOptions options, Console console, JobsOutput output) {
  JobsCommand(CommonOptions options, Console console) {
    this(options, console, new JobsOutput(console, options.json()));
  }

  int run() throws StoreException {
    Settings settings = options.settings(options.side("--dst-conf"));
    Path state = StateDirectory.find(options.path("--state-dir"), settings);
    History history = new History(state);
    String wanted = options.operand();
    boolean abandon = options.isOn("--abandon");
    boolean parts = options.isOn("--parts");
    boolean whole = true;
    try (Reports reports = options.reports(console)) {
      if (wanted == null) {
        if (abandon || parts || !reports.isEmpty()) {
          throw StoreException.invalid(
              abandon ? "--abandon" : parts ? "--parts" : "--report",
              "needs a job's id, or 'last'. See barge jobs.");
        }
        output.list(history.entries(), state);
      } else {
        JobRecord job = history.read(history.find(wanted));
        if (abandon) {
          job = abandon(history, job, state, settings);
        }
        if (parts) {
          printParts(history, job);
        }
        if (!reports.isEmpty()) {
          whole = readProblems(history, job, reports::write);
          whole &= reports.finish(job);
        } else if (!abandon && !parts) {
          output.details(job);
          whole = readProblems(history, job, output::problem);
        }
      }
    }
    return whole ? ExitCode.DONE : ExitCode.FAILED;
  }

  private void printParts(History history, JobRecord job) throws StoreException {
    long rows =
        history.readParts(job.requireId(), part -> console.printJson(PartRows.toJson(part)));
    if (rows == 0) {
      console.message(
          "No parts are recorded. Jobs keep them on a cluster, or with --record-parts.");
    } else if (rows == PartRows.MAX_ROWS) {
      console.message("Only the first " + Units.count(rows) + " parts are recorded.");
    }
  }

  /** Returns false if the record lacks some. */
  private boolean readProblems(History history, JobRecord job, Consumer<Row> rows)
      throws StoreException {
    long lost = job.problemsBeyond(history.readProblems(job.requireId(), rows));
    if (lost > 0) {
      console.error(
          "job %s: its record lacks %s of its problems. Run the job again to see what is still wrong."
              .formatted(job.id(), Units.count(lost)),
          null);
    }
    return lost == 0;
  }

  private JobRecord abandon(History history, JobRecord job, Path state, Settings settings)
      throws StoreException {
    String subject = "job " + job.id();
    if (job.state() == JobState.RUNNING) {
      throw StoreException.invalid(
          subject, "is still running. Stop it first, with Ctrl-C or kill.");
    }
    if (job.state() == JobState.DONE) {
      throw StoreException.invalid(subject, "is done, and left nothing to abandon.");
    }
    String ledger = job.header().ledger();
    long removed =
        ledger == null ? 0 : AbandonedJob.abandon(state, ledger, settings, options.tuning());
    JobRecord abandoned = history.markAbandoned(job);
    output.abandoned(abandoned, removed);
    return abandoned;
  }
}
