package dev.barge.core.pass;

import dev.barge.core.Job;
import dev.barge.core.append.Appends;
import dev.barge.core.atomic.AtomicCommitter;
import dev.barge.core.delete.Deleter;
import dev.barge.core.delete.Deletions;
import dev.barge.core.delete.LateSources;
import dev.barge.core.delete.MirrorDeletions;
import dev.barge.core.delete.MirrorGuard;
import dev.barge.core.delete.MoveDeletions;
import dev.barge.core.delete.RenameCheck;
import dev.barge.core.escape.EscapedStore;
import dev.barge.core.escape.Escapes;
import dev.barge.core.execute.Directory;
import dev.barge.core.execute.Shaping;
import dev.barge.core.execute.Shortcuts;
import dev.barge.core.execute.Transfers;
import dev.barge.core.incremental.Renames;
import dev.barge.core.incremental.SnapshotScope;
import dev.barge.core.list.DeniedAccess;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Tree;
import dev.barge.core.lock.Role;
import dev.barge.core.merging.Layout;
import dev.barge.core.merging.MergeContext;
import dev.barge.core.merging.MergeDetector;
import dev.barge.core.merging.MergeTransform;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.Planner;
import dev.barge.core.report.Outcome;
import dev.barge.core.state.FileIndex;
import dev.barge.core.state.Ledger;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Goes over the listings of a copying job, and again if a pass turns out not to count. */
final class Walks implements AutoCloseable {
  private final CopySetup setup;
  private final PassContext context;
  private final Job job;
  private final Course course;
  private final Ledger ledger;
  private final OutcomeRecorder books;
  private final Preserver preserver;
  private final Cleanup tidying;
  private final @Nullable MirrorGuard mirrorGuard;
  private final @Nullable Renames renames;
  private final @Nullable Appends appends;
  private @Nullable MergeTransform reshaping;
  private Shaping plain = (source, existing) -> {};
  private boolean reshapes;

  Walks(CopySetup setup, OutcomeRecorder books, Preserver preserver, Cleanup tidying) {
    this.setup = setup;
    this.context = setup.context();
    this.job = context.job;
    this.course = setup.course();
    this.ledger = setup.ledger();
    this.books = books;
    this.preserver = preserver;
    this.tidying = tidying;
    this.mirrorGuard =
        job.kind() == Job.Kind.MIRROR && course.staging() == null
            ? new MirrorGuard(
                job,
                setup.placement(),
                setup.coverage(),
                context.lister,
                setup.moved(),
                job.onlyFailed() || course.isNarrowed())
            : null;
    this.renames = renames(setup, preserver, mirrorGuard);
    this.appends = job.writing().append() ? new Appends(ledger, context::notice) : null;
    this.reshapes = !job.transforms().isPlain();
  }

  private static @Nullable Renames renames(
      CopySetup setup, Preserver preserver, @Nullable MirrorGuard guard) {
    Job job = setup.context().job;
    SnapshotScope snapshots = setup.course().snapshots();
    if (snapshots == null || setup.course().staging() != null) {
      return null;
    }
    Placement whole = setup.course().whole();
    return new Renames(
        setup.ledger().files().earlierNames(snapshots.changedTrees()),
        whole.directory(),
        // A backup must be able to keep whatever leaves its name.
        guard != null && setup.backups() == null && !job.filter().goesByUris()
            ? new Renames.Mirror(
                whole.sources().get(0),
                setup.coverage(),
                old -> !guard.wasMoved(old) && guard.willPass(),
                preserver::beforeChangeIn)
            : null);
  }

  /** Whether the job merges or recompresses, or has met merged files in the target. */
  boolean reshapes() {
    return reshapes;
  }

  /** Goes over the listings and waits for the copies. Returns what is then left to delete. */
  Deletions copy(Placement first) throws StoreException {
    for (Placement placement = first; ; placement = course.placeAgain()) {
      Deletions deletions = deletions(placement);
      try {
        pass(placement, deletions);
        context.awaitIdle();
        return deletions;
      } catch (Lister.OutOfOrder | MergeDetector.MergedTarget e) {
        // What was planned from a listing out of order may have missed files, so go over it again.
        deletions.close();
        context.awaitIdle();
        reshapes |= e instanceof MergeDetector.MergedTarget;
        stopReshaping();
        books.startOver();
      } catch (StoreException e) {
        deletions.close();
        throw e;
      }
    }
  }

  private void pass(Placement placement, Deletions deletions) throws StoreException {
    MergeDetector guard =
        new MergeDetector(placement, context.tasks, setup.notes(), ledger, job.kind());
    // Merged files in a tree that is built or published whole are only copies of the source's.
    boolean guarded = course.staging() == null;
    if (guarded) {
      plain = guard;
    } else if (course.isHidden()) {
      MergeTransform.refuseIfMergedAbove(
          context.pass(
              course.whole(),
              setup.coverage(),
              context.lister,
              setup.notes(),
              ledger,
              this::record));
    }
    Transfers transfers = transfers(deletions);
    preserver.startPass();
    FileIndex.Reader known = ledger.files().reader(course.listsEverything());
    Lister telling = context.lister.telling(placement.sources(), deletions::listed);
    if (reshapes) {
      reshape(placement, telling, transfers, deletions, known);
      return;
    }
    Lister lister = telling.guidedBy(ledger.files()::nameAfter);
    try (Planner planner =
        new Planner(
            placement,
            setup.coverage(),
            DeniedAccess.among(lister.open(placement.sources()), job.preserve(), context.tasks),
            guarded
                ? guard.counterparts(lister, setup.coverage(), deletions.deletesInTarget())
                : lister.open(placement.counterparts()),
            known,
            context.progress,
            deletions,
            setup.omissions()::passedOver,
            transfers)) {
      Directory root = planner.prepare();
      open(placement);
      transfers.ensure(root);
      lock(placement);
      books.accept(placement, reshapes);
      planner.run();
    }
  }

