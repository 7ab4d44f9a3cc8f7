package dev.barge.core.pass;

import dev.barge.core.attributes.Preservation;
import dev.barge.core.delete.Deleter;
import dev.barge.core.delete.Deletions;
import dev.barge.core.delete.ListingLagCheck;
import dev.barge.core.delete.MirrorDeletions;
import dev.barge.core.delete.MirrorGuard;
import dev.barge.core.delete.MoveDeletions;
import dev.barge.core.delete.RenameCheck;
import dev.barge.core.escape.EscapedStore;
import dev.barge.core.escape.Escapes;
import dev.barge.core.execute.Committer;
import dev.barge.core.execute.CopyExecutor;
import dev.barge.core.execute.DirectoryHooks;
import dev.barge.core.execute.DryRunWriter;
import dev.barge.core.execute.Sender;
import dev.barge.core.execute.StepRunner;
import dev.barge.core.execute.StoreWriter;
import dev.barge.core.execute.TargetWriter;
import dev.barge.core.execute.TreeTransform;
import dev.barge.core.execute.WriteGuard;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Restart;
import dev.barge.core.list.Tree;
import dev.barge.core.lock.Locks;
import dev.barge.core.lock.Role;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.CopyPolicy;
import dev.barge.core.plan.CopyRules;
import dev.barge.core.plan.Diff;
import dev.barge.core.plan.DiffInput;
import dev.barge.core.plan.MirrorPolicy;
import dev.barge.core.plan.MovePolicy;
import dev.barge.core.plan.Policy;
import dev.barge.core.plan.StepExecutor;
import dev.barge.core.report.Outcome;
import dev.barge.core.state.Ledger;
import dev.barge.core.write.Destination;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Puts together each walk of a pass that writes: its listings, its policy and its executor. */
final class WalkRunner implements AutoCloseable {
  private final ResolvedJob resolved;
  private final PassContext context;
  private final JobSpec job;
  private final OutcomeRecorder recorder;
  private final @Nullable Preservation preservation;
  private final DirectoryHooks directories;
  private final Cleanup cleanup;
  private final @Nullable MirrorGuard mirrorGuard;
  private final Sender sender;

  /** The last walk's. Its deletions may still need it. */
  private @Nullable TreeTransform transform;

  WalkRunner(
      ResolvedJob resolved,
      OutcomeRecorder recorder,
      @Nullable Preservation preservation,
      DirectoryHooks directories,
      Cleanup cleanup) {
    this.resolved = resolved;
    this.context = resolved.context;
    this.job = context.job;
    this.recorder = recorder;
    this.preservation = preservation;
    this.directories = directories;
    this.cleanup = cleanup;
    this.mirrorGuard =
        resolved.deletesSurplus() && !resolved.isStaging()
            ? new MirrorGuard(
                job,
                resolved.placement,
                resolved.coverage,
                context.lister,
                resolved.moved,
                resolved.names != Selection.ALL,
                context.scope.isAll() ? new MirrorGuard.Loss() : context.session.recentLoss)
            : null;
    this.sender = context.features.sender(resolved, mirrorGuard, directories, this::record);
  }

  /** Walks until a walk counts, and waits for its copies. Returns what is then left to delete. */
  Deletions copy(Placement first) throws StoreException {
    for (Placement placement = first; ; placement = resolved.placeAgain()) {
      Restart restart = new Restart();
      Deletions deletions = deletions(placement);
      try {
        walk(placement, deletions, restart);
        context.tasks.await();
      } catch (StoreException e) {
        deletions.close();
        throw e;
      }
      if (!restart.isRequested()) {
        Objects.requireNonNull(transform).walked();
        return deletions;
      }
      deletions.close();
      close();
      recorder.startOver();
      context.session.ranges.take(context.tasks, context.features.rangeToLock());
    }
  }

  private void walk(Placement placement, Deletions deletions, Restart restart)
      throws StoreException {
    close();
    directories.startWalk();
    Lister lister =
        context.lister.restartingBy(restart).telling(placement.sources(), deletions::listed);
    TreeTransform tree =
        context.features.treeTransform(
            resolved, placement, lister, restart, deletions, this::record);
    transform = tree;
    tree.prepare();
    if (restart.isRequested()) {
      return;
    }
    CopyRules rules = rules(placement);
    StepRunner runner = runner(rules, deletions, tree.guard());
    open(placement);
    tree.takeTarget(runner);
    lock(placement);
    recorder.accept(placement);
    Policy policy =
        resolved.movesSources()
            ? new MovePolicy(rules)
            : resolved.deletesSurplus() ? new MirrorPolicy(rules) : new CopyPolicy(rules);
    StepExecutor executor =
        new CopyExecutor(
            runner,
            Features.COMMIT_ORDER,
            resolved.coverage.unseen(),
            resolved.skipped::passedOver);
    DiffInput sides = context.features.withSourceTransform(tree.apply());
    new Diff(sides, resolved.coverage, resolved.recorded(), policy, executor, restart)
        .run(context.progress);
  }

