package dev.barge.core.plan;

import dev.barge.core.list.Item;
import dev.barge.core.state.IndexRow;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.StoreException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a file in the target may be replaced although it differs from its source, since
 * it may be the only copy of something. The match must have such a file.
 */
public record Conflicts(CopyRules rules, FileMatch match) {
  /** Whether it is the index's copy of other content, and so can be replaced with no look. */
  boolean isPlainlyStale() {
    IndexRow row = match.row();
    return row != null && match.isRowOfTarget() && !row.isDoubtful() && objection() == null;
  }

  /** What speaks against it, even if it is still the copy that the index knows. */
  public @Nullable StoreException objection() {
    IndexRow row = match.row();
    Item source = match.source();
    if (isForced() || (match.isRowOfTarget() && match.isRowOfSource())) {
      return null;
    }
    if (match.moved()) {
      return conflict("differs, and may be the only copy of a file that was moved there.");
    }
    boolean isEarlierCopy =
        row != null
            && row.hasSource()
            && row.transform().equals(match.transformId())
            && FileIds.isSameFile(source.store(), row.sourceVersion(), source.entry());
    return rules.movesSources() && !isEarlierCopy
        ? conflict("differs, and is not known to be an earlier copy of this same file.")
        : null;
  }

  /** Whether something else may have written it since one of the pair's jobs verified it. */
  public boolean mayBeEdited() {
    IndexRow row = match.row();
    return row != null
        && !match.isRowOfTarget()
        && !(row.status() == IndexRow.Status.APPENDING
            && FileIds.isSameFile(rules.target(), row.targetVersion(), existing()));
  }

  /** What speaks against it, if it was edited. Damage that a verification found is no edit. */
  public @Nullable StoreException objectionToLosingEdit() {
    return isForced()
            || rules.onConflict() == CopyRules.OnConflict.REPLACE_EDITED
            || match.suspect()
        ? null
        : conflict("was changed by something else since Barge verified it.");
  }

  /** Fails if headers, metadata or tags that only this object has must stay. */
  public void requireLeaveToLoseProperties() throws StoreException {
    IndexRow row = match.row();
    boolean isOurs = row != null && match.isRowOfTarget() && row.hasSource();
    if (!isForced()
        && (rules.existing() == Existing.IMMUTABLE
            || (rules.movesSources() && !isOurs)
            || match.moved())) {
      throw conflict(
          "has its source's content, but other headers, metadata or tags, of which it may be the only copy.");
    }
  }

  public boolean isForced() {
    return rules.onConflict() == CopyRules.OnConflict.REPLACE
        || rules.existing() == Existing.OVERWRITE
        || rules.backsUp();
  }

  private Entry existing() {
    return Objects.requireNonNull(match.target());
  }

  private StoreException conflict(String reason) {
    return StoreException.notReplaced(rules.target().uri(existing().path()), reason);
  }
}
