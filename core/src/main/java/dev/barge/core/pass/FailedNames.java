package dev.barge.core.pass;

import dev.barge.core.execute.Committer;
import dev.barge.core.names.NameList;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.ScopeSource;
import dev.barge.core.select.Filter;
import dev.barge.core.state.Journal;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.StoreException;
import java.util.List;

/** The names that earlier jobs on the pair failed on, for {@code --only-failed}. */
record FailedNames(PassContext context) implements ScopeSource {
  private static final int MAX_FAILURES = 100_000;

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
    } else if (new Unfinished(journal, context.job.filter()).exists()
        || new Unfinished(journal, Filter.ALL).exists()) {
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
