package dev.barge.core.pass;

import dev.barge.core.backup.Backups;
import dev.barge.core.execute.Committer;
import dev.barge.core.job.JobSpec;
import dev.barge.core.lock.Locks;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.RecordedState;
import dev.barge.core.plan.ScopeSource;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.MovedFiles;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.write.Destination;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What one pass of a copy, mirror or move reads, where it writes, and with what. Making it writes
 * nothing, and may refuse the pass.
 */
final class ResolvedJob {
  final PassContext context;
  final ScopeSource scopeSource;
  final Preflight preflight;

  /** An earlier run of this move has left no source, so only its end remains. */
  final boolean isAllMoved;

  /** The job as it was typed, neither narrowed nor redirected. */
  final Placement whole;

  final Ledger ledger;
  final Committer committer;
  final AuxiliaryPaths auxiliary;
  final TargetNotes notes;

  /** The names that the pass looks at. */
  final Selection names;

  /** For the first walk. */
  final Placement placement;

  final Coverage coverage;
  final MovedFiles moved;
  final Destination destination;
  final SkippedSources skipped;
  final Locks locks;
  final @Nullable Backups backups;

  ResolvedJob(PassContext context, ScopeSource scopeSource) throws StoreException {
    JobSpec job = context.job;
    this.context = context;
    this.scopeSource = scopeSource;
    this.preflight = new Preflight(context, scopeSource.sources(job.sources()));
    Placement admitted = preflight.admit();
    this.isAllMoved = admitted == null;
    this.whole =
        admitted != null ? admitted : context.wholeTarget("what is left of an earlier move");
    context.useWorkers(whole);
    this.ledger = context.ledger();
    this.committer = isAllMoved ? Committer.DIRECT : context.features.committer(preflight, whole);
    this.auxiliary = AuxiliaryPaths.admit(context, whole);
    Path state = context.state().directory;
    this.notes = context.openNotes(state, whole.target());
    this.names = isAllMoved ? Selection.ALL : scopeSource.narrow(whole, notes);
    this.placement = committer.redirect(names == Selection.ALL ? whole : preflight.narrowTo(names));
    Coverage covered =
        context
            .coverage(preflight.filter(), placement, state, notes)
            .withUnseen(scopeSource::holdsMore);
    this.coverage = committer.phase() == Committer.Phase.STAGING ? covered.owningTarget() : covered;
    this.moved = new MovedFiles(ledger, notes);
    if (job.kind() == JobSpec.Kind.MIRROR && !scopeSource.sourceHasFiles()) {
      preflight.requireFilesToMirror(whole, coverage, moved);
    }
    this.destination =
        new Destination(
            context.tasks,
            placement.target(),
            context.progress,
            ledger.journal().uploads(),
            ledger.owner(),
            job.kind() == JobSpec.Kind.MOVE);
    this.skipped = new SkippedSources(context, ledger, coverage, placement.directory());
    this.locks =
        new Locks(
            context.tasks,
            context.lister,
            placement.target(),
            ledger,
            job.targetSettings(),
            context.session::tell);
    String backupDirectory = auxiliary.backupDirectory();
    this.backups =
        backupDirectory == null
            ? null
            : new Backups(
                destination,
                backupDirectory,
                backupDirectory.startsWith(placement.directory()),
                ledger);
  }

  /** The placement for a further walk, with the target as it is now. */
  Placement placeAgain() throws StoreException {
    return committer.redirect(preflight.place());
  }

  /**
   * What a walk must know of earlier jobs. Where it meets every name that exists, it prunes the
   * index.
   */
  RecordedState recorded() {
    boolean meetsAll =
        context.job.filter().rules().isEmpty()
            && !preflight.lacksSources()
            && (names == Selection.ALL || context.scope.isRange());
    return new RecordedState(
        ledger.index().open(context.scope.bounds(), meetsAll ? names : null), notes, moved);
  }

  /** Whether files go to a hidden directory, for now. */
  boolean isStaging() {
    return committer.phase() == Committer.Phase.STAGING;
  }

  boolean movesSources() {
    return context.job.kind() == JobSpec.Kind.MOVE && !isStaging();
  }

  /** Whether what only the target has is deleted. */
  boolean deletesSurplus() {
    return isStaging()
        || (committer.phase() == Committer.Phase.DIRECT
            && context.job.kind() == JobSpec.Kind.MIRROR);
  }

  /** Tells the listener that the pass starts, unless it has been told. */
  void announce(Placement current) throws StoreException {
    SessionState state = context.state();
    context.start(current.description(), state.directory, state.name);
  }
}
