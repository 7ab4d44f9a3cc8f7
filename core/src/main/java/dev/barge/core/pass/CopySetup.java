package dev.barge.core.pass;

import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.backup.Backups;
import dev.barge.core.incremental.SnapshotScope;
import dev.barge.core.lock.Locks;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.MovedFiles;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.write.Destination;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of one admitted copy, mirror or move work with.
 *
 * @param placement for the first pass
 */
record CopySetup(
    PassContext context,
    PairState state,
    Course course,
    SideFiles sideFiles,
    Placement placement,
    Ledger ledger,
    TargetNotes notes,
    Destination destination,
    Coverage coverage,
    SkippedSources omissions,
    Locks locks,
    @Nullable Backups backups) {

  /** May still refuse the job. */
  static CopySetup of(
      PassContext context, PairState state, Course course, SideFiles sideFiles, TargetNotes notes)
      throws StoreException {
    Ledger ledger = state.ledger();
    Placement placement = course.placeFirst(notes);
    Coverage coverage = course.coverage(placement, state.directory(), notes);
    SnapshotScope snapshots = course.snapshots();
    if (snapshots == null || !snapshots.sourceHasFiles()) {
      course.preflight().requireFilesToMirror(coverage, new MovedFiles(ledger, notes));
    }
    Destination destination =
        new Destination(
            context.tasks,
            placement.target(),
            context.progress,
            ledger.uploads(),
            ledger.owner(),
            context.job.kind() == Job.Kind.MOVE);
    String backupDirectory = sideFiles.backupDirectory();
    return new CopySetup(
        context,
        state,
        course,
        sideFiles,
        placement,
        ledger,
        notes,
        destination,
        coverage,
        new SkippedSources(context, ledger, coverage, placement.directory()),
        new Locks(
            context.tasks,
            context.lister,
            placement.target(),
            ledger,
            context.job.targetSettings(),
            context.listener::notice,
            context::giveUp),
        backupDirectory == null
            ? null
            : new Backups(
                destination,
                backupDirectory,
                backupDirectory.startsWith(placement.directory()),
                ledger));
  }

  MovedFiles moved() {
    return new MovedFiles(ledger, notes);
  }

  /** Tells the listener that the job starts, unless it has been told. */
  void announce(Placement current) throws StoreException {
    context.start(new Listener.Start(current.description(), state.directory(), state.name()));
  }
}
