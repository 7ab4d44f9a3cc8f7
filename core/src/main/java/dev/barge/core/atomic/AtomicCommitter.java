package dev.barge.core.atomic;

import dev.barge.core.execute.Committer;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.Journal;
import dev.barge.core.state.Ledger;
import dev.barge.core.text.FileTally;
import dev.barge.core.write.Destination;
import dev.barge.core.write.Leftovers;
import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Renaming;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds a target in a hidden directory, and publishes that with one rename. Its name follows from
 * the ledger's, so the same command finds it again and goes on in it.
 */
public final class AtomicCommitter implements Committer {
  private static final String RENAMES_TREES = "fs.barge.atomic.rename";

  /** These follow the owner in the names. An overlap probe has 0. */
  private static final int TREE = 1;

  private static final int TRIAL = 2;
  private static final int WRAPPER = 3;

  private static final Access OWNER_ONLY = new Access(0700, null);

  private final TaskGroup tasks;
  private final Store store;
  private final Ledger ledger;

  // Both end in a slash.
  private final String target;
  private final String staged;

  private volatile boolean published;
  private boolean sealed;
  private boolean begun;

  private AtomicCommitter(
      TaskGroup tasks, Store store, Ledger ledger, String target, String staged) {
    this.tasks = tasks;
    this.store = store;
    this.ledger = ledger;
    this.target = target;
    this.staged = staged;
  }

  /**
   * Refuses a job that cannot be published with one rename. Writes nothing. There is nothing to
   * hide in a dry run, or for one file, which any job publishes so.
   */
  public static Committer admit(
      JobSpec job, TaskGroup tasks, Stores targets, Ledger ledger, Placement placement)
      throws StoreException {
    Store store = placement.target();
    String target = placement.directory();
    requireRenames(job, tasks, store, target);
    if (job.sources().size() == 1 && placement.sources().get(0).root().isFile()) {
      return DIRECT;
    }
    String place = workDirectory(job, targets, placement);
    if (!place.equals(Names.parent(target))) {
      // The tree has the modes that it is to keep, and may owe its privacy to the target's parents.
      place = Names.workFile(place, ledger.owner(), WRAPPER) + "/";
    }
    String staged = Names.workFile(place, ledger.owner(), TREE) + "/";
    AtomicCommitter staging = new AtomicCommitter(tasks, store, ledger, target, staged);
    if (placement.existing() != null) {
      String renamed = ledger.journal().get(COMMITTING);
      if (renamed == null || tasks.stat(store, renamed) != null) {
        throw StoreException.invalid(
            store.uri(target),
            "exists, and --atomic publishes with one rename, which cannot replace a directory. It may hold the only copy of what an earlier run moved. Choose another target, or leave out --atomic to add to it.");
      }
      staging.published = true;
      staging.sealed = true;
    }
    return job.dryRun() ? DIRECT : staging;
  }

  private static void requireRenames(JobSpec job, TaskGroup tasks, Store store, String target)
      throws StoreException {
    if (!store.traits().realDirectories()) {
      throw StoreException.invalid(
          "--atomic",
          store.uri(target)
              + " is in an object store, which cannot publish many objects in one step. Leave it out: each file still appears whole, and a _SUCCESS file last.");
    }
    Settings.Value vouched = job.targetSettings().find(List.of(RENAMES_TREES));
    Retrier.Operation<Boolean> renamesTrees =
        attempt -> store.has(Renaming.class) && store.as(Renaming.class).renamesTrees(target);
    if ((vouched == null || !Boolean.parseBoolean(vouched.text()))
        && !tasks.call(store.uri(target), renamesTrees)) {
      throw StoreException.invalid(
          "--atomic",
          store.uri(target)
              + " is in a file system that may rename a directory by copying its files. If it does so in one step, set "
              + RENAMES_TREES
              + "=true.");
    }
  }

  private static String workDirectory(JobSpec job, Stores targets, Placement placement)
      throws StoreException {
    Location chosen = job.writing().workDirectory();
    if (chosen == null) {
      return Names.parent(placement.directory());
    }
    Stores.Lookup place = targets.lookUp(chosen);
    String path = Names.asDirectory(place.path());
    String problem = null;
    if (!place.store().identity().equals(placement.target().identity())) {
      problem = "is not in the target's file system";
    } else if (path.startsWith(placement.directory())) {
      problem = "is or is in the target";
    } else if (place.entry() != null && !place.entry().isDirectory()) {
      problem = "is a file";
    }
    if (problem != null) {
      throw StoreException.invalid(
          chosen.toString(), "cannot be the --atomic-dir, since it " + problem + ".");
    }
    return path;
  }

  @Override
  public Phase phase() {
    return published ? Phase.COMMITTED : Phase.STAGING;
  }

  @Override
  public boolean wasCommittedEarlier() {
    return sealed;
  }

  @Override
  public void requireNoSurplus(long files) throws StoreException {
    if (sealed && files > 0) {
      throw StoreException.changed(
          store.uri(target),
          "was published with %s that the source no longer has. Run without --atomic to bring it up to date."
              .formatted(FileTally.files(files)));
    }
  }

  @Override
  public Placement redirect(Placement placement) throws StoreException {
    if (published) {
      return placement;
    }
    Entry existing = tasks.stat(store, staged);
    if (existing != null && !existing.isDirectory()) {
      throw StoreException.notADirectory(store.uri(staged));
    }
    return new Placement(
        store,
        staged,
        existing,
        placement.sources(),
        existing == null ? List.of() : List.of(new Tree(store, existing, "", Selection.ALL)),
        placement.mirrorsDirectory(),
        placement.description());
  }

