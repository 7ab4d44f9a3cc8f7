package dev.barge.core.plan;

import dev.barge.core.compare.Comparison;
import dev.barge.core.execute.Transfers;
import dev.barge.core.list.Item;
import dev.barge.core.state.IndexRow;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a file in the target may be replaced although it differs from its source, since
 * it may be the only copy of something.
 *
 * @param earlierVersion of the source that the ledger's row is of; null if that was another file
 */
public record Conflicts(
    Transfers transfers, Step.CopyFile step, Entry existing, @Nullable String earlierVersion) {
  /** Whether it is the ledger's copy of other content, and so can be replaced with no look. */
  public boolean isPlainlyStale() throws StoreException {
    IndexRow known = step.known();
    return known != null
        && known.isOfTarget(existing)
        && !known.isDoubtful()
        && objection() == null;
  }

  /** Whether it must stay if it differs, even if it is damaged. */
  public boolean isProtected() throws StoreException {
    return objection() != null;
  }

  /** Fails if headers, metadata or tags that only this object has must stay. */
  public void requireLeaveToLoseProperties() throws StoreException {
    IndexRow known = step.known();
    Transfers.Policy policy = transfers.policy();
    boolean isOurs = known != null && known.isOfTarget(existing) && known.hasSource();
    if (!isForced()
        && (policy.existing() == Existing.IMMUTABLE
            || (policy.movesSources() && !isOurs)
            || transfers.moved().holds(existing.path(), known))) {
      throw conflict(
          "has its source's content, but other headers, metadata or tags, of which it may be the only copy.");
    }
  }

  private boolean isLedgersCopy(IndexRow known) {
    return known.isOfTarget(existing)
        || (known.status() == IndexRow.Status.APPENDING
            && FileIds.isSameFile(target(), known.targetVersion(), existing));
  }

  /** Ends in one call to a callback, unless it throws. */
  public void resolve(Runnable replace, Consumer<StoreException> refuse) throws StoreException {
    StoreException objection = objection();
    IndexRow known = step.known();
    if (objection != null) {
      refuse.accept(objection);
    } else if (known == null || isLedgersCopy(known)) {
      replace.run();
    } else {
      // A new version can also come of new attributes alone.
      Checksum verified = known.checksum();
      Runnable edited = () -> edited(replace, refuse);
      if (verified == null || hasSameSource() || isForced()) {
        edited.run();
        return;
      }
      new Comparison(
              transfers.destination().tasks(),
              Comparison.Rigor.USUAL,
              verdict -> (verdict.isEqual() ? replace : edited).run())
          .withChecksum(
              verified,
              new Comparison.Side(
                  target(),
                  existing,
                  failure -> {
                    if (replacesEdited()) {
                      edited.run();
                    } else {
                      refuse.accept(StoreException.explaining(uri(), failure));
                    }
                  }));
    }
  }

  /** Whether the source still has what the ledger's copy was made of. */
  private boolean hasSameSource() {
    IndexRow known = step.known();
    return known != null
        && !known.isDoubtful()
        && step.source().entry().version().equals(earlierVersion);
  }

  private boolean replacesEdited() {
    return transfers.policy().onConflict() == Transfers.OnConflict.REPLACE_EDITED;
  }

  private boolean isForced() {
    Transfers.Policy policy = transfers.policy();
    return policy.onConflict() == Transfers.OnConflict.REPLACE
        || policy.existing() == Existing.OVERWRITE
        || transfers.backups() != null;
  }

  /** What speaks against it, even if it is still the copy that the ledger knows. */
  private @Nullable StoreException objection() throws StoreException {
    IndexRow known = step.known();
    Item source = step.source();
    if (isForced() || (known != null && known.isOfTarget(existing) && hasSameSource())) {
      return null;
    }
    if (transfers.moved().holds(existing.path(), known)) {
      return conflict("differs, and may be the only copy of a file that was moved there.");
    }
    boolean isEarlierCopy =
        known != null
            && known.hasSource()
            && earlierVersion != null
            && FileIds.isSameFile(source.store(), earlierVersion, source.entry());
    return transfers.policy().movesSources() && !isEarlierCopy
        ? conflict("differs, and is not known to be an earlier copy of this same file.")
        : null;
  }

  /** Something other than this pair's jobs has written the file since one of them verified it. */
  private void edited(Runnable replace, Consumer<StoreException> refuse) {
    Transfers.Policy policy = transfers.policy();
    boolean isDamage = transfers.notes().differs(existing);
    if (!isForced() && !replacesEdited() && !isDamage) {
      refuse.accept(conflict("was changed by something else since Barge verified it."));
      return;
    }
    if (!isForced()) {
      transfers
          .notices()
          .accept(
              uri()
                  + " was changed since Barge verified it, and "
                  + (policy.dryRun() ? "would be" : "is")
                  + " replaced.");
    }
    replace.run();
  }

  private StoreException conflict(String reason) {
    return StoreException.notReplaced(uri(), reason);
  }

  private Store target() {
    return transfers.destination().store();
  }

  private String uri() {
    return target().uri(existing.path());
  }
}
