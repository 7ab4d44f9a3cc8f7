package dev.barge.core.merging;

import dev.barge.core.delete.Deletions;
import dev.barge.core.execute.StepRunner;
import dev.barge.core.execute.TreeTransform;
import dev.barge.core.execute.WriteGuard;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.lock.Locks;
import dev.barge.core.lock.Role;
import dev.barge.core.merge.Merging;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.DiffInput;
import dev.barge.core.runtime.Progress;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * For a job that merges or recompresses, or whose target has merged files. Both sides are listed to
 * disk first. Then files are merged, and what remains goes to the walk under its new names.
 */
public final class MergeTransform implements TreeTransform, WriteGuard {
  private final MergeContext context;
  private final Catalog catalog;
  private final Locks locks;
  private final CatalogLoader loader;
  private final MergedFiles records;
  private final UnmergedFiles unmerged;
  private final Deletions deletions;

  /** Null until the target is taken, and if nothing is to be merged or looked after. */
  private @Nullable OutputWriter outputs;

  private volatile boolean rootCreated;
  private boolean anyFailed;

  /** Starts nothing yet. */
  public MergeTransform(MergeContext context, Deletions deletions, Locks locks)
      throws StoreException {
    this.context = context;
    this.deletions = deletions;
    this.locks = locks;
    this.catalog = new Catalog(context);
    this.loader = new CatalogLoader(context, catalog);
    this.records = new MergedFiles(context, catalog);
    this.unmerged = new UnmergedFiles(context, catalog, records);
  }

  /** For a new tree that is published whole, and so cannot leave out what is already merged. */
  public static void refuseIfMergedAbove(MergeContext context) throws StoreException {
    if (!context.layout().showsMerging(context.placement().directory(), any -> true)) {
      return;
    }
    try (Catalog catalog = new Catalog(context)) {
      CatalogLoader loader = new CatalogLoader(context, catalog);
      // This look is no part of the job's progress.
      loader.listSources(new Progress());
      if (context.restart().isRequested()) {
        return;
      }
      loader.listTarget(/* exists= */ false);
      MergedFiles records = new MergedFiles(context, catalog);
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

  @Override
  public void prepare() throws StoreException {
    loader.listSources(context.progress());
  }

  /** Lists the target, which it locks if merged files are or will be there. */
  @Override
  public void takeTarget(StepRunner runner) throws StoreException {
    Placement placement = context.placement();
    OutputDirectories directories = new OutputDirectories(placement, catalog, runner);
    boolean exists = placement.existing() != null;
    boolean onlyRecompresses =
        context.merging() == null
            && loader.listTarget(exists).isEmpty()
            && !catalog.hasUnder("target", "", "role = 'RECORD'");
    if (onlyRecompresses) {
      unmerged.plan(/* untouched= */ true, deletions::sourceDirectory);
    }
    runner.ensure(directories.root());
    runner.directories().beforeChangeIn(placement.directory());
    if (onlyRecompresses) {
      unmerged.markTarget();
      return;
    }
    if (context.job().dryRun()) {
      loader.listTarget(exists);
    } else {
      locks.take(Role.MERGE, placement.directory(), List.of(), Map.of());
      // A run below the target may have written more before it ended.
      if (locks.outlast(loader.listTarget(true))) {
        loader.listTarget(true);
      }
      records.allowChanges(runner.destination().owner());
    }
    records.load();
    // What an earlier release merged has no marks yet.
    if (context.merging() != null) {
      for (String word : records.marks) {
        context.mark(word);
      }
    }
    outputs = new OutputWriter(context, catalog, records, runner, directories, locks);
  }

  @Override
  public DiffInput apply() throws StoreException {
    if (outputs != null) {
      merge(outputs);
    }
    anyFailed = catalog.hasUnder("source", "", "fate = 'FAILED'");
    Placement listed = context.placement();
    boolean exists =
        rootCreated
            || (!context.target().traits().realDirectories()
                && catalog.hasUnder("target", "", Catalog.INSIDE));
    Entry root =
        listed.existing() != null || !exists
            ? listed.existing()
            : Entry.directory(listed.directory(), 0, listed.access());
    return unmerged.sides(
        new Placement(
            listed.target(),
            listed.directory(),
            root,
            listed.sources(),
            listed.counterparts(),
            listed.mirrorsDirectory(),
            listed.description()));
  }

  /** Merges, and gives every other file its name. */
  private void merge(OutputWriter writer) throws StoreException {
    MergeAudit audit = new MergeAudit(context, catalog, records);
    audit.run();
    OutputUpdater updater = new OutputUpdater(context, catalog, records, audit, writer);
    if (context.is(JobSpec.Kind.MIRROR)) {
      new InputRemoval(context, catalog, records, updater, writer).announce(deletions);
    }
    updater.run();
    Merging merging = context.merging();
    if (merging != null) {
      new BinPacker(context, catalog, merging, writer).run();
    }
    writer.tellOfMerged();
    unmerged.plan(/* untouched= */ false, deletions::sourceDirectory);
    unmerged.markTarget();
  }

  @Override
  public WriteGuard guard() {
    return this;
  }

  @Override
  public void permit(Item source, @Nullable Entry existing) throws StoreException {
    unmerged.permit(source, existing);
  }

  @Override
  public boolean hasFailuresIn(String directory) throws StoreException {
    return anyFailed && catalog.hasUnder("source", directory, "fate = 'FAILED'");
  }

  /** A directory is created once, be it for a merged file or for the walk. */
  @Override
  public boolean isNewDirectory(String name) {
    if (name.isEmpty()) {
      rootCreated = true;
      return true;
    }
    try {
      Item source = catalog.inSource(name);
      Entry entry =
          Entry.directory(context.path(name), 0, source == null ? null : source.entry().access());
      return catalog.addDirectory(new Item(name, entry, context.target()));
    } catch (StoreException catalogIsBroken) {
      // The job's next query fails the same way.
      return true;
    }
  }

  @Override
  public boolean keepsSource(Item source) {
    return context.is(JobSpec.Kind.MOVE)
        && (unmerged.stays(source) || Layout.staysInSource(source, context.job().filter()));
  }

  /** A mirror may yet make files anew, and keeps its lock. */
  @Override
  public void walked() {
    if (!context.is(JobSpec.Kind.MIRROR)) {
      locks.release(Role.MERGE);
    }
  }

  @Override
  public void close() {
    locks.release(Role.MERGE);
    catalog.close();
  }
}
