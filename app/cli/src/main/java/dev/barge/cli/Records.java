package dev.barge.cli;

import dev.barge.cli.records.JobRecord;
import dev.barge.cli.records.JobState;
import dev.barge.cli.records.MetricsServer;
import dev.barge.cli.records.Recording;
import dev.barge.cli.records.Row;
import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.core.report.Outcome;
import dev.barge.core.report.PartTimes;
import dev.barge.core.report.Summary;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** What is written down about a job: its entry in the history, its reports and its metrics. */
final class Records implements Listener, AutoCloseable {
  private final String command;
  private final CommonOptions options;
  private final Console console;
  private final Reports reports;
  private final @Nullable MetricsServer metrics;
  private boolean dryRun;
  private boolean keepsParts;
  private @Nullable Supplier<Summary> counts;
  private volatile @Nullable Recording recording;

  static void addTo(CommandSpec spec) {
    spec.addOption(
            Reports.option(
                "Write a row for each file (.jsonl, .csv), or a page of totals and failures (.html)."))
        .addOption(
            CommonOptions.valued(
                "--metrics",
                "[HOST:]PORT",
                "Serve Prometheus metrics at /metrics, on 127.0.0.1 unless HOST is given."))
        .addOption(
            CommonOptions.flag(
                "Keep each part's times, as jobs on a cluster do.", "--record-parts"));
  }

  /** Claims the reports and the port. If the job is refused, {@link #close} leaves no trace. */
  Records(String command, CommonOptions options, Console console) throws StoreException {
    this.command = command;
    this.options = options;
    this.console = console;
    this.reports = new Reports(options, console);
    String address = options.value("--metrics");
    try {
      this.metrics = address == null ? null : new MetricsServer(address);
    } catch (StoreException e) {
      reports.close();
      throw e;
    }
  }

  /** The local files that this will write. */
  List<Path> files() {
    return reports.paths();
  }

  /** Called before the job runs. */
  void follow(Job job, Supplier<Summary> source) {
    dryRun = job.dryRun();
    keepsParts = job.cluster() != null || options.isOn("--record-parts");
    counts = source;
    if (metrics != null) {
      metrics.follow(source);
    }
  }

  @Override
  public void started(Listener.Start start) {
    if (metrics != null) {
      console.message("Metrics: " + metrics.url());
    }
    JobRecord.Heading heading =
        new JobRecord.Heading(
            command,
            options.secrets().hideIn(start.description()),
            start.ledger(),
            dryRun,
            System.currentTimeMillis(),
            null);
    recording =
        Recording.start(
            heading,
            dryRun ? null : start.stateDirectory(),
            Objects.requireNonNull(counts),
            console::message);
  }

  @Override
  public void finished(Outcome outcome) {
    Recording current = Objects.requireNonNull(recording);
    current.measure(outcome);
    if (outcome.action().isProblem() || !reports.isEmpty()) {
      Row row = Row.of(outcome, options.secrets());
      if (outcome.action().isProblem()) {
        current.addProblem(row);
      }
      reports.write(row);
    }
  }

  @Override
  public void timed(PartTimes part) {
    Recording current = recording;
    if (keepsParts && current != null) {
      current.addPart(part);
    }
  }

  @Override
  public void submitted(String application, @Nullable String trackingUrl) {
    Objects.requireNonNull(recording).submitted(application);
  }

  /** The job's name in {@code barge jobs}, once it has started and if it has a record. */
  @Nullable String jobId() {
    Recording current = recording;
    return current == null ? null : current.id();
  }

  /** Finishes the records, and returns false if a report that was asked for is not whole. */
  boolean ended(Result result) {
    Recording current = recording;
    if (current == null) {
      return reports.isEmpty();
    }
    StoreException stoppedBy = result.cancelled() ? null : result.stoppedBy();
    JobRecord record =
        current.conclude(
            result.cancelled()
                ? JobState.INTERRUPTED
                : result.succeeded() ? JobState.DONE : JobState.FAILED,
            stoppedBy == null
                ? null
                : options.secrets().hideIn(stoppedBy.subject() + ": " + stoppedBy.reason()),
            result.summary());
    boolean whole = reports.finish(record);
    current.end(
        whole || record.state() != JobState.DONE
            ? record
            : record.with(JobState.FAILED, "A report could not be written."));
    return whole;
  }

  @Override
  public void close() {
    reports.close();
    Recording current = recording;
    if (current != null) {
      current.close();
    }
    if (metrics != null) {
      metrics.close();
    }
  }
}
