package dev.barge.core.pass;

import dev.barge.core.Job;
import dev.barge.core.atomic.AtomicCommitter;
import dev.barge.core.delete.FailedDirectories;
import dev.barge.core.incremental.Renames;
import dev.barge.core.incremental.SnapshotScope;
import dev.barge.core.match.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.report.Summary;
import dev.barge.core.state.Ledger;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reports the outcomes of a copying job, and keeps on record what a later run must know of how far
 * it came. Workers call {@link #record} and {@link #recordDeletion}.
 */
final class OutcomeRecorder {
  private final CopySetup setup;
  private final PassContext context;
  private final Job job;
  private final Course course;
  private final Ledger ledger;
  private final @Nullable SnapshotScope snapshots;
  private final @Nullable AtomicCommitter staging;
  private final FailedDirectories failed = new FailedDirectories();
  private @Nullable MovedSources moved;
  private boolean accepted;
  private volatile boolean treeWhole;
  private boolean wroteWholeTree;
  private volatile boolean lostTouch;

  OutcomeRecorder(CopySetup setup) {
    this.setup = setup;
    this.context = setup.context();
    this.job = context.job;
    this.course = setup.course();
    this.ledger = setup.ledger();
    this.snapshots = course.snapshots();
    this.staging = course.staging();
  }

  /** Records what a later run needs if this one is killed. */
  void begin(List<Ledger.Area> areas) throws StoreException {
    Store target = setup.placement().target();
    ledger.set(Ledger.Fact.TARGET_URI, "", target.uri(setup.placement().directory()));
    ledger.set(Ledger.Fact.TARGET_IDENTITY, "", target.identity());
    ledger.begin(areas);
    for (String path : setup.sideFiles().pathsIn(target)) {
      setup.notes().addOwn(path);
    }
  }

  /** From here on, a failure is no refusal. */
  void accept(Placement placement, boolean reshapes) {
    accepted = true;
    if (snapshots != null) {
      snapshots.begin(reshapes);
    } else {
      SnapshotScope.forget(ledger);
    }
    if (course.movesSources()) {
      moved = new MovedSources(ledger, course.preflight().sources(), placement);
    }
    if (!job.onlyFailed()) {
      ledger.set(Ledger.Fact.UNFINISHED, Preflight.filterName(job.filter()), "");
    }
  }

  boolean isAccepted() {
    return accepted;
  }

  /** The pass so far does not count. No step may be running. */
  void startOver() {
    failed.clear();
    ledger.begin(List.of());
    context.progress.restart(!job.dryRun() && job.existing() != Existing.OVERWRITE);
  }

  /** This run has made a hidden tree whole, and so has reported every file once. */
  void treeIsWhole() {
    Summary summary = context.progress.summary();
    wroteWholeTree = summary.skipped() + summary.updated() + summary.bytesResumed() == 0;
    treeWhole = true;
  }

  /** Whether none of that tree is an earlier run's work. */
  boolean wroteWholeTree() {
    return wroteWholeTree;
  }

  boolean isTreeWhole() {
    return treeWhole;
  }

  /** Whether a file failed since a store stopped answering, or a login expired. */
  boolean hasLostTouch() {
    return lostTouch;
  }

  FailedDirectories failed() {
    return failed;
  }

  void record(Outcome outcome) {
    if (treeWhole && outcome.action() == Action.SKIPPED) {
      context.progress.record(outcome);
    } else if (!context.record(staging == null ? outcome : staging.asPublished(outcome))) {
      return;
    }
    if (snapshots != null) {
      snapshots.saw(outcome);
    }
    StoreException error = outcome.error();
    if (error != null) {
      failed.add(outcome.name());
      ledger.failed(outcome.name());
      if (error.isOutage() || error.isExpiry()) {
        lostTouch = true;
      }
    } else if (outcome.action() == Action.DELETED && outcome.source().isEmpty()) {
      ledger.files().forget(outcome.name());
    } else if (moved != null && outcome.verification() != Verification.NONE) {
      moved.copied(outcome.source());
    }
  }

  /** What leaves a hidden tree was never in the target, and what was renamed is already counted. */
  void recordDeletion(Outcome outcome, @Nullable Renames renames) {
    if (outcome.error() != null
        || !(course.isHidden() || (renames != null && renames.hasReported(outcome)))) {
      record(outcome);
    } else if (outcome.action() == Action.DELETED) {
      context.progress.goneFromTarget();
      ledger.files().forget(outcome.name());
    }
  }

  /** Every copy has ended, and a move is about to remove the directories that it emptied. */
  void beforeDeleting() {
    if (moved != null) {
      moved.allTried(failed);
    }
  }

  /** Every one of these names has been copied or deleted, or is on record as failed. */
  void allTried(Selection goneOver) {
    ledger.forgetFailures(goneOver::selects);
    if (course.isHidden() || job.onlyFailed()) {
      return;
    }
    // Nothing is deleted from a sealed tree, so it may hold more than the snapshot.
    if (snapshots != null && (staging == null || !staging.isSealed())) {
      snapshots.allTried();
    }
    course.whole().directoryCopies().forEach(setup.notes()::forgetAmissBelow);
    if (job.filter().rules().isEmpty()) {
      ledger.forgetAll(Ledger.Fact.UNFINISHED);
    } else {
      ledger.forget(Ledger.Fact.UNFINISHED, Preflight.filterName(job.filter()));
    }
  }

  void endedWell() {
    MovedSources.forget(ledger);
    AtomicCommitter.forget(ledger);
  }
}
