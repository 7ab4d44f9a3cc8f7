package dev.barge.core.merging;

import dev.barge.core.Job;
import dev.barge.core.delete.Deletions;
import dev.barge.core.execute.Directory;
import dev.barge.core.execute.Transfers;
import dev.barge.core.list.Item;
import dev.barge.core.lock.Locks;
import dev.barge.core.lock.Role;
import dev.barge.core.merge.Merging;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.Planner;
import dev.barge.core.plan.Step;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.state.FileIndex;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a job that merges or recompresses, or whose target has merged files. Both sides are
 * listed to disk first. Then files are merged, and what remains goes through the usual plan.
 */
public final class MergeTransform implements AutoCloseable {
  private final MergeContext pass;
  private final Catalog catalog;
  private final Locks locks;
  private final CatalogLoader loader;
  private final MergedFiles records;
  private final UnmergedFiles unmerged;
  private final Transfers transfers;
  private final Deletions deletions;

  private @Nullable OutputDirectories directories;
  private volatile boolean rootCreated;

  /** Whether every file has its name in the target. */
  private boolean named;

  /** Starts nothing yet. */
  public MergeTransform(MergeContext pass, Transfers plain, Deletions deletions, Locks locks)
      throws StoreException {
    this.pass = pass;
    this.deletions = deletions;
    this.locks = locks;
    this.catalog = new Catalog();
    this.loader = new CatalogLoader(pass, catalog);
    this.records = new MergedFiles(pass, catalog);
    this.unmerged = new UnmergedFiles(pass, catalog, records);
    this.transfers =
        plain.shapedBy(
            unmerged,
            this::record,
            (source, copy) -> {
              if (!pass.is(Job.Kind.MOVE) || !unmerged.stays(source)) {
                plain.verified().accept(source, copy);
              }
            });
  }

  /** For a new tree that is published whole, and so cannot leave out what is already merged. */
  public static void refuseIfMergedAbove(MergeContext job) throws StoreException {
    if (!job.layout().showsMerging(job.placement().directory(), any -> true)) {
      return;
    }
    MergeContext pass = job.uncounted();
    try (Catalog catalog = new Catalog()) {
      CatalogLoader loader = new CatalogLoader(pass, catalog);
      loader.listSources();
      loader.listTarget(/* exists= */ false);
      MergedFiles records = new MergedFiles(pass, catalog);
      records.load();
      MergedFiles.Output holder =
          records.outputs("EXISTS (SELECT 1 FROM members WHERE output = outputs.name)").next();
      if (holder != null) {
        throw StoreException.invalid(
            holder.file().uri(),
            "was merged from files with the names of this job's, and readers would see both. Leave out --atomic to copy only the others.");
      }
    }
  }

  /** Runs this job's steps. */
  public Transfers transfers() {
    return transfers;
  }

  /** A directory is created once, be it for a merged file or for the plan. */
  private void record(Outcome outcome) {
    if (outcome.action() == Action.DIRECTORY_CREATED) {
      String name = outcome.name();
      rootCreated |= name.isEmpty();
      try {
        Item source = catalog.inSource(name);
        Entry entry =
            Entry.directory(pass.path(name), 0, source == null ? null : source.entry().access());
        if (!name.isEmpty() && !catalog.addDirectory(new Item(name, entry, pass.target(), true))) {
          return;
        }
      } catch (StoreException planIsBroken) {
        // The job's next query fails the same way.
      }
    }
    pass.outcomes().accept(outcome);
  }

  /** Lists the sources, and refuses what it can without writing. */
  public void prepare() throws StoreException {
    loader.listSources();
    directories = new OutputDirectories(pass.placement(), catalog);
  }

