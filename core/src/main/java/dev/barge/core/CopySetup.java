package dev.barge.core;

import dev.barge.core.lock.Locks;
import dev.barge.core.plan.Placement;
import dev.barge.core.plan.Scope;
import dev.barge.core.snapshot.SnapshotRun;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.MovedFiles;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.transfer.Backups;
import dev.barge.core.transfer.Destination;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of one admitted copy, mirror or move work with.
 *
 * @param placement for the first pass
 */
record CopySetup(
    JobContext context,
    PairState state,
    Course course,
    SideFiles sideFiles,
    Placement placement,
    Ledger ledger,
    TargetNotes notes,
    Destination destination,
    Scope scope,
    Omissions omissions,
    Locks locks,
    @Nullable Backups backups) {

  /** May still refuse the job. */
  static CopySetup of(
      JobContext context, PairState state, Course course, SideFiles sideFiles, TargetNotes notes)
      throws StoreException {
    Ledger ledger = state.ledger();
    Placement placement = course.placeFirst(notes);
    Scope scope = course.scope(placement, state.directory(), notes);
    SnapshotRun snapshots = course.snapshots();
    if (snapshots == null || !snapshots.sourceHasFiles()) {
      course.admission().requireFilesToMirror(scope, new MovedFiles(ledger, notes));
    }
    Destination destination =
        new Destination(
            context.workplace,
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
        scope,
        new Omissions(context, ledger, scope, placement.directory()),
        new Locks(
            context.workplace,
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
