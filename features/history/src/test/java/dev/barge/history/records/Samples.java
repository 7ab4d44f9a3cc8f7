package dev.barge.history.records;

import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Progress;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.util.List;

/** Rows and records for tests. */
public final class Samples {
  public static final JobRecord.Header HEADER = header("pair", 1_800_000_000_000L);

  private Samples() {}

  static JobRecord.Header header(String ledger, long startMillis) {
    return new JobRecord.Header("cp", "a to b", ledger, false, startMillis, null);
  }

  public static Outcome outcome(Action action, String name) {
    return Outcome.of(action, name, "/a/" + name, "/b/" + name, 5);
  }

  public static Outcome failure(StoreException.Kind kind, String name) {
    return Outcome.failure(
        name, "/a/" + name, "/b/" + name, 5, new StoreException(kind, "/b/" + name, "broke."));
  }

  public static Row row(Outcome outcome) {
    return Row.of(outcome, new Secrets());
  }

  public static JobRecord job(JobState state, List<Outcome> outcomes) {
    Progress progress = new Progress();
    Recording recording = new Recording(HEADER, null, progress::summary, notice -> {});
    for (Outcome outcome : outcomes) {
      progress.foundFile(outcome.size());
      progress.record(outcome);
      recording.measure(outcome);
    }
    return recording.conclude(state, null, progress.summary());
  }
}
