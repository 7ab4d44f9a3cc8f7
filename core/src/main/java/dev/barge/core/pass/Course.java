package dev.barge.core.pass;

import dev.barge.core.Job;
import dev.barge.core.atomic.AtomicCommitter;
import dev.barge.core.incremental.SnapshotScope;
import dev.barge.core.match.Selection;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an admitted job reads and where it writes. A snapshot may narrow the one, and {@code
 * --atomic} hides the other until it is published.
 *
 * @param whole the job as it was typed, neither narrowed by a snapshot nor hidden
 * @param isAllMoved an earlier run of this move has left no source, so only its end remains
 */
record Course(
    PassContext context,
    Preflight preflight,
    Placement whole,
    boolean isAllMoved,
    @Nullable SnapshotScope snapshots,
    @Nullable AtomicCommitter staging) {

  static Course admit(PassContext context, PairState state, @Nullable SnapshotScope snapshots)
      throws StoreException {
    Job job = context.job;
    Preflight preflight =
        new Preflight(
            context, state, snapshots == null ? job.sources() : List.of(snapshots.take()));
    Placement admitted = preflight.admit();
    Placement whole =
        admitted != null ? admitted : context.wholeTarget("what is left of an earlier move");
    context.engageCluster(whole);
    Ledger ledger = state.ledger();
    AtomicCommitter staging =
        admitted != null && job.writing().atomic() && !preflight.isMoveDone(whole)
            ? AtomicCommitter.admit(job, context.tasks, context.targetStores, ledger, whole)
            : null;
    return new Course(context, preflight, whole, admitted == null, snapshots, staging);
  }

  /** The placement for the first pass. Call it once, before {@link #isNarrowed}. */
  Placement placeFirst(TargetNotes notes) throws StoreException {
    Selection changed = snapshots == null ? Selection.ALL : snapshots.narrow(whole, notes);
    if (changed == Selection.ALL) {
      return hidden(whole);
    }
    context.progress.targetDirectoryUnlisted();
    return hidden(preflight.narrowTo(changed));
  }

  /** The placement for a further pass, with the target as it is now. */
  Placement placeAgain() throws StoreException {
    return hidden(preflight.place());
  }

  private Placement hidden(Placement placement) throws StoreException {
    AtomicCommitter hidden = unpublished();
    return hidden == null ? placement : hidden.hide(placement);
  }

  Coverage coverage(Placement placement, @Nullable Path state, TargetNotes notes)
      throws StoreException {
    Coverage coverage = context.coverage(preflight.filter(), placement, state, notes);
    if (snapshots != null && isNarrowed()) {
      return coverage.withUnseen(snapshots::holdsMore);
    }
    return isHidden() ? coverage.owningTarget() : coverage;
  }

  boolean isNarrowed() {
    return snapshots != null && snapshots.isNarrowed();
  }

  /** Whether a pass meets every name that the ledger can have. */
  boolean listsEverything() {
    return context.job.filter().rules().isEmpty()
        && !context.job.onlyFailed()
        && !preflight.lacksSources()
        && !isNarrowed();
  }

  /** The tree that files go to, for as long as it is hidden. */
  @Nullable AtomicCommitter unpublished() {
    return staging != null && !staging.isPublished() ? staging : null;
  }

  boolean isHidden() {
    return unpublished() != null;
  }

  /** Whether the target is a tree that {@code --atomic} has published, and that must not change. */
  boolean isPublished() {
    return staging != null && staging.isPublished();
  }

  boolean movesSources() {
    return context.job.kind() == Job.Kind.MOVE && !isHidden();
  }

  /** Whether what only the target has is deleted. A hidden tree is a mirror of its sources. */
  boolean deletesSurplus() {
    return staging != null ? isHidden() : context.job.kind() == Job.Kind.MIRROR;
  }
}
