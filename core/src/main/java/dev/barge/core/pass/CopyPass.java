package dev.barge.core.pass;

import dev.barge.core.Job;
import dev.barge.core.Result;
import dev.barge.core.atomic.AtomicCommitter;
import dev.barge.core.delete.Deletions;
import dev.barge.core.incremental.SnapshotScope;
import dev.barge.core.incremental.SnapshotSource;
import dev.barge.core.match.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a copy, a mirror or a move: admits it, goes over the listings, deletes, tidies up and writes
 * the manifest.
 */
public final class CopyPass implements AutoCloseable {
  private final CopySetup setup;
  private final PassContext context;
  private final Job job;
  private final Course course;
  private final OutcomeRecorder books;
  private final Preserver preserver;
  private final Cleanup tidying;
  private final Walks passes;

  private CopyPass(CopySetup setup) throws StoreException {
    this.setup = setup;
    this.context = setup.context();
    this.job = context.job;
    this.course = setup.course();
    this.books = new OutcomeRecorder(setup);
    this.preserver = new Preserver(setup, books::record);
    this.tidying = new Cleanup(setup, books, preserver);
    this.passes = new Walks(setup, books, preserver, tidying);
  }

  public static Result run(PassContext context) throws StoreException {
    try (PairState state = new PairState(context);
        SnapshotScope snapshots = snapshots(context, state)) {
      Course course = Course.admit(context, state, snapshots);
      SideFiles sideFiles = SideFiles.admit(context, course.whole());
      try (TargetNotes notes =
              TargetNotes.open(
                  state.directory(),
                  course.whole().target(),
                  context.job.dryRun(),
                  context::notice);
          CopyPass copy = new CopyPass(CopySetup.of(context, state, course, sideFiles, notes))) {
        return copy.run();
      }
    }
  }

  private Result run() throws StoreException {
    books.begin(tidying.areas());
    if (job.kind() == Job.Kind.MOVE) {
      setup.omissions().tellWhatMoveLoses(course.whole());
    }
    if (course.isAllMoved()) {
      setup.announce(setup.placement());
    }
    try (Deletions deletions = course.isAllMoved() ? Deletions.NONE : copyAndPublish()) {
      return finish(deletions);
    } catch (StoreException e) {
      if (!books.isAccepted()) {
        throw context.causeOf(e);
      }
      return books.isTreeWhole() && course.isHidden() ? context.end(e) : context.endEarly(e);
    } finally {
      context.tasks.scheduler().awaitIdle();
      setup.locks().close();
      AtomicCommitter hidden = course.unpublished();
      if (books.isAccepted() && hidden != null) {
        context.notice(hidden.whereItWaits());
      }
      tidying.end();
    }
  }

  private static @Nullable SnapshotScope snapshots(PassContext context, PairState state)
      throws StoreException {
    Job job = context.job;
    if (job.snapshot() == null) {
      return null;
    }
    SnapshotSource source = new SnapshotSource(job, context.tasks, context.sourceStores);
    return new SnapshotScope(job, context.tasks, source, state.ledger(), context::notice);
  }

  /**
   * Returns what is left to delete. A hidden tree is first made whole and published, and only then
   * are sources moved.
   */
  private Deletions copyAndPublish() throws StoreException {
    Placement placement = setup.placement();
    AtomicCommitter hidden = course.unpublished();
    if (hidden == null) {
      return passes.copy(placement);
    }
    try (Deletions stale = passes.copy(placement)) {
      tidying.removeLeftovers(placement, setup.coverage().inTarget(placement));
      deleteAndFinishDirectories(stale);
    }
    if (context.progress.summary().problems() > 0) {
      return Deletions.NONE;
    }
    books.treeIsWhole();
    hidden.publish(setup.destination(), context.lister, !tidying.isTidy());
    if (!course.movesSources()) {
      return Deletions.NONE;
    }
    context.progress.restart(true);
    return passes.copy(course.placeAgain());
  }

  private Result finish(Deletions deletions) {
    Selection goneOver = setup.coverage().inTarget(course.whole());
    try {
      // First, since a work file would keep its directory from being removed.
      tidying.removeLeftovers(course.whole(), goneOver);
      books.beforeDeleting();
      deleteAndFinishDirectories(deletions);
      context.dismissCluster();
      books.allTried(goneOver);
      AtomicCommitter staging = course.staging();
      if (staging != null && job.kind() == Job.Kind.MIRROR) {
        staging.requireNoSurplus(context.progress.summary().onlyInTarget());
      }
      Manifests.Spot manifest = setup.sideFiles().manifest();
      if (context.progress.summary().problems() > 0) {
        if (manifest != null) {
          context.notice("No manifest was written, since the tree is not finished.");
        }
        return context.end(null);
      }
      if (manifest != null && !job.dryRun()) {
        new ClosingManifest(setup).write(manifest, !passes.reshapes());
      }
      books.endedWell();
      return context.end(null);
    } catch (StoreException e) {
      return context.end(e);
    }
  }

  /** Deleting and unlocking change the times of the target's directories, so they come first. */
  private void deleteAndFinishDirectories(Deletions deletions) throws StoreException {
    try {
      deletions.finish(books.failed(), passes.sink(deletions));
    } finally {
      context.awaitIdle();
      setup.locks().close();
      preserver.finishDirectories();
    }
    deletions.removeSourceDirectories(books.failed());
  }

  @Override
  public void close() {
    passes.close();
    preserver.close();
  }
}
