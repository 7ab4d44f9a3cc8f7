package dev.barge.core;

import dev.barge.core.delete.Deletions;
import dev.barge.core.list.Selection;
import dev.barge.core.plan.Placement;
import dev.barge.core.publish.Staging;
import dev.barge.core.snapshot.SnapshotRun;
import dev.barge.core.snapshot.SnapshotSource;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a copy, a mirror or a move: admits it, goes over the listings, deletes, tidies up and writes
 * the manifest.
 */
final class CopyRun implements AutoCloseable {
  private final CopySetup setup;
  private final JobContext context;
  private final Job job;
  private final Course course;
  private final Bookkeeper books;
  private final Preserver preserver;
  private final Tidying tidying;
  private final Passes passes;

  private CopyRun(CopySetup setup) throws StoreException {
    this.setup = setup;
    this.context = setup.context();
    this.job = context.job;
    this.course = setup.course();
    this.books = new Bookkeeper(setup);
    this.preserver = new Preserver(setup, books::record);
    this.tidying = new Tidying(setup, books, preserver);
    this.passes = new Passes(setup, books, preserver, tidying);
  }

  static Result run(JobContext context) throws StoreException {
    try (PairState state = new PairState(context);
        SnapshotRun snapshots = snapshots(context, state)) {
      Course course = Course.admit(context, state, snapshots);
      SideFiles sideFiles = SideFiles.admit(context, course.whole());
      try (TargetNotes notes =
              TargetNotes.open(
                  state.directory(),
                  course.whole().target(),
                  context.job.dryRun(),
                  context::notice);
          CopyRun copy = new CopyRun(CopySetup.of(context, state, course, sideFiles, notes))) {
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
      context.workplace.scheduler().awaitIdle();
      setup.locks().close();
      Staging hidden = course.unpublished();
      if (books.isAccepted() && hidden != null) {
        context.notice(hidden.whereItWaits());
      }
      tidying.end();
    }
  }

  private static @Nullable SnapshotRun snapshots(JobContext context, PairState state)
      throws StoreException {
    Job job = context.job;
    if (job.snapshot() == null) {
      return null;
    }
    SnapshotSource source = new SnapshotSource(job, context.workplace, context.sourceStores);
    return new SnapshotRun(job, context.workplace, source, state.ledger(), context::notice);
  }

  /**
   * Returns what is left to delete. A hidden tree is first made whole and published, and only then
   * are sources moved.
   */
  private Deletions copyAndPublish() throws StoreException {
    Placement placement = setup.placement();
    Staging hidden = course.unpublished();
    if (hidden == null) {
      return passes.copy(placement);
    }
    try (Deletions stale = passes.copy(placement)) {
      tidying.removeLeftovers(placement, setup.scope().inTarget(placement));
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
    Selection goneOver = setup.scope().inTarget(course.whole());
    try {
      // First, since a work file would keep its directory from being removed.
      tidying.removeLeftovers(course.whole(), goneOver);
      books.beforeDeleting();
      deleteAndFinishDirectories(deletions);
      context.dismissCluster();
      books.allTried(goneOver);
      Staging staging = course.staging();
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
      deletions.finish(books.troubles(), passes.sink(deletions));
    } finally {
      context.awaitIdle();
      setup.locks().close();
      preserver.finishDirectories();
    }
    deletions.removeSourceDirectories(books.troubles());
  }

  @Override
  public void close() {
    passes.close();
    preserver.close();
  }
}
