package dev.barge.core.list;

import dev.barge.core.runtime.Resources;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.Traits.Flag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One listing of keys, sped up by further ones that start at guessed points ahead of it. It changes
 * over to such a range only where the two overlap, so a bad guess costs a request and never a key.
 * There are no more guesses than pages, so it makes at most twice the requests of one scan.
 */
final class ParallelListing implements AutoCloseable {
  /** For each of two listings. More than two share as much. */
  private static final long MAX_KEYS_AHEAD =
      Math.min(100_000, Runtime.getRuntime().maxMemory() / 8192);

  /** A shorter listing would be over before a guess had paid. */
  private static final int MIN_PAGES_TO_SPLIT = 3;

  private final TaskGroup tasks;
  private final BucketKeys keys;
  private final SplitPoints splitPoints = new SplitPoints();

  /** In order. The reader is in the first. */
  private final List<Range> ranges = new ArrayList<>();

  private boolean inOrder;
  private boolean splits;
  private boolean runsAhead;
  private int pageKeys;
  private long pagesAskedFor;
  private long keysFound;
  private long guesses;

  /** Change-overs that were made, less those that found no overlap. */
  private long overlaps;

  private static final class Range {
    final String after;
    final Listing listing;
    final Deque<List<Entry>> unread = new ArrayDeque<>();

    /** It has nothing more to list up to here. */
    String reached;

    List<Entry> lastPage = List.of();
    String skipped = "";
    boolean maySplit;
    volatile boolean ended;
    @Nullable Future<Boolean> fetching;
    @Nullable StoreException failure;

    Range(String after, Listing listing) {
      this.after = after;
      this.reached = after;
      this.listing = listing;
    }

    boolean hasPassed(@Nullable Range next) {
      return next != null && Names.compare(reached, next.after) > 0;
    }

    long keysHeld(int pageKeys) {
      return (long) pageKeys * (unread.size() + (fetching == null ? 0 : 1));
    }

    void close() {
      ended = true;
      listing.close();
    }
  }

  /** Only a listing that may be {@code inOrder} skips directories, or is split. */
  ParallelListing(TaskGroup tasks, BucketKeys keys, boolean inOrder) {
    this.tasks = tasks;
    this.keys = keys;
    this.inOrder = inOrder;
    // A scan that passes over most keys would have no use for the ranges.
    this.splits =
        keys.tree().store().traits().has(Flag.LISTS_RANGES)
            && keys.tree().selection().bound() == null;
    ranges.add(new Range("", keys.after("")));
  }

  /** Has the next page fetched in the background. */
  synchronized void start() {
    Range first = ranges.get(0);
    if (first.unread.isEmpty() && wantsPage(0)) {
      fetch(first);
    }
  }

  /** The next keys, or null. */
  @Nullable List<Entry> next() throws StoreException {
    synchronized (this) {
      pagesAskedFor++;
    }
    while (true) {
      Future<Boolean> awaited;
      synchronized (this) {
        Range first = ranges.get(0);
        List<Entry> page = first.unread.pollFirst();
        if (page == null && first.failure != null) {
          throw first.failure;
        }
        advance();
        if (page != null || first.ended) {
          return page;
        }
        awaited = first.fetching != null ? first.fetching : changeOver(first);
      }
      if (awaited != null) {
        Threads.await(awaited);
      }
    }
  }

  /** Goes on in the last range that the first has passed, or returns what that must wait for. */
  private @Nullable Future<Boolean> changeOver(Range first) {
    while (first.hasPassed(following(1))) {
      ranges.remove(1).close();
    }
    Range next = ranges.get(1);
    if (next.unread.isEmpty() && wantsPageItself(next)) {
      fetch(next);
    }
    if (next.unread.isEmpty() && next.fetching != null) {
      return next.fetching;
    }
    List<Entry> rest = beyond(first.lastPage, next.unread.pollFirst());
    overlaps += rest == null ? -1 : 1;
    if (rest != null) {
      next.unread.addFirst(rest);
    }
    ranges.remove(rest == null ? 1 : 0).close();
    // The store may not take a starting key. The first range will meet any other fault itself.
    if (overlaps < 0) {
      stopSplitting();
    }
    return null;
  }

  /** What a page has after the end of an earlier one. Null unless it repeats just that end. */
  private static @Nullable List<Entry> beyond(List<Entry> earlier, @Nullable List<Entry> page) {
    Set<String> given = earlier.stream().map(Entry::path).collect(Collectors.toSet());
    String last = earlier.get(earlier.size() - 1).path();
    for (int i = 0; page != null && i < page.size() && given.contains(page.get(i).path()); i++) {
      if (page.get(i).path().equals(last)) {
        return page.subList(i + 1, page.size());
      }
    }
    return null;
  }

