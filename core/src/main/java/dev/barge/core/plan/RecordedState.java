package dev.barge.core.plan;

import dev.barge.core.names.KeyRange;
import dev.barge.core.state.FileIndex;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.MovedFiles;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.Store;
import dev.barge.store.StoreException;

/** What earlier jobs recorded of the target. The index is read in step with the walk. */
public record RecordedState(FileIndex.Reader index, TargetNotes notes, MovedFiles moved) {
  /** For a walk that must trust none of it. */
  public static RecordedState none(Store target) throws StoreException {
    Ledger ledger = Ledger.none();
    TargetNotes notes = TargetNotes.open(null, target, /* readOnly= */ true, notice -> {});
    return new RecordedState(
        ledger.index().open(KeyRange.ALL, null), notes, new MovedFiles(ledger, notes));
  }
}
