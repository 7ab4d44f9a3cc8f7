package dev.barge.core.delete;

import dev.barge.core.list.Item;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Tells a dry run which directories its deletions would leave empty. */
final class DryRunRemovals {
  /** Directories beyond this many are taken to end up empty, to keep memory flat. */
  private static final int MAX_DIRECTORIES = 100_000;

  private final TaskGroup tasks;

  /** By a directory's URI, how many entries of its listing would go. */
  private final Map<String, Long> removals = new HashMap<>();

  DryRunRemovals(TaskGroup tasks) {
    this.tasks = tasks;
  }

  synchronized void removed(Item item) {
    Store store = item.store();
    String directory = item.entry().path();
    // A bucket lists a key under every prefix that it has.
    do {
      directory = Names.parent(directory);
      String uri = store.uri(directory);
      if (removals.size() < MAX_DIRECTORIES || removals.containsKey(uri)) {
        removals.merge(uri, 1L, Long::sum);
      }
    } while (!store.traits().realDirectories() && !directory.isEmpty());
  }

  boolean leavesEmpty(Item directory) throws StoreException {
    Store store = directory.store();
    String path = directory.entry().path();
    long allowed = removalsIn(directory);
    if (allowed == Long.MAX_VALUE) {
      return true;
    }
    Listing listing =
        store.traits().realDirectories()
            ? store.children(path)
            : store.as(KeyAccess.class).keys(path, "");
    AtomicLong met = new AtomicLong();
    StoreFunction<Entry, Boolean> stays =
        entry -> !entry.path().equals(path) && met.incrementAndGet() > allowed;
    return tasks.findListed(directory.uri(), listing, stays) == null;
  }

  private synchronized long removalsIn(Item directory) {
    return removals.getOrDefault(
        directory.uri(), removals.size() < MAX_DIRECTORIES ? 0 : Long.MAX_VALUE);
  }
}
