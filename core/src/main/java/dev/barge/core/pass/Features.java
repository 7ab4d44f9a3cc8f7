package dev.barge.core.pass;

import dev.barge.core.append.Appends;
import dev.barge.core.atomic.AtomicCommitter;
import dev.barge.core.delete.Deletions;
import dev.barge.core.delete.MirrorGuard;
import dev.barge.core.execute.CommitOrder;
import dev.barge.core.execute.Committer;
import dev.barge.core.execute.DirectoryHooks;
import dev.barge.core.execute.HadoopCommitOrder;
import dev.barge.core.execute.IdentityTransform;
import dev.barge.core.execute.Sender;
import dev.barge.core.execute.TreeTransform;
import dev.barge.core.execute.WriteGuard;
import dev.barge.core.incremental.Renames;
import dev.barge.core.incremental.SnapshotScope;
import dev.barge.core.incremental.SnapshotSource;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.DeniedAccess;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Restart;
import dev.barge.core.list.Stores;
import dev.barge.core.merging.Layout;
import dev.barge.core.merging.MergeContext;
import dev.barge.core.merging.MergeDetector;
import dev.barge.core.merging.MergeTransform;
import dev.barge.core.merging.MergeVerification;
import dev.barge.core.names.KeyRange;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.DiffInput;
import dev.barge.core.plan.ScopeSource;
import dev.barge.core.report.Outcome;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.state.FileIndex;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.transfer.Existing;
import dev.barge.core.transform.StandardInput;
import dev.barge.core.write.Destination;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Plugs a job's features into the seams of one pass. No other class that runs a pass names
 * snapshots, {@code --atomic}, merging, codecs, appends or pipes.
 */
final class Features {
  static final CommitOrder COMMIT_ORDER = new HadoopCommitOrder();

  private final PassContext context;
  private @Nullable SnapshotScope snapshots;
  private boolean metMergedFiles;

  Features(PassContext context) {
    this.context = context;
  }

  static void substituteSources(JobSpec job, Stores sources) {
    if (job.pipe() instanceof JobSpec.Pipe.In pipe) {
      sources.substitute(
          job.sources().get(0), new StandardInput(pipe.stream(), pipe.expectedBytes()));
    }
  }

  /** Removes a ledger's uncommitted files, and returns how many there were. */
  static long discardUncommitted(Destination destination, Lister lister, Ledger ledger)
      throws StoreException {
    return AtomicCommitter.discard(destination, lister, ledger);
  }

  boolean needsWholeTree() {
    return !context.job.transforms().isPlain() || context.job.writing().atomic();
  }

  /** Whether the job merges or recompresses, or has met merged files in the target. */
  boolean transformsTree() {
    return metMergedFiles || !context.job.transforms().isPlain();
  }

  /**
   * The names that no other pass may work on meanwhile. Refuses a scope that the job cannot keep
   * to.
   */
  KeyRange rangeToLock() throws StoreException {
    JobSpec job = context.job;
    if (!context.scope.isAll()
        && (needsWholeTree()
            || job.snapshot() != null
            || job.onlyFailed()
            || job.manifest() != null
            || job.pipe() != null)) {
      throw StoreException.invalid(
          "the pass",
          "must be over all names, since its job merges, recompresses or is atomic, or has a snapshot, a manifest, a stream or only failures to try.");
    }
    boolean keepsToItsNames =
        (job.kind() == JobSpec.Kind.COPY || job.kind() == JobSpec.Kind.VERIFY)
            && job.preserve().isEmpty()
            && job.backupDirectory() == null
            && !metMergedFiles;
    return keepsToItsNames ? context.scope.bounds() : KeyRange.ALL;
  }

  ScopeSource scopeSource() throws StoreException {
    JobSpec job = context.job;
    if (job.snapshot() == null) {
      return job.onlyFailed()
          ? new FailedNames(context)
          : new GivenScope(context.scope, COMMIT_ORDER);
    }
    SnapshotSource source = new SnapshotSource(job, context.tasks, context.sourceStores);
    snapshots =
        new SnapshotScope(
            job, context.tasks, source, context.ledger(), context.progress, context::notice);
    return snapshots;
  }

  /** What a verification reads. It holds no ledger, so that a copy can run beside it. */
  List<Location> sourcesToVerify() throws StoreException {
    SnapshotOptions options = context.job.snapshot();
    if (options == null) {
      return context.job.sources();
    }
    SnapshotSource source = new SnapshotSource(context.job, context.tasks, context.sourceStores);
    try (Ledger ledger =
        options.to() != null
            ? null
            : SessionState.open(context, context::notice, context.tasks::abort).ledger) {
      return List.of(source.toVerify(ledger, context::notice));
    }
  }

