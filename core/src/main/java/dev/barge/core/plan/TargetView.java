package dev.barge.core.plan;

import dev.barge.core.list.Item;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Restart;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreConsumer;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** What the target already holds, read in step with the source. Names asked for never go back. */
public final class TargetView {
  private final Lookahead items;
  private final StoreConsumer<Item> passed;

  /** Files and links that only the target has, and that may block a later directory. */
  private final Deque<Item> obstacles = new ArrayDeque<>();

  private @Nullable String lastMatched;

  /** {@code passed} takes each item that no source asked for. */
  public TargetView(Lookahead items, StoreConsumer<Item> passed) {
    this.items = items;
    this.passed = passed;
  }

  /** The target's entry of this name. */
  public @Nullable Entry at(String name) throws StoreException {
    Item item = advanceTo(name);
    if (item == null || !item.name().equals(name)) {
      return null;
    }
    lastMatched = name;
    return item.entry();
  }

  /** Skips a name that the source cannot read, so that nothing in it counts as stale. */
  public void passUnknown(String name) throws StoreException {
    at(name);
    if (name.endsWith("/")) {
      for (Item item = items.peek();
          item != null && item.name().startsWith(name);
          item = items.peek()) {
        items.next();
      }
    }
  }

  /** The directory of this name, which in a bucket may be no more than a prefix of keys. */
  public @Nullable Entry directory(String name) throws StoreException {
    Item item = advanceTo(name);
    if (item == null || !item.name().startsWith(name)) {
      return null;
    }
    lastMatched = name;
    return item.name().equals(name) ? item.entry() : Entry.directory(name, 0, null);
  }

  /** A file or link that has the name of this directory. Call after {@link #directory}. */
  @Nullable Item obstacleTo(String directory) {
    dropObstaclesBefore(directory);
    Item last = obstacles.peekLast();
    return last != null && last.name().length() == directory.length() - 1 ? last : null;
  }

  /** Whether a directory has the name of this file. Call after {@link #at}. */
  boolean hasDirectoryNamed(String file) throws StoreException {
    return items.directoryNamed(file) != null;
  }

  /** Passes the rest of the directory that the last name asked for is in or below. */
  void passRestOf(String directory) throws StoreException {
    for (Item item = items.peek();
        item != null && item.name().startsWith(directory);
        item = items.peek()) {
      pass(item);
      items.next();
    }
  }

  /** Passes all that is left, unless the walk is to start over. */
  public void drain(Restart restart) throws StoreException {
    for (Item item = items.next(); item != null && !restart.isRequested(); item = items.next()) {
      pass(item);
    }
  }

  private @Nullable Item advanceTo(String name) throws StoreException {
    Item item = items.peek();
    while (item != null && Names.compare(item.name(), name) < 0) {
      pass(item);
      items.next();
      item = items.peek();
    }
    return item;
  }

  private void pass(Item item) throws StoreException {
    // A directory that cannot be listed is reported even if the source has it too.
    if (item.name().equals(lastMatched) && !item.isUnlisted()) {
      return;
    }
    passed.accept(item);
    if (!item.isLeaf() || item.isUnlisted()) {
      return;
    }
    // In a bucket, an empty object is one way to mark a directory.
    if (item.store().traits().has(Flag.DIRECTORIES_TAKE_NAMES) || item.entry().size() > 0) {
      dropObstaclesBefore(item.name());
      obstacles.addLast(item);
    }
  }

  private void dropObstaclesBefore(String name) {
    while (!obstacles.isEmpty() && !name.startsWith(obstacles.getLast().name())) {
      obstacles.removeLast();
    }
  }
}
