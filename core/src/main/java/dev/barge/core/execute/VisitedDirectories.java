package dev.barge.core.execute;

import dev.barge.core.list.Item;
import dev.barge.core.list.SortedItems;
import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The directories that the walk has met, kept on disk. They come back from the top down. */
final class VisitedDirectories implements AutoCloseable {
  // How keys end. The source's directory comes last, after the target's if that exists, and after
  // a note that something chosen lies below it.
  private static final String LISTED = "a";
  private static final String REACHED = "r";
  private static final String SELECTED = "s";
  private static final String ON_THE_WAY = "w";

  private final Store target;

  /** The directories that the walk is in, below which nothing has been chosen so far. */
  private final Deque<SortedItems.Keyed> unreached = new ArrayDeque<>();

  private SortedItems met = new SortedItems();
  private long metCount;

  /**
   * A source's directory.
   *
   * @param listed what the target had in its place
   * @param chosen whether it, or something below it, is part of the job
   */
  record Met(Item source, @Nullable Entry listed, boolean chosen) {}

  VisitedDirectories(Store target) {
    this.target = target;
  }

  void clear() {
    met.close();
    met = new SortedItems();
    unreached.clear();
  }

  void add(Item source, Directory directory) throws StoreException {
    HexFormat hex = HexFormat.of();
    String key = hex.toHexDigits((short) Names.depth(source.name())) + hex.toHexDigits(metCount++);
    Entry entry = source.entry();
    if (!target.traits().realDirectories()) {
      // Its marker must be as private as the directories above it make it.
      Access access = Access.both(entry.access(), directory.access());
      entry = Entry.directory(entry.path(), entry.modifiedMillis(), access).listing(entry.listed());
    }
    Entry listed = directory.existing();
    if (listed != null && !listed.isUnlisted()) {
      met.add(key + LISTED, new Item(source.name(), listed.at(directory.path()), target));
    }
    Item item = new Item(source.name(), entry, source.store());
    met.add(key + (source.selected() ? SELECTED : ON_THE_WAY), item);
    if (source.selected()) {
      reach(source);
    } else {
      leaveAllButParentsOf(source);
      unreached.push(new SortedItems.Keyed(key + REACHED, item));
    }
  }

  /** The directories above a chosen item shield it, changed or not. */
  void reach(Item chosen) throws StoreException {
    leaveAllButParentsOf(chosen);
    while (!unreached.isEmpty()) {
      SortedItems.Keyed parent = unreached.pop();
      met.add(parent.key(), parent.item());
    }
  }

  private void leaveAllButParentsOf(Item item) {
    while (!unreached.isEmpty() && !item.name().startsWith(unreached.getFirst().item().name())) {
      unreached.pop();
    }
  }

  /** Null after the last. Nothing may be added from the first call on. */
  @Nullable Met next() throws StoreException {
    Entry listed = null;
    boolean reached = false;
    for (SortedItems.Keyed next = met.next(); next != null; next = met.next()) {
      if (next.key().endsWith(LISTED)) {
        listed = next.item().entry();
      } else if (next.key().endsWith(REACHED)) {
        reached = true;
      } else {
        return new Met(next.item(), listed, reached || next.key().endsWith(SELECTED));
      }
    }
    return null;
  }

  @Override
  public void close() {
    met.close();
  }
}
