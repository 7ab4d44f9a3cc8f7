package dev.barge.history;

import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.core.report.Outcome;
import dev.barge.core.report.PartTimes;
import dev.barge.core.report.Summary;
import dev.barge.history.records.JobRecord;
import dev.barge.history.records.JobState;
import dev.barge.history.records.Recording;
import dev.barge.history.records.Row;
import dev.barge.history.reports.Reports;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Listens to a job, and writes its record in the history and its reports. */
public final class JobRecorder implements Listener, AutoCloseable {
  private final Job job;
  private final Reports reports;
  private final Secrets secrets;
  private final Consumer<String> notices;
  private boolean keepsParts;
  private @Nullable Supplier<Summary> counts;
  private volatile @Nullable Recording recording;

  /** {@code notices} hears if the record cannot be written, which stops no job. */
  public JobRecorder(Job job, Reports reports, Secrets secrets, Consumer<String> notices) {
    this.job = job;
    this.reports = reports;
    this.secrets = secrets;
    this.notices = notices;
  }

  /** Call it before the job runs. A job on a cluster keeps its parts' times in any case. */
  public void follow(Supplier<Summary> summary, boolean recordParts) {
    counts = summary;
    keepsParts = recordParts || job.cluster() != null;
  }

  @Override
  public void started(Listener.Start start) {
    String command =
        switch (job.kind()) {
          case COPY -> "cp";
          case MIRROR -> "mirror";
          case MOVE -> "mv";
          case VERIFY -> "verify";
        };
    String description = secrets.hideIn(start.description());
    long now = System.currentTimeMillis();
    recording =
        new Recording(
            new JobRecord.Header(command, description, start.ledger(), job.dryRun(), now, null),
            job.dryRun() ? null : start.stateDirectory(),
            Objects.requireNonNull(counts),
            notices);
  }

  @Override
  public void finished(Outcome outcome) {
    Recording current = Objects.requireNonNull(recording);
    current.measure(outcome);
    if (outcome.action().isProblem() || !reports.isEmpty()) {
      Row row = Row.of(outcome, secrets);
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
  public @Nullable String jobId() {
    Recording current = recording;
    return current == null ? null : current.id();
  }

  /** Finishes the records, and returns false if a report that was asked for is not whole. */
  public boolean ended(Result result) {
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
            stoppedBy == null ? null : secrets.hideIn(stoppedBy.getMessage()),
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
    Recording current = recording;
    if (current != null) {
      current.close();
    }
  }
}
