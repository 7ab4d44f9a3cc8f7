package dev.barge.core.delete;

import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Looks again at files just before something is deleted on the strength of them. */
final class Recheck {
  /** A page that answers for fewer files than this is not worth its size. */
  private static final int MIN_FILES_A_PAGE = 8;

  private final TaskGroup tasks;
  private final Store store;
  private final Map<String, Entry> listed = new HashMap<>();

  /**
   * In a bucket whose listings are up to date, finds as many of the files as it cheaply can by
   * listing.
   */
  Recheck(TaskGroup tasks, Store store, List<String> paths) throws StoreException {
    this.tasks = tasks;
    this.store = store;
    TreeSet<String> left = new TreeSet<>(Names::compare);
    left.addAll(goesByListing(store) ? paths : List.of());
    boolean pays = true;
    while (pays && left.size() >= MIN_FILES_A_PAGE) {
      int before = left.size();
      for (Entry entry : page(left.first(), left.last())) {
        if (left.remove(entry.path())) {
          listed.put(entry.path(), entry);
        }
        left.headSet(entry.path()).clear();
      }
      pays = before - left.size() >= MIN_FILES_A_PAGE;
    }
  }

  /** About what it takes: the cost of deleting the files, less the requests that delete. */
  static long requestsFor(Store store, int files) {
    double toDelete = store.traits().requests().toDelete();
    double toLook =
        goesByListing(store)
            ? toDelete / 2
            : store.traits().has(Flag.LISTS_LATE) ? 1 : Math.max(0, toDelete - 1);
    return (long) Math.ceil(files * toLook);
  }

  private static boolean goesByListing(Store store) {
    return !store.traits().realDirectories() && !store.traits().has(Flag.LISTS_LATE);
  }

  private List<Entry> page(String first, String last) throws StoreException {
    String prefix = Names.commonDirectory(first, last);
    String before = first.substring(0, first.offsetByCodePoints(first.length(), -1));
    try (Listing listing = store.as(KeyAccess.class).keys(prefix, before)) {
      return Objects.requireNonNullElse(tasks.nextPage(store.uri(first), listing), List.of());
    } catch (StoreException e) {
      if (e.isCancelled()) {
        throw e;
      }
      // Each file is then looked at alone, which tells what is wrong.
      return List.of();
    }
  }

  /** What is at the path now, or null. Any thread may ask. */
  @Nullable Entry now(Entry earlier) throws StoreException {
    Entry found = listed.get(earlier.path());
    return found != null
        ? found
        : tasks.retrier().callNullable(store.uri(earlier.path()), attempt -> look(store, earlier));
  }

  /** The same, asked of the store once. */
  static @Nullable Entry look(Store store, Entry earlier) throws StoreException {
    Entry found = store.stat(earlier.path());
    if (found == null || !found.isDirectory()) {
      return found;
    }
    // An empty object beside keys below its name is taken for a directory, unless asked for by
    // version.
    if (store.traits().realDirectories() || earlier.size() > 0) {
      return null;
    }
    store.confirmUnchanged(earlier);
    return earlier;
  }

  static boolean isSame(Entry earlier, Entry now) {
    // An object that gets new metadata keeps its version. Some calls give whole seconds.
    return !now.isOpen()
        && earlier.isSameAs(now)
        && (earlier.modifiedMillis() == 0
            || !earlier.isFile()
            || Math.abs(now.modifiedMillis() - earlier.modifiedMillis()) < 1000);
  }
}
