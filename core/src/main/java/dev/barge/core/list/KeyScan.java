package dev.barge.core.list;

import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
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

  KeyScan(
      TaskGroup tasks, Tree tree, @Nullable AtomicBoolean disorderSeen, @Nullable Restart restart) {
    this.restart = restart;
    this.tree = tree;
    this.disorderSeen = disorderSeen;
    String root = tree.root().path();
    String prefix = tree.name().isEmpty() ? tree.selection().prefix() : "";
    this.oneLevel = tree.selection().topLevelOnly() && prefix.isEmpty();
    this.inOrder = !tree.store().traits().has(Flag.LISTS_UNSORTED);
    this.ranges =
        new ParallelListing(
            tasks,
            new BucketKeys(tree, root + prefix, oneLevel),
            inOrder && (disorderSeen == null || !disorderSeen.get()));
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
        fetched = fetched.stream().filter(this::isAtTop).toList();
      }
      inOrder = inOrder && ParallelListing.rises(Objects.requireNonNullElse(lastKey, ""), fetched);
      if (mustSort()) {
        if (lastKey == null) {
          sorted = SortedEntries.of(fetched, ranges::next);
        } else {
          abandon();
        }
      } else if (!fetched.isEmpty()) {
        lastKey = fetched.get(fetched.size() - 1).path();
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

  @Override
  public void close() {
    ranges.close();
    if (sorted != null) {
      sorted.close();
    }
  }
}
