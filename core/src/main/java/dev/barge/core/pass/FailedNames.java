package dev.barge.core.pass;

import dev.barge.core.execute.Committer;
import dev.barge.core.names.NameList;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.ScopeSource;
import dev.barge.core.select.Filter;
import dev.barge.core.state.Fact;
import dev.barge.core.state.Journal;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.text.Digest;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Objects;

/** The names that earlier jobs on the pair failed on, for {@code --only-failed}. */
record FailedNames(PassContext context) implements ScopeSource {
  private static final int MAX_FAILURES = 100_000;

  /** The filters with which a job began, and has not yet tried every file. */
  static final Fact<Boolean> UNFINISHED = Fact.flag("UNFINISHED");

  /** For a job's filters, how many scoped passes did not try all of their names. */
  static final Fact<Long> UNFINISHED_PASSES = Fact.number("UNFINISHED_PASSES");

  static String subjectOf(Filter filter) {
    return Digest.of(List.of(filter.rules().toString()));
  }

  static long unfinishedPasses(Journal journal, Filter filter) {
    return Objects.requireNonNullElse(journal.get(UNFINISHED_PASSES, subjectOf(filter)), 0L);
  }

  private static boolean isUnfinished(Journal journal, Filter filter) {
    return journal.has(UNFINISHED, subjectOf(filter)) || unfinishedPasses(journal, filter) > 0;
  }

  @Override
  public Selection narrow(Placement whole, TargetNotes notes) throws StoreException {
    Journal journal = context.ledger().journal();
    List<String> failures = context.ledger().failures().first(MAX_FAILURES + 1);
    String problem = null;
    if (journal.get(Journal.TARGET_URI) == null) {
      problem =
          "no earlier run on this source and target is on record. Run without it, or check --state-dir.";
    } else if (whole.existing() == null && journal.get(Committer.STAGING) != null) {
      problem =
          "an earlier run had --atomic, and published nothing. Run that again: its finished files are kept.";
    } else if (isUnfinished(journal, context.job.filter()) || isUnfinished(journal, Filter.ALL)) {
      problem = "an earlier run ended before it had tried every file. Run without it.";
    } else if (failures.size() > MAX_FAILURES) {
      problem = "takes up to " + MAX_FAILURES + " failures, and there are more. Run without it.";
    }
    if (problem != null) {
      throw StoreException.invalid("--only-failed", problem);
    }
    return NameList.of(failures);
  }

  @Override
  public boolean completesJob() {
    return false;
  }
}