  Committer committer(Preflight preflight, Placement whole) throws StoreException {
    return context.job.writing().atomic() && !preflight.isMoveDone(whole)
        ? AtomicCommitter.admit(
            context.job, context.tasks, context.targetStores, context.ledger(), whole)
        : Committer.DIRECT;
  }

  /** For all the walks of a pass. {@code guard} is null unless the pass is a mirror's. */
  Sender sender(
      ResolvedJob resolved,
      @Nullable MirrorGuard guard,
      DirectoryHooks directories,
      Consumer<Outcome> outcomes) {
    JobSpec job = context.job;
    FileIndex index = resolved.ledger.index();
    Sender bytes =
        job.writing().append() ? new Appends(index, resolved.notes, context::notice) : Sender.PLAIN;
    if (snapshots == null
        || resolved.committer.phase() != Committer.Phase.DIRECT
        || job.existing() == Existing.OVERWRITE) {
      return bytes;
    }
    // A backup must be able to keep whatever leaves its name.
    Renames.Mirror mirror =
        guard == null || resolved.backups != null || job.filter().goesByUris()
            ? null
            : new Renames.Mirror(
                resolved.whole.sources().get(0),
                resolved.coverage,
                old -> !guard.wasMoved(old) && guard.willPass(),
                directories::beforeChangeIn,
                outcomes);
    return new Renames(
        index.earlierNames(snapshots.changedTrees()),
        resolved.whole.directory(),
        resolved.notes,
        mirror,
        bytes,
        this::transformsTree);
  }

  /** For one walk of a copy. The lister is the walk's. */
  TreeTransform treeTransform(
      ResolvedJob resolved,
      Placement placement,
      Lister lister,
      Restart restart,
      Deletions deletions,
      Consumer<Outcome> outcomes)
      throws StoreException {
    Coverage coverage = resolved.coverage;
    Committer.Phase phase = resolved.committer.phase();
    if (phase == Committer.Phase.STAGING) {
      MergeTransform.refuseIfMergedAbove(
          mergeContext(
              resolved.whole,
              coverage,
              lister,
              restart,
              resolved.notes,
              resolved.ledger,
              outcomes));
    }
    if (transformsTree()) {
      return new MergeTransform(
          mergeContext(
              placement, coverage, lister, restart, resolved.notes, resolved.ledger, outcomes),
          deletions,
          resolved.locks);
    }

    Cursor sources =
        DeniedAccess.among(lister.open(placement.sources()), context.job.preserve(), context.tasks);
    if (phase != Committer.Phase.DIRECT) {
      // Merged files in a tree that is built or published whole are only copies of the source's.
      return new IdentityTransform(
          placement,
          sources,
          lister.open(placement.counterparts()),
          MergeDetector.ofSourcesAlone(context.job.filter()));
    }
    MergeDetector detector =
        detector(
            mergeContext(
                placement, coverage, lister, restart, resolved.notes, resolved.ledger, outcomes));
    return new IdentityTransform(
        placement, sources, detector.counterparts(resolved.deletesSurplus()), detector);
  }

  /** For one walk of a verification against the sources. */
  TreeTransform treeToVerify(
      Placement placement, Coverage coverage, Restart restart, TargetNotes notes)
      throws StoreException {
    Lister lister = context.lister.restartingBy(restart);
    MergeContext merge =
        mergeContext(placement, coverage, lister, restart, notes, Ledger.none(), context::record);
    if (transformsTree()) {
      return new MergeVerification(merge);
    }
    MergeDetector detector = detector(merge);
    return new IdentityTransform(
        placement,
        detector.sources(),
        detector.counterparts(/* deletes= */ false),
        WriteGuard.NONE);
  }

  private MergeDetector detector(MergeContext merge) {
    Restart restart = merge.restart();
    return new MergeDetector(
        merge,
        () -> {
          metMergedFiles = true;
          restart.request(new Restart.Request("The target has merged files", /* routine= */ true));
        });
  }

  private MergeContext mergeContext(
      Placement placement,
      Coverage coverage,
      Lister lister,
      Restart restart,
      TargetNotes notes,
      Ledger ledger,
      Consumer<Outcome> outcomes) {
    return new MergeContext(
        context.job,
        placement,
        coverage,
        context.tasks,
        lister,
        restart,
        context.progress,
        notes,
        new Layout(placement, context.tasks, notes),
        ledger,
        outcomes,
        context::notice);
  }

  /** The same sides, with the transform that the job's sources themselves call for. */
  DiffInput withSourceTransform(DiffInput sides) {
    return context.job.pipe() == null
        ? sides
        : new DiffInput(
            sides.placement(),
            sides.sources(),
            sides.targets(),
            source -> new StandardInput.Drain());
  }
}
