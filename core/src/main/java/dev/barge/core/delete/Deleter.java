package dev.barge.core.delete;

import dev.barge.core.backup.Backups;
import dev.barge.core.list.Item;
import dev.barge.core.lock.Locks;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.BulkDelete;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.DiskAccess;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreConsumer;
import dev.barge.store.StoreException;
import dev.barge.store.Trash;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Deletes files that are still the versions that were listed, in batches where the store takes
 * them.
 */
public final class Deleter {
  public static final int BATCH_FILES = 1000;
  private static final int BATCH_TRIES = 5;

  final TaskGroup tasks;
  final Progress progress;
  final Locks locks;
  final DryRunRemovals dryRunRemovals;
  private final Consumer<Outcome> outcomes;
  private final Options options;

  /** Sources that were not deleted, as last seen, until {@link #takeStaying}. */
  private final Map<Item, Entry> staying = new ConcurrentHashMap<>();

  /** Sources whose delete got no answer. It may have worked, whatever a later try is told. */
  private final Set<Item> inDoubt = ConcurrentHashMap.newKeySet();

  /**
   * How to delete.
   *
   * @param inSource whether the files are the source's, and not the target's
   * @param beforeChangeIn is given a directory's path before anything in it is deleted
   */
  public record Options(
      boolean inSource,
      boolean dryRun,
      boolean useTrash,
      @Nullable Backups backups,
      Consumer<String> beforeChangeIn) {}

  public Deleter(
      TaskGroup tasks,
      Progress progress,
      Locks locks,
      Consumer<Outcome> outcomes,
      Options options) {
    this(tasks, progress, locks, outcomes, options, new DryRunRemovals(tasks));
  }

  private Deleter(
      TaskGroup tasks,
      Progress progress,
      Locks locks,
      Consumer<Outcome> outcomes,
      Options options,
      DryRunRemovals dryRunRemovals) {
    this.locks = locks;
    this.tasks = tasks;
    this.progress = progress;
    this.outcomes = outcomes;
    this.options = options;
    this.dryRunRemovals = dryRunRemovals;
  }

  boolean dryRun() {
    return options.dryRun();
  }

  /**
   * Deletes files that stand for others, so that the caller reports the outcomes. Returns the
   * failures by name.
   */
  public Map<String, StoreException> deleteUnreported(List<Item> files) throws StoreException {
    Map<String, StoreException> failures = new ConcurrentHashMap<>();
    Consumer<Outcome> results =
        outcome -> {
          if (outcome.error() != null) {
            failures.put(outcome.name(), outcome.error());
          }
        };
    new Deleter(tasks, progress, locks, results, options, dryRunRemovals)
        .delete(files, locks.clear(paths(files), Map.of()));
    return failures;
  }

  /**
   * Deletes about {@link #BATCH_FILES} files of one store. Each gets an outcome, unless the job is
   * cancelled.
   */
  void delete(List<Item> files, Locks.Clearance clearance) throws StoreException {
    if (files.isEmpty()) {
      return;
    }
    Store store = files.get(0).store();
    if (options.dryRun()) {
      long requests = (long) Math.ceil(files.size() * store.traits().requests().toDelete());
      progress.requested(options.inSource() ? requests : 0, options.inSource() ? 0 : requests);
      files.forEach(file -> report(Action.DELETED, file));
      return;
    }
    // Backups can take long, so what they leave in place is looked at once more.
    List<Item> left = backUp(store, files);
    if (store.traits().realDirectories()) {
      forEachUnchanged(store, left, file -> deleteOne(file, clearance, /* justSeen= */ true));
      return;
    }
    for (int round = 1; !left.isEmpty(); round++) {
      List<Item> batch = Collections.synchronizedList(new ArrayList<>());
      forEachUnchanged(store, left, batch::add);
      Set<String> deleted = deleteTogether(store, batch, clearance);
      if (deleted != null || round == BATCH_TRIES) {
        forEach(
            batch,
            file -> {
              if (deleted != null && deleted.contains(file.entry().path())) {
                report(Action.DELETED, file);
              } else {
                deleteOne(file, clearance, /* justSeen= */ deleted != null && batch.size() == 1);
              }
            });
        return;
      }
      left = batch;
    }
  }

  /** Returns the files that are still to be deleted. */
  private List<Item> backUp(Store store, List<Item> files) throws StoreException {
    Backups backups = options.backups();
    if (backups == null) {
      return files;
    }
    List<Item> left = Collections.synchronizedList(new ArrayList<>());
    forEachUnchanged(
        store,
        files,
        file -> {
          if (backups.take(file)) {
            report(Action.DELETED, file);
          } else {
            left.add(file);
          }
        });
    return left;
  }

  private void forEachUnchanged(Store store, List<Item> files, StoreConsumer<Item> task)
      throws StoreException {
    Recheck recheck = new Recheck(tasks, store, paths(files));
    long sinceNanos = System.nanoTime();
    // Removing one hard link changes the version of the others, so all are looked at first.
    tasks.forEach(
        files.stream().collect(Collectors.groupingBy(Deleter::identity)).values(),
        links -> {
          List<Item> unchanged = new ArrayList<>();
          StoreConsumer<Item> look =
              link -> {
                if (isGone(link, recheck.now(link.entry()))) {
                  report(Action.DELETED, link);
                } else if (options.inSource()
                    && DiskAccess.isBeingWritten(store, link.entry(), sinceNanos)) {
                  throw StoreException.beingWritten(link.uri());
                } else {
                  unchanged.add(link);
                }
              };
          links.forEach(link -> attempt(look, link));
          unchanged.forEach(link -> attempt(task, link));
        });
    tasks.requireGoingOn();
  }