  @Override
  public Outcome asCommitted(Outcome outcome) {
    String from = store.uri(staged);
    return !outcome.target().startsWith(from)
        ? outcome
        : new Outcome(
            outcome.action(),
            outcome.name(),
            outcome.source(),
            store.uri(target) + outcome.target().substring(from.length()),
            outcome.size(),
            outcome.checksum(),
            outcome.verification(),
            outcome.error());
  }

  @Override
  public void begin(Destination destination, Lister lister) throws StoreException {
    if (begun) {
      return;
    }
    begun = true;
    if (published) {
      unwrap(tasks, store, ledger);
      return;
    }
    String wrapper = wrapperOf(staged, ledger);
    if (wrapper != null) {
      tryRename(Names.parent(wrapper));
    }
    if (!staged.equals(ledger.journal().get(STAGING))) {
      discard(destination, lister, ledger);
    }
    ledger.journal().forget(COMMITTING, "");
    ledger.journal().put(STAGING, "", staged);
    if (wrapper != null) {
      tasks.createDirectory(store, wrapper, OWNER_ONLY);
    }
  }

  /** The private directory around a tree that is not beside its target. */
  private static @Nullable String wrapperOf(String staged, Ledger ledger) {
    String parent = Names.parent(staged);
    return Names.isWorkFileOf(ledger.owner(), Names.withoutSlash(parent)) ? parent : null;
  }

  /** The staged tree on record is published or removed. */
  private static void unwrap(TaskGroup tasks, Store store, Ledger ledger) throws StoreException {
    String staged = ledger.journal().get(STAGING);
    String wrapper = staged == null ? null : wrapperOf(staged, ledger);
    if (wrapper != null) {
      tasks.retrier().cleanUp(store.uri(wrapper), attempt -> store.removeIfEmpty(wrapper));
    }
    ledger.journal().forget(STAGING, "");
  }

  /** Finds out early if a mount or an encryption zone would refuse the final rename. */
  private void tryRename(String workDirectory) throws StoreException {
    String from = Names.workFile(workDirectory, ledger.owner(), TRIAL);
    String to =
        Names.workFile(tasks.nearestDirectory(store, Names.parent(target)), ledger.owner(), TRIAL);
    if (from.equals(to)) {
      return;
    }
    boolean renamed;
    try {
      removeIfEmpty(to);
      tasks.createDirectory(store, from + "/", null);
      renamed = tasks.rename(store, from, to);
    } finally {
      removeIfEmpty(from);
      removeIfEmpty(to);
    }
    if (!renamed) {
      throw StoreException.invalid(
          store.uri(workDirectory),
          "cannot be the --atomic-dir, since nothing can be renamed from it to the target. Choose one in the same mount and encryption zone.");
    }
  }

  private void removeIfEmpty(String directory) throws StoreException {
    tasks.retrier().cleanUp(store.uri(directory), attempt -> store.removeIfEmpty(directory + "/"));
  }

  @Override
  public void commit(Destination destination, Lister lister, boolean untidy) throws StoreException {
    Leftovers leftovers = new Leftovers(destination, lister);
    // Those of files that the filters no longer let through.
    leftovers.removeUploads(path -> path.startsWith(staged));
    if (untidy) {
      leftovers.removeWorkFiles(List.of(new Journal.Area(staged, true)));
    }
    String parent = Names.parent(target);
    if (tasks.stat(store, parent) == null) {
      tasks.createDirectory(store, parent, null);
    }
    ledger.index().commit();
    ledger.journal().put(COMMITTING, "", staged);
    tasks.perform(store.uri(target), attempt -> rename());
    published = true;
    unwrap(tasks, store, ledger);
  }

  private void rename() throws StoreException {
    String from = Names.withoutSlash(staged);
    String to = Names.withoutSlash(target);
    boolean taken = store.stat(to) != null;
    // If it is gone, an earlier try renamed it, and only the reply was lost.
    if (!(taken && store.stat(from) == null) && (taken || !Renaming.rename(store, from, to))) {
      throw notRenamed(taken);
    }
    // Hadoop's rename moves a directory into one that has just taken the name.
    String inside = target + Names.last(from);
    if (store.stat(inside) != null) {
      Renaming.rename(store, inside, from);
      throw notRenamed(true);
    }
  }

  private StoreException notRenamed(boolean taken) {
    ledger.journal().forget(COMMITTING, "");
    return StoreException.conflict(
        store.uri(target),
        taken
            ? "was made by something else while the job ran. Move it away, then run again."
            : "the file system refused to give the finished tree this name. Check the permissions, then run again.");
  }

  @Override
  public void tellOfUncommitted(Consumer<String> notices) {
    if (!published) {
      notices.accept(
          "Nothing was published. What is done so far waits in %s for the next run."
              .formatted(store.uri(staged)));
    }
  }

  /** Removes a ledger's staged tree, and returns how many files it had. */
  public static long discard(Destination destination, Lister lister, Ledger ledger)
      throws StoreException {
    String staged = ledger.journal().get(STAGING);
    // A damaged ledger may name anything.
    if (staged == null || !Names.isWorkFileOf(ledger.owner(), Names.withoutSlash(staged))) {
      return 0;
    }
    Entry top = destination.tasks().stat(destination.store(), staged);
    long files = 0;
    if (top != null && top.isDirectory()) {
      // Or a target that something else makes would pass for this tree.
      ledger.journal().forget(COMMITTING, "");
      ledger.journal().put(STAGING, "", staged);
      new Leftovers(destination, lister).removeUploads(path -> path.startsWith(staged));
      files = new TreeRemoval(destination.tasks(), lister, destination.store()).remove(top);
    }
    unwrap(destination.tasks(), destination.store(), ledger);
    return files;
  }
}
