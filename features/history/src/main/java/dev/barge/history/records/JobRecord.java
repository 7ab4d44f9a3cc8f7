package dev.barge.history.records;

import dev.barge.core.report.Summary;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a job at one moment, apart from its rows. Its text holds no secrets.
 *
 * @param id null if the job is not in the history
 * @param stoppedBy why it ended early, unless a signal ended it
 * @param samples never empty; the last is of this moment
 */
public record JobRecord(
    @Nullable String id,
    Header header,
    JobState state,
    @Nullable String stoppedBy,
    Summary summary,
    List<Timeline.Sample> samples,
    List<SizeHistogram.Bin> sizes)
    implements History.Entry {
  /** What is fixed when a job starts, and the id that its cluster then gives it. */
  public record Header(
      String command,
      String description,
      @Nullable String ledger,
      boolean dryRun,
      long startMillis,
      @Nullable String application) {
    Header runningAs(String id) {
      return new Header(command, description, ledger, dryRun, startMillis, id);
    }
  }

  public String requireId() {
    return Objects.requireNonNull(id);
  }

  public JobRecord with(JobState newState, @Nullable String reason) {
    return new JobRecord(id, header, newState, reason, summary, samples, sizes);
  }

  public double seconds() {
    return elapsedMillis() / 1000.0;
  }

  public long elapsedMillis() {
    return samples.get(samples.size() - 1).millis();
  }

  public boolean isVerification() {
    return header.command().equals("verify");
  }

  /** How many problems were counted but have no row. A running job's rows may still come. */
  public long problemsBeyond(long rows) {
    return state == JobState.RUNNING ? 0 : Math.max(0, summary.problems() - rows);
  }
}
