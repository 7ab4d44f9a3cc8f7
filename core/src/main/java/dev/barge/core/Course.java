package dev.barge.core;

import dev.barge.core.list.Selection;
import dev.barge.core.plan.Placement;
import dev.barge.core.plan.Scope;
import dev.barge.core.publish.Staging;
import dev.barge.core.snapshot.SnapshotRun;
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
    JobContext context,
    Admission admission,
    Placement whole,
    boolean isAllMoved,
    @Nullable SnapshotRun snapshots,
    @Nullable Staging staging) {

  static Course admit(JobContext context, PairState state, @Nullable SnapshotRun snapshots)
      throws StoreException {
    Job job = context.job;
    Admission admission =
        new Admission(
            context, state, snapshots == null ? job.sources() : List.of(snapshots.take()));
    Placement admitted = admission.admit();
    Placement whole =
        admitted != null ? admitted : context.wholeTarget("what is left of an earlier move");
    context.engageCluster(whole);
    Ledger ledger = state.ledger();
    Staging staging =
        admitted != null && job.writing().atomic() && !admission.isMoveDone(whole)
            ? Staging.admit(job, context.workplace, context.targetStores, ledger, whole)
            : null;
    return new Course(context, admission, whole, admitted == null, snapshots, staging);
  }

  /** The placement for the first pass. Call it once, before {@link #isNarrowed}. */
  Placement placeFirst(TargetNotes notes) throws StoreException {
    Selection changed = snapshots == null ? Selection.ALL : snapshots.narrow(whole, notes);
    if (changed == Selection.ALL) {
      return hidden(whole);
    }
    context.progress.targetDirectoryUnlisted();
    return hidden(admission.narrowTo(changed));
  }

  /** The placement for a further pass, with the target as it is now. */
  Placement placeAgain() throws StoreException {
    return hidden(admission.place());
  }

  private Placement hidden(Placement placement) throws StoreException {
    Staging hidden = unpublished();
    return hidden == null ? placement : hidden.hide(placement);
  }

  Scope scope(Placement placement, @Nullable Path state, TargetNotes notes) throws StoreException {
    Scope scope = context.scope(admission.filter(), placement, state, notes);
    if (snapshots != null && isNarrowed()) {
      return scope.withUnseen(snapshots::holdsMore);
    }
    return isHidden() ? scope.owningTarget() : scope;
  }

  boolean isNarrowed() {
    return snapshots != null && snapshots.isNarrowed();
  }

  /** Whether a pass meets every name that the ledger can have. */
  boolean listsEverything() {
    return context.job.filter().rules().isEmpty()
        && !context.job.onlyFailed()
        && !admission.lacksSources()
        && !isNarrowed();
  }

  /** The tree that files go to, for as long as it is hidden. */
  @Nullable Staging unpublished() {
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