  /** On a file system, a version names the file itself. */
  private static String identity(Item file) {
    return file.store().traits().realDirectories() && file.entry().isFile()
        ? file.entry().version()
        : file.uri();
  }

  static List<String> paths(List<Item> files) {
    return files.stream().map(file -> file.entry().path()).toList();
  }

  private boolean isGone(Item file, @Nullable Entry now) throws StoreException {
    String problem = file.entry().problem();
    if (now == null && problem != null) {
      throw StoreException.failed(file.uri(), "cannot be deleted: " + problem);
    }
    if (now != null && !Recheck.isSame(file.entry(), now)) {
      stays(file, now);
      throw StoreException.changed(
          file.uri(),
          "changed after it was listed, or is being written, so it is not deleted. Run again.");
    }
    return now == null;
  }

  /** Null if it is worth another try, for which the last look at the files is too old. */
  private @Nullable Set<String> deleteTogether(
      Store store, List<Item> files, Locks.Clearance clearance) throws StoreException {
    if (files.isEmpty()) {
      return Set.of();
    }
    List<Entry> entries = files.stream().map(Item::entry).toList();
    AtomicBoolean tried = new AtomicBoolean();
    Retrier.Search<Set<String>> request =
        attempt -> {
          clearance.require(store.uri(""));
          if (tried.getAndSet(true)) {
            return null;
          }
          try {
            return store.has(BulkDelete.class)
                ? store.as(BulkDelete.class).deleteTogether(entries)
                : Set.of();
          } catch (StoreException e) {
            throw doubting(files, e);
          }
        };
    try {
      return tasks.retrier().callNullable(files.get(0).uri(), request);
    } catch (StoreException e) {
      if (e.isCancelled()) {
        throw e;
      }
      return Set.of();
    }
  }

  /** A file may be rewritten while a delete waits to be retried, so each try takes a new look. */
  private void deleteOne(Item file, Locks.Clearance clearance, boolean justSeen)
      throws StoreException {
    AtomicBoolean fresh = new AtomicBoolean(justSeen);
    Retrier.Action request =
        attempt -> {
          if (!fresh.getAndSet(false) && isGone(file, Recheck.look(file.store(), file.entry()))) {
            return;
          }
          clearance.require(file.uri());
          try {
            if (options.useTrash() && file.store().has(Trash.class)) {
              file.store().as(Trash.class).trash(file.entry());
            } else {
              ConditionalDelete.deleteVersion(file.store(), file.entry());
            }
          } catch (StoreException e) {
            throw doubting(List.of(file), e);
          }
        };
    tasks.perform(file.uri(), request);
    report(Action.DELETED, file);
  }

  private StoreException doubting(List<Item> files, StoreException failure) {
    if (options.inSource() && !failure.isAnswer()) {
      inDoubt.addAll(files);
    }
    return failure;
  }

  /** A task's failure is its item's outcome. Returns the items for which it did not fail. */
  List<Item> forEach(List<Item> items, StoreConsumer<Item> task) throws StoreException {
    List<Item> done = tasks.lookUpAll(items, item -> attempt(task, item) ? item : null);
    tasks.requireGoingOn();
    return done;
  }

  private boolean attempt(StoreConsumer<Item> task, Item item) {
    try {
      options.beforeChangeIn().accept(Names.parent(item.entry().path()));
      task.accept(item);
      return true;
    } catch (StoreException | RuntimeException e) {
      fail(item, StoreException.explaining(item.uri(), e));
      return false;
    }
  }

  void report(Action action, Item item) {
    if (options.dryRun()) {
      dryRunRemovals.removed(item);
    }
    outcomes.accept(
        Outcome.of(action, item.name(), source(item), target(item), item.entry().size()));
  }

  private String source(Item item) {
    return options.inSource() ? item.uri() : "";
  }

  private String target(Item item) {
    return options.inSource() ? "" : item.uri();
  }

  /** Those of the sources whose deletion was refused. Each is told once. */
  Map<Item, Entry> takeStaying(List<Item> sources) {
    Map<Item, Entry> taken = new HashMap<>();
    for (Item source : sources) {
      Entry now = staying.remove(source);
      if (!inDoubt.remove(source) && now != null) {
        taken.put(source, now);
      }
    }
    return taken;
  }

  private void stays(Item file, Entry now) {
    if (options.inSource() && file.entry().isFile()) {
      staying.putIfAbsent(file, now);
    }
  }

  private void fail(Item item, StoreException reason) {
    if (reason.isAnswer()) {
      stays(item, item.entry());
    }
    StoreException told =
        reason.reason().contains("deleted") ? reason : reason.adding("It was not deleted.");
    outcomes.accept(
        Outcome.failure(item.name(), source(item), target(item), item.entry().size(), told));
  }
}
