package dev.barge.core.list;

import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One listing of keys, sped up by further ones that start at split points ahead of it. It changes
 * over to such a range only where the two overlap, so no key is lost, in whatever order the store
 * lists.
 */
final class ParallelListing implements AutoCloseable {
  /** A little under a page, so that a range mostly ends just inside the next. */
  private static final int RANGE_KEYS = 900;

  private static final int RANGES_AHEAD = 8;

  private final TaskGroup tasks;
  private final Tree tree;
  private final String prefix;
  private final Deque<Range> ahead = new ArrayDeque<>();
  private SplitPoints splitPoints;
  private Range current;

  /** The last key that the reader has had, if all have been in order; otherwise empty. */
  private String reached = "";

  private record Range(String after, Listing listing, Pager pager) {}

  ParallelListing(
      TaskGroup tasks, Tree tree, String prefix, Listing first, SplitPoints splitPoints) {
    this.tasks = tasks;
    this.tree = tree;
    this.prefix = prefix;
    this.splitPoints = splitPoints;
    this.current = range(prefix, first);
  }

  /** Has the next keys fetched in the background. */
  void start() {
    if (!hasPassedSplitPoint()) {
      current.pager().start();
    }
    fanOut();
  }

  /** The keys so far were in order, and this was the last of them. */
  void reached(String key) {
    reached = key;
  }

  /** The next keys, or null. */
  @Nullable List<Entry> next() throws StoreException {
    while (hasPassedSplitPoint()) {
      List<Entry> beyond = changeOver(ahead.removeFirst());
      if (beyond != null) {
        reached = "";
        return beyond;
      }
    }
    reached = "";
    return current.pager().next();
  }

  private boolean hasPassedSplitPoint() {
    return !ahead.isEmpty()
        && !current.pager().hasEnded()
        && Names.compare(ahead.getFirst().after(), reached) < 0;
  }

  /** What the range has beyond the overlap, or null if there is no overlap. */
  private @Nullable List<Entry> changeOver(Range range) {
    try {
      List<Entry> keys = range.pager().next();
      for (int i = 0; keys != null && i < keys.size(); i++) {
        if (keys.get(i).path().equals(reached)) {
          current.pager().close();
          current = range;
          return keys.subList(i + 1, keys.size());
        }
      }
    } catch (StoreException e) {
      // The store may not take a starting key. The current range will meet any other fault itself.
      dropRangesAhead();
    }
    range.pager().close();
    return null;
  }

  private void fanOut() {
    while (ahead.size() < RANGES_AHEAD && !current.pager().hasEnded()) {
      String from = (ahead.isEmpty() ? current : ahead.getLast()).after();
      from = Names.compare(reached, from) < 0 ? from : reached;
      String name = splitPoints.after(tree.nameOf(from), RANGE_KEYS);
      if (name == null || !name.startsWith(tree.nameOf(prefix))) {
        splitPoints = SplitPoints.NONE;
        return;
      }
      String after = tree.pathOf(name);
      ahead.add(range(after, tree.store().as(KeyAccess.class).keys(prefix, after)));
      ahead.getLast().pager().start();
    }
  }

  private Range range(String after, Listing listing) {
    return new Range(after, listing, new Pager(tasks, tree.uri(), listing, 1));
  }

  /** No more is wanted of the directory in which the last keys ended. */
  void skip(String directory) {
    current.listing().skip(directory);
    // Going on from a range would undo the jump.
    while (!ahead.isEmpty()
        && Names.compare(
                ahead.getFirst().after(), directory + Character.toString(Character.MAX_CODE_POINT))
            < 0) {
      ahead.removeFirst().pager().close();
    }
  }

  /** These keys and all that are left. Only before {@link #reached}. */
  SortedEntries sortAll(List<Entry> taken) throws StoreException {
    dropRangesAhead();
    return current.pager().sortAll(taken);
  }

  private void dropRangesAhead() {
    splitPoints = SplitPoints.NONE;
    ahead.forEach(range -> range.pager().close());
    ahead.clear();
  }

  @Override
  public void close() {
    dropRangesAhead();
    current.pager().close();
  }
}