  private void reshape(
      Placement placement,
      Lister lister,
      Transfers transfers,
      Deletions deletions,
      FileIndex.Reader known)
      throws StoreException {
    MergeContext pass =
        context.pass(placement, setup.coverage(), lister, setup.notes(), ledger, this::record);
    MergeTransform work = new MergeTransform(pass, transfers, deletions, setup.locks());
    reshaping = work;
    work.prepare();
    open(placement);
    work.takeTarget(() -> preserver.beforeChangeIn(placement.directory()));
    lock(placement);
    books.accept(placement, reshapes);
    work.merge(ledger::failed);
    work.planTheRest(known, setup.omissions()::passedOver);
    context.awaitIdle();
    work.unlock();
  }

  /** The last checks before anything is written. */
  private void open(Placement placement) throws StoreException {
    if (!books.isAccepted() && job.kind() != Job.Kind.COPY) {
      if (!job.dryRun()) {
        tidying.probeForOverlap(placement);
      } else if (placement.target().traits().isRemote()) {
        // The probe would be written and deleted.
        context.progress.requested(0, 2);
      }
    }
    AtomicCommitter staging = course.staging();
    if (staging != null) {
      staging.begin(setup.destination(), context.lister);
    }
    setup.announce(placement);
  }

  /**
   * Keeps a job that deletes apart from those that rely on the same files. Nobody sees a hidden
   * tree.
   */
  private void lock(Placement placement) throws StoreException {
    if (job.kind() == Job.Kind.COPY || job.dryRun() || course.isHidden()) {
      return;
    }
    String directory = placement.directory();
    if (!course.movesSources()) {
      setup
          .locks()
          .beforeDeleting(
              () -> {
                preserver.beforeChangeIn(directory);
                setup.locks().take(Role.MIRROR, directory, List.of(), Map.of());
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
        reshapes
            || names.stream()
                .anyMatch(name -> name.isEmpty() || !escapes.stored(name).equals(name));
    preserver.beforeChangeIn(directory);
    setup.locks().take(Role.MOVE, directory, whole ? List.of() : names, deletedFrom);
  }

  /** Runs the steps of the last pass that wait for its deletions. */
  Planner.Sink sink(Deletions deletions) {
    return reshaping != null ? reshaping.transfers() : transfers(deletions);
  }

  private Transfers transfers(Deletions deletions) {
    return new Transfers(
        setup.destination(),
        new Transfers.Policy(
            job.existing(),
            job.dryRun(),
            course.movesSources(),
            course.isPublished(),
            onConflict(),
            job.deleting().trustChecksums() || books.wroteWholeTree(),
            job.writing().contentType(),
            setup.placement().isTargetUnseen()),
        ledger,
        setup.notes(),
        setup.backups(),
        preserver.forTransfers(),
        new Shortcuts(reshapes ? null : renames, appends),
        this::record,
        (source, copy) -> {
          // A filter may leave the merged or recompressed files that these tell of.
          if (job.filter().rules().isEmpty() || !Layout.describesTree(source.name())) {
            deletions.verified(source, copy);
          }
        },
        context::notice,
        plain);
  }

  private Transfers.OnConflict onConflict() {
    // All in a hidden tree is this job's own.
    if (job.writing().replaceConflicts() || course.isHidden()) {
      return Transfers.OnConflict.REPLACE;
    }
    return job.kind() == Job.Kind.MIRROR
        ? Transfers.OnConflict.REPLACE_EDITED
        : Transfers.OnConflict.FAIL;
  }

  private void record(Outcome outcome) {
    if (mirrorGuard != null) {
      mirrorGuard.saw(outcome);
    }
    books.record(outcome);
  }

  private Deletions deletions(Placement placement) {
    boolean moving = course.movesSources();
    if (!moving && !course.deletesSurplus()) {
      return Deletions.NONE;
    }
    Deleter deleter =
        new Deleter(
            context.tasks,
            context.progress,
            setup.locks(),
            outcome -> books.recordDeletion(outcome, renames),
            new Deleter.Options(
                moving,
                job.dryRun(),
                job.deleting().useTrash() && !course.isHidden(),
                moving ? null : setup.backups(),
                moving ? directory -> {} : preserver::beforeChangeIn));
    return moving
        ? new MoveDeletions(placement.target(), deleter, setup.moved())
        : new MirrorDeletions(
            placement,
            deleter,
            mirrorGuard,
            renameCheck(placement),
            new LateSources(reshapes ? List.of() : placement.sources(), context::notice),
            ledger::failed,
            context::notice);
  }

  /** Null if no rename in the source can cost a copy. */
  private @Nullable RenameCheck renameCheck(Placement placement) {
    return mirrorGuard == null || job.dryRun() || course.snapshots() != null
        ? null
        : new RenameCheck(
            placement.sources(),
            setup.coverage(),
            context.tasks,
            context.lister.guidedBy(ledger.files()::nameAfter),
            ledger);
  }

  private void stopReshaping() {
    if (reshaping != null) {
      reshaping.close();
      reshaping = null;
    }
  }

  @Override
  public void close() {
    stopReshaping();
  }
}