  /** Fetches what there is room for, the nearest first. A reader of one page gets only one more. */
  private void advance() {
    start();
    if (pagesAskedFor < 2 || !splits || !inOrder) {
      return;
    }
    if (!runsAhead) {
      runsAhead = true;
      tasks.listingsAhead().incrementAndGet();
    }
    long share = 2 * MAX_KEYS_AHEAD / Math.max(2, tasks.listingsAhead().get());
    long free = Resources.lookupsAtOnce() - ranges.stream().filter(r -> r.fetching != null).count();
    long all = ranges.stream().mapToLong(range -> range.keysHeld(pageKeys)).sum();
    long nearer = 0;
    // A dense stretch is split even though the ranges beyond it hold their share.
    for (int i = 0; i < ranges.size() && nearer < share && all < 2 * share; i++) {
      Range range = ranges.get(i);
      if (range.maySplit) {
        split(i);
      }
      if (free > 0 && wantsPage(i)) {
        fetch(range);
        free--;
        all += pageKeys;
      }
      nearer += range.keysHeld(pageKeys);
    }
  }

  private void split(int index) {
    Range range = ranges.get(index);
    Range next = following(index);
    range.maySplit = false;
    long pages = keysFound / pageKeys;
    long most = pages - guesses;
    if (pages >= MIN_PAGES_TO_SPLIT && most > 0 && !range.ended && !range.hasPassed(next)) {
      List<String> points =
          splitPoints.between(range.reached, next == null ? null : next.after, most).stream()
              .filter(point -> point.startsWith(keys.prefix()))
              .toList();
      guesses += points.size();
      ranges.addAll(
          index + 1, points.stream().map(point -> new Range(point, keys.after(point))).toList());
    }
  }

  private @Nullable Range following(int index) {
    return index + 1 < ranges.size() ? ranges.get(index + 1) : null;
  }

  private boolean wantsPage(int index) {
    Range range = ranges.get(index);
    return wantsPageItself(range) && !range.hasPassed(following(index));
  }

  private static boolean wantsPageItself(Range range) {
    return range.fetching == null && !range.ended && range.failure == null;
  }

  private void fetch(Range range) {
    range.fetching =
        tasks.lookUp(
            () -> {
              try {
                List<Entry> page =
                    range.ended ? null : tasks.nextPage(keys.tree().uri(), range.listing);
                arrived(range, page == null ? null : keys.arrange(page));
              } catch (StoreException e) {
                failed(range, e);
              }
              return true;
            });
  }

  private synchronized void failed(Range range, StoreException failure) {
    range.fetching = null;
    range.failure = failure;
  }

  private synchronized void arrived(Range range, @Nullable List<Entry> page) throws StoreException {
    range.fetching = null;
    int index = ranges.indexOf(range);
    if (index < 0 || range.ended) {
      return;
    }
    if (page == null) {
      range.ended = true;
    } else if (!page.isEmpty()) {
      range.unread.addLast(page);
      inOrder = inOrder && rises(range.reached, page);
      if (inOrder) {
        goPast(page, range, following(index));
      } else {
        stopSplitting();
      }
    }
    if (pagesAskedFor > 1) {
      advance();
    }
  }

  private void goPast(List<Entry> page, Range range, @Nullable Range next) throws StoreException {
    range.lastPage = page;
    pageKeys = Math.max(pageKeys, page.size());
    range.reached = page.get(page.size() - 1).path();
    String unwanted = keys.unwantedAround(range.reached);
    if (unwanted != null) {
      skip(range, unwanted);
    } else if (splits) {
      keysFound +=
          next == null || !range.hasPassed(next)
              ? page.size()
              : page.stream().filter(key -> Names.compare(key.path(), next.after) <= 0).count();
      range.maySplit = page.size() == pageKeys;
      if (range.maySplit) {
        splitPoints.learn(page);
      }
    }
  }

  /** Going on from a range in the directory would undo the jump. */
  private void skip(Range range, String directory) {
    if (!directory.equals(range.skipped)) {
      range.skipped = directory;
      range.listing.skip(directory);
    }
    int index = ranges.indexOf(range);
    while (index + 1 < ranges.size() && ranges.get(index + 1).after.startsWith(directory)) {
      ranges.remove(index + 1).close();
    }
  }

  /** Whether a page is in order, and none of it is before the text. */
  static boolean rises(String from, List<Entry> page) {
    String previous = from;
    for (Entry entry : page) {
      if (Names.compare(previous, entry.path()) > 0) {
        return false;
      }
      previous = entry.path();
    }
    return true;
  }

  private void stopSplitting() {
    splits = false;
    if (runsAhead) {
      runsAhead = false;
      tasks.listingsAhead().decrementAndGet();
    }
    while (ranges.size() > 1) {
      ranges.remove(ranges.size() - 1).close();
    }
  }

  @Override
  public synchronized void close() {
    stopSplitting();
    ranges.get(0).close();
  }
}
