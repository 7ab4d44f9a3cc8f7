package dev.barge.core.list;

import dev.barge.core.runtime.Resources;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Walks a file system depth first, while the directories just ahead are listed in parallel. */
final class DirectoryWalk implements Cursor {
  private static final int DIRECTORIES_AHEAD = 16;
  private static final int ITEMS_AHEAD = 1000;

  /** A directory that is listed ahead of its turn holds about this many entries at most. */
  private static final int PREFETCHED_ENTRIES = 2000;

  private final TaskGroup tasks;
  private final Tree tree;
  private final Deque<Level> levels = new ArrayDeque<>();
  private @Nullable Pager root;

  /** An item in line, with its listing if it is a directory to enter. */
  private record Upcoming(Item item, @Nullable Pager pager) {}

  /** A directory being read. */
  private final class Level {
    final SortedEntries entries;
    final Deque<Upcoming> upcoming = new ArrayDeque<>();
    int directoriesAhead;

    Level(SortedEntries entries) {
      this.entries = entries;
    }

    @Nullable Upcoming next() throws StoreException {
      // A large directory stays open until its turn.
      int most = Math.min(DIRECTORIES_AHEAD, Resources.lookupsAtOnce());
      while (directoriesAhead < most && upcoming.size() < ITEMS_AHEAD) {
        Entry entry = entries.next();
        if (entry == null) {
          break;
        }
        Item item = tree.item(entry);
        if (item != null) {
          boolean enter = entry.isDirectory() && tree.selection().mayContain(item.name());
          upcoming.addLast(new Upcoming(item, enter ? prefetch(entry) : null));
        }
      }
      Upcoming first = upcoming.pollFirst();
      if (first != null && first.pager() != null) {
        directoriesAhead--;
      }
      return first;
    }

    private Pager prefetch(Entry directory) {
      directoriesAhead++;
      Pager pager = pager(directory);
      pager.start();
      return pager;
    }

    void close() {
      entries.close();
      for (Upcoming unvisited : upcoming) {
        if (unvisited.pager() != null) {
          unvisited.pager().close();
        }
      }
    }
  }

  DirectoryWalk(TaskGroup tasks, Tree tree) {
    this.tasks = tasks;
    this.tree = tree;
    this.root = pager(tree.root());
  }

  private Pager pager(Entry directory) {
    Store store = tree.store();
    return new Pager(
        tasks, store.uri(directory.path()), store.children(directory.path()), PREFETCHED_ENTRIES);
  }

  @Override
  public void start() {
    if (root != null) {
      root.start();
    }
  }

  @Override
  public @Nullable Item next() throws StoreException {
    Pager first = root;
    root = null;
    if (first != null && tree.name().isEmpty()) {
      levels.push(new Level(first.sortAll()));
    } else if (first != null) {
      Item item = tree.item(tree.root());
      if (item != null) {
        return enter(item, first);
      }
      first.close();
    }
    while (!levels.isEmpty()) {
      Upcoming next = levels.getFirst().next();
      if (next != null) {
        return next.pager() == null ? next.item() : enter(next.item(), next.pager());
      }
      levels.pop().close();
    }
    return null;
  }

  /** A directory that cannot be listed fails alone, and never passes for an empty one. */
  private Item enter(Item directory, Pager pager) throws StoreException {
    try {
      levels.push(new Level(pager.sortAll()));
      return directory;
    } catch (StoreException e) {
      return directory.with(unlisted(directory.entry().path(), e));
    }
  }

  static Entry unlisted(String directory, StoreException failure) throws StoreException {
    if (failure.isCancelled()) {
      throw failure;
    }
    return Entry.unusable(directory, "cannot be listed: " + failure.reason());
  }

  @Override
  public void close() {
    if (root != null) {
      root.close();
    }
    levels.forEach(Level::close);
    levels.clear();
  }
}