  /**
   * Lists the target, which it locks if merged files are or will be there. It may still refuse the
   * job.
   */
  public void takeTarget(Runnable beforeChange) throws StoreException {
    Directory root = Objects.requireNonNull(directories).root();
    boolean exists = pass.placement().existing() != null;
    if (pass.merging() == null
        && loader.listTarget(exists).isEmpty()
        && !catalog.hasUnder("target", "", "role = 'RECORD'")) {
      unmerged.plan(/* untouched= */ true, deletions::sourceDirectory);
      named = true;
      transfers.ensure(root);
      if (!pass.job().dryRun()) {
        beforeChange.run();
      }
      unmerged.markTarget();
      return;
    }
    transfers.ensure(root);
    if (pass.job().dryRun()) {
      loader.listTarget(exists);
    } else {
      beforeChange.run();
      locks.take(Role.MERGE, pass.placement().directory(), List.of(), Map.of());
      // A run below the target may have written more before it ended.
      if (locks.outlast(loader.listTarget(true))) {
        loader.listTarget(true);
      }
      records.allowChanges(transfers.destination().owner());
    }
    records.load();
    // What an earlier release merged has no marks yet.
    if (pass.merging() != null) {
      for (String word : records.marks()) {
        pass.mark(word);
      }
    }
  }

  /**
   * Merges, and gives every other file its name.
   *
   * @param failedOutputs is given each merged file whose upload a later run may go on with
   */
  public void merge(Consumer<String> failedOutputs) throws StoreException {
    if (named) {
      return;
    }
    OutputWriter outputs =
        new OutputWriter(
            pass, catalog, records, transfers, Objects.requireNonNull(directories), locks);
    Audit audit = new Audit(pass, catalog, records);
    audit.run();
    OutputUpdater updater = new OutputUpdater(pass, catalog, records, audit, outputs);
    if (pass.is(Job.Kind.MIRROR)) {
      new InputRemoval(pass, catalog, records, updater, outputs).announce(deletions);
    }
    updater.run();
    Merging merging = pass.merging();
    if (merging != null) {
      new BinPacker(pass, catalog, merging, outputs, failedOutputs).run();
    }
    outputs.tell();
    unmerged.plan(/* untouched= */ false, deletions::sourceDirectory);
    unmerged.markTarget();
  }

  /** Call it once every step has ended. A mirror may yet make files anew, and keeps its lock. */
  public void unlock() {
    if (!pass.is(Job.Kind.MIRROR)) {
      locks.release(Role.MERGE);
    }
  }

  /** Emits a step for all that is not merged. */
  public void planTheRest(FileIndex.Reader known, Consumer<Item> passedOver) throws StoreException {
    Placement placement = pass.placement();
    boolean exists =
        rootCreated
            || (!pass.target().traits().realDirectories()
                && catalog.hasUnder("target", "", Catalog.INSIDE));
    Entry root =
        placement.existing() != null || !exists
            ? placement.existing()
            : Entry.directory(placement.directory(), 0, placement.access());
    Placement now =
        new Placement(
            placement.target(),
            placement.directory(),
            root,
            placement.sources(),
            placement.counterparts(),
            placement.mirrorsDirectory(),
            placement.description());
    boolean anyFailed = catalog.hasUnder("source", "", "fate = 'FAILED'");
    try (Planner planner =
        new Planner(
            now,
            pass.coverage(),
            unmerged.sources("1"),
            unmerged.counterparts(),
            known,
            pass.progress(),
            deletions,
            passedOver,
            new Withholding(anyFailed))) {
      Directory top = planner.prepare();
      if (anyFailed) {
        top.spoil();
      }
      planner.run();
    }
  }

  /** Has commit markers withheld where a merge failed. */
  private final class Withholding implements Planner.Sink {
    private final boolean anyFailed;

    Withholding(boolean anyFailed) {
      this.anyFailed = anyFailed;
    }

    @Override
    public void accept(Step step) throws StoreException {
      transfers.accept(step);
    }

    @Override
    public void release(List<Step> steps) {
      transfers.release(steps);
    }

    @Override
    public void entered(Item source, Directory directory) throws StoreException {
      if (anyFailed && catalog.hasUnder("source", directory.name(), "fate = 'FAILED'")) {
        directory.spoil();
      }
      transfers.entered(source, directory);
    }

    @Override
    public void chose(Item file) throws StoreException {
      transfers.chose(file);
    }
  }

  /** No step may be running. */
  @Override
  public void close() {
    locks.release(Role.MERGE);
    catalog.close();
  }
}