  private CopyRules rules(Placement placement) {
    // All in a staged tree is this job's own.
    CopyRules.OnConflict onConflict =
        job.writing().replaceConflicts() || resolved.isStaging()
            ? CopyRules.OnConflict.REPLACE
            : job.kind() == JobSpec.Kind.MIRROR
                ? CopyRules.OnConflict.REPLACE_EDITED
                : CopyRules.OnConflict.FAIL;
    boolean trustsChecksums =
        job.deleting().trustChecksums() || recorder.wroteWholeTree() || job.dryRun();
    return new CopyRules(
        placement.target(),
        placement.directory(),
        job.existing(),
        onConflict,
        resolved.movesSources(),
        resolved.movesSources() && !trustsChecksums,
        resolved.backups != null,
        resolved.committer.phase() == Committer.Phase.COMMITTED,
        resolved.placement.isTargetUnseen(),
        job.filter().marksDirectories(),
        job.writing().contentType(),
        preservation);
  }

  private StepRunner runner(CopyRules rules, Deletions deletions, WriteGuard guard) {
    Destination destination = resolved.destination;
    TargetWriter writer =
        job.dryRun()
            ? new DryRunWriter(destination.store(), context.progress)
            : new StoreWriter(destination, sender, resolved.backups, resolved.notes, directories);
    return new StepRunner(
        destination,
        rules,
        resolved.moved,
        writer,
        directories,
        deletions,
        guard,
        this::record,
        context::notice,
        new AtomicBoolean());
  }

  /** The last checks before anything is written. */
  private void open(Placement placement) throws StoreException {
    if (!recorder.isAccepted() && job.kind() != JobSpec.Kind.COPY) {
      cleanup.probeForOverlap(placement);
    }
    resolved.committer.begin(resolved.destination, context.lister);
    resolved.announce(placement);
  }

  /**
   * Keeps a job that deletes apart from those that rely on the same files. Nobody sees a staged
   * tree.
   */
  private void lock(Placement placement) throws StoreException {
    if (job.kind() == JobSpec.Kind.COPY || job.dryRun() || resolved.isStaging()) {
      return;
    }
    Locks locks = resolved.locks;
    String directory = placement.directory();
    if (!resolved.movesSources()) {
      locks.beforeDeleting(
          () -> {
            directories.beforeChangeIn(directory);
            locks.take(Role.MIRROR, directory, List.of(), Map.of());
          });
      return;
    }
    Map<Store, List<String>> deletedFrom = new HashMap<>();
    for (Tree source : placement.sources()) {
      deletedFrom
          .computeIfAbsent(source.store(), store -> new ArrayList<>())
          .add(source.root().path());
    }
    List<String> names = placement.sources().stream().map(Tree::name).toList();
    // Another job may know an escaped name by its other spelling.
    Escapes escapes = EscapedStore.escapesOf(placement.target());
    boolean whole =
        context.features.transformsTree()
            || names.stream()
                .anyMatch(name -> name.isEmpty() || !escapes.stored(name).equals(name));
    directories.beforeChangeIn(directory);
    locks.take(Role.MOVE, directory, whole ? List.of() : names, deletedFrom);
  }

  private void record(Outcome outcome) {
    if (mirrorGuard != null) {
      mirrorGuard.saw(outcome);
    }
    recorder.record(outcome);
  }

  private Deletions deletions(Placement placement) {
    boolean moving = resolved.movesSources();
    if (!moving && !resolved.deletesSurplus()) {
      return Deletions.NONE;
    }
    Deleter deleter =
        new Deleter(
            context.tasks,
            context.progress,
            resolved.locks,
            outcome -> recorder.recordDeletion(outcome, sender),
            new Deleter.Options(
                moving,
                job.dryRun(),
                job.deleting().useTrash() && !resolved.isStaging(),
                moving ? null : resolved.backups,
                moving ? directory -> {} : directories::beforeChangeIn));
    return moving
        ? new MoveDeletions(placement.target(), deleter, resolved.moved)
        : new MirrorDeletions(
            placement,
            deleter,
            mirrorGuard,
            renameCheck(placement),
            new ListingLagCheck(
                context.features.transformsTree() ? List.of() : placement.sources(),
                context::notice),
            resolved.ledger.failures()::add,
            context::notice);
  }

  /** Null if no rename in the source can cost a copy. */
  private @Nullable RenameCheck renameCheck(Placement placement) {
    Ledger ledger = resolved.ledger;
    return mirrorGuard == null || job.dryRun() || resolved.scopeSource.isFrozen()
        ? null
        : new RenameCheck(
            placement.sources(),
            resolved.coverage,
            context.tasks,
            context.lister,
            ledger,
            Features.COMMIT_ORDER);
  }

  @Override
  public void close() {
    if (transform != null) {
      transform.close();
      transform = null;
    }
  }
}
