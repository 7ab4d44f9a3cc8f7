package dev.barge.core.lock;

import dev.barge.core.list.Lister;
import dev.barge.core.list.SortedEntries;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.Traits.Flag;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the locks that jobs have left in stores, tells if they live, and clears them. */
final class OtherLocks {
  private static final long POLL_MILLIS = 250;
  private static final int MAX_REMEMBERED_DIRECTORIES = 20_000;

  private final TaskGroup tasks;
  private final Lister lister;
  private final Consumer<String> notices;
  private final Set<Store.Place> searched = new HashSet<>();

  /** What became of a lock while it was watched. */
  enum Fate {
    RENEWED,
    REMOVED,
    LAPSED
  }

  OtherLocks(TaskGroup tasks, Lister lister, Consumer<String> notices) {
    this.tasks = tasks;
    this.lister = lister;
    this.notices = notices;
  }

  /** The locks on these paths, other than in directories that an earlier call has searched. */
  List<LockFile> over(Store store, Collection<String> paths) throws StoreException {
    if (searched.size() > MAX_REMEMBERED_DIRECTORIES) {
      forgetSearches();
    }
    List<String> places = new ArrayList<>();
    for (String path : paths) {
      String above = path.substring(0, path.lastIndexOf('/') + 1);
      for (; searched.add(new Store.Place(store, above)); above = Names.parent(above)) {
        places.add(above + Names.LOCKS);
      }
    }
    List<Entry> entries = new ArrayList<>();
    // Many users may look at nothing above their own directory.
    for (Entry locks : tasks.lookUpAll(places, place -> tasks.statIfPossible(store, place))) {
      if (locks.isDirectory()) {
        entries.addAll(children(store, locks.path()));
      }
    }
    List<LockFile> covering = new ArrayList<>();
    for (LockFile lock : among(entries)) {
      if (paths.stream().anyMatch(lock::covers)) {
        covering.add(lock);
      } else {
        // It may cover later paths, so the way up to it must be taken again.
        forgetSearches();
      }
    }
    return covering;
  }

  static List<LockFile> among(List<Entry> entries) {
    return entries.stream().map(LockFile::of).filter(Objects::nonNull).toList();
  }

  /** A listed lock as it is now, or null if it is gone. A late listing would make it look dead. */
  @Nullable LockFile current(Store store, LockFile listed) throws StoreException {
    if (!store.traits().has(Flag.LISTS_LATE)) {
      return listed;
    }
    Entry now = tasks.statFile(store, listed.entry().path());
    return now == null ? null : LockFile.of(now);
  }

  void forgetSearches() {
    searched.clear();
  }

  private List<Entry> children(Store store, String directory) throws StoreException {
    List<Entry> children = new ArrayList<>();
    try (SortedEntries entries = lister.children(store, directory)) {
      for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
        children.add(entry);
      }
    } catch (StoreException e) {
      if (!e.isAnswer() || tasks.stat(store, directory) != null) {
        throw e;
      }
    }
    return children;
  }

  /** Waits for as long as the lock says, counted from a moment after it was listed. */
  Fate watch(Store store, LockFile lock, long listedNanos) throws StoreException {
    String path = lock.entry().path();
    notices.accept(
        "Waiting up to %d s to see whether the run that left %s is still going."
            .formatted(lock.seconds(), store.uri(path)));
    while (true) {
      boolean last = System.nanoTime() - listedNanos > TimeUnit.SECONDS.toNanos(lock.seconds());
      Entry now = tasks.statFile(store, path);
      if (now == null) {
        return Fate.REMOVED;
      }
      if (!lock.entry().isSameAs(now)) {
        return Fate.RENEWED;
      }
      if (last) {
        return Fate.LAPSED;
      }
      Threads.sleep(POLL_MILLIS);
    }
  }

  /** Removes a lock, and with the last one their directory. Returns whether it could. */
  boolean remove(Store store, String lock, String owner) {
    String locks = Names.parent(lock);
    try {
      tasks.retrier().cleanUp(store.uri(lock), attempt -> store.delete(lock));
      if (store.traits().has(Flag.DIRECTORIES_TAKE_NAMES) && !removeIfEmpty(store, locks)) {
        // A job that was killed as it renewed its lock has left a work file.
        for (Entry entry : children(store, locks)) {
          if (Names.isWorkFileOf(owner, entry.path())) {
            tasks.retrier().cleanUp(store.uri(lock), attempt -> store.delete(entry.path()));
            removeIfEmpty(store, locks);
          }
        }
      }
      return true;
    } catch (StoreException e) {
      if (!e.isCancelled()) {
        notices.accept(
            "The lock %s could not be removed, which may delay other runs: %s"
                .formatted(store.uri(lock), e.reason()));
      }
      return false;
    }
  }

  private boolean removeIfEmpty(Store store, String directory) throws StoreException {
    boolean[] removed = {false};
    tasks
        .retrier()
        .cleanUp(store.uri(directory), attempt -> removed[0] = store.removeIfEmpty(directory));
    return removed[0];
  }
}
