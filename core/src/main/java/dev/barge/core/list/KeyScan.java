package dev.barge.core.list;

import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Streams an object store's keys, and sorts them first if the store does not. */
final class KeyScan implements Cursor {
  private final Tree tree;
  private final ParallelListing ranges;
  private final boolean oneLevel;

  /** Whether any listing of the job has come out of order; null if order does not matter. */
  private final @Nullable AtomicBoolean disorderSeen;

  private final @Nullable Restart restart;
  private boolean abandoned;
  private Iterator<Entry> page = Collections.emptyIterator();
  private @Nullable SortedEntries sorted;
  private @Nullable String lastKey;
  private boolean inOrder;
  private String lastSkipped = "";

  KeyScan(
      TaskGroup tasks,
      Tree tree,
      @Nullable AtomicBoolean disorderSeen,
      @Nullable Restart restart,
      SplitPoints splitPoints) {
    this.restart = restart;
    this.tree = tree;
    this.disorderSeen = disorderSeen;
    String root = tree.root().path();
    String prefix = tree.name().isEmpty() ? tree.selection().prefix() : "";
    this.oneLevel = tree.selection().topLevelOnly() && prefix.isEmpty();
    Listing listing =
        oneLevel
            ? tree.store().children(root)
            : tree.store().as(KeyAccess.class).keys(root + prefix, "");
    // A scan that passes over most keys would have no use for the ranges.
    boolean sparse = oneLevel || tree.selection().bound() != null;
    boolean pays = !sparse && tree.store().traits().has(Flag.LISTS_RANGES);
    this.inOrder = !tree.store().traits().has(Flag.LISTS_UNSORTED);
    this.ranges =
        new ParallelListing(
            tasks, tree, root + prefix, listing, pays ? splitPoints : SplitPoints.NONE);
  }

  @Override
  public void start() {
    ranges.start();
  }

  @Override
  public @Nullable Item next() throws StoreException {
    for (Entry entry = nextEntry(); entry != null; entry = nextEntry()) {
      Item item = tree.item(entry);
      if (item != null) {
        return item;
      }
    }
    return null;
  }

  private @Nullable Entry nextEntry() throws StoreException {
    while (sorted == null && !page.hasNext()) {
      List<Entry> fetched = abandoned ? null : ranges.next();
      if (fetched == null) {
        return null;
      }
      if (oneLevel) {
        // A page has its prefixes after its keys, which would pass for disorder.
        fetched = fetched.stream().filter(this::isAtTop).toList();
      }
      inOrder = inOrder && isInOrder(fetched);
      if (mustSort()) {
        if (lastKey == null) {
          sorted = ranges.sortAll(fetched);
        } else {
          abandon();
        }
      } else if (!fetched.isEmpty()) {
        lastKey = fetched.get(fetched.size() - 1).path();
        // Skipping ahead in any other order would pass over keys that are wanted.
        if (inOrder) {
          ranges.reached(lastKey);
          skipUnwantedDirectory(lastKey);
        }
        ranges.start();
        page = fetched.iterator();
      }
    }
    return sorted != null ? sorted.next() : page.next();
  }

  private boolean isAtTop(Entry entry) {
    return entry.path().indexOf('/', tree.root().path().length()) < 0;
  }

  private boolean mustSort() {
    if (disorderSeen == null) {
      return false;
    }
    if (inOrder) {
      return lastKey == null && disorderSeen.get();
    }
    disorderSeen.set(true);
    return true;
  }

  /** Keys have been given out that should have come after ones still to come. */
  private void abandon() throws StoreException {
    if (restart == null) {
      throw StoreException.changed(tree.uri(), "was listed out of order. Run again.");
    }
    abandoned = true;
    restart.request(new Restart.Request("A listing came out of order", /* routine= */ false));
  }

  private boolean isInOrder(List<Entry> fetched) {
    String previous = lastKey;
    for (Entry entry : fetched) {
      if (previous != null && Names.compare(previous, entry.path()) > 0) {
        return false;
      }
      previous = entry.path();
    }
    return true;
  }

  private void skipUnwantedDirectory(String key) {
    int slash = key.indexOf('/', tree.root().path().length());
    for (; slash >= 0; slash = key.indexOf('/', slash + 1)) {
      String directory = key.substring(0, slash + 1);
      if (!tree.selection().mayContain(tree.nameOf(directory))) {
        if (!directory.equals(lastSkipped)) {
          lastSkipped = directory;
          ranges.skip(directory);
        }
        return;
      }
    }
  }

  @Override
  public void close() {
    ranges.close();
    if (sorted != null) {
      sorted.close();
    }
  }
}
