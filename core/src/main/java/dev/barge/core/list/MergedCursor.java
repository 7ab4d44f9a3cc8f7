package dev.barge.core.list;

import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Merges trees by name. Each is opened shortly before its turn, so there may be thousands. */
final class MergedCursor implements Cursor {
  private static final int TREES_AHEAD = 16;

  private final Function<Tree, Cursor> opener;
  private final Deque<Tree> unopened;
  private final Deque<Waiting> waiting = new ArrayDeque<>();
  private final Set<Cursor> open = Collections.newSetFromMap(new IdentityHashMap<>());
  private final PriorityQueue<Head> heads =
      new PriorityQueue<>((a, b) -> Names.compare(a.item().name(), b.item().name()));

  private record Waiting(String firstName, Cursor cursor) {}

  private record Head(Item item, Cursor cursor) {}

  MergedCursor(List<Tree> trees, Function<Tree, Cursor> opener) {
    this.opener = opener;
    List<Tree> sorted = new ArrayList<>(trees);
    sorted.sort((a, b) -> Names.compare(a.name(), b.name()));
    this.unopened = new ArrayDeque<>(sorted);
  }

  @Override
  public void start() {
    while (waiting.size() < TREES_AHEAD && !unopened.isEmpty()) {
      Tree tree = unopened.removeFirst();
      Cursor cursor = opener.apply(tree);
      open.add(cursor);
      cursor.start();
      waiting.addLast(new Waiting(tree.name(), cursor));
    }
  }

  @Override
  public @Nullable Item next() throws StoreException {
    start();
    while (!waiting.isEmpty()
        && (heads.isEmpty()
            || Names.compare(waiting.getFirst().firstName(), heads.element().item().name()) <= 0)) {
      advance(waiting.removeFirst().cursor());
      start();
    }
    if (heads.isEmpty()) {
      return null;
    }
    Item item = take();
    while (!heads.isEmpty() && heads.element().item().name().equals(item.name())) {
      item = unite(item, take());
    }
    return item;
  }

  private Item take() throws StoreException {
    Head head = heads.remove();
    advance(head.cursor());
    return head.item();
  }

  private void advance(Cursor cursor) throws StoreException {
    Item item = cursor.next();
    if (item != null) {
      heads.add(new Head(item, cursor));
    } else {
      open.remove(cursor);
      cursor.close();
    }
  }

  private static Item unite(Item first, Item second) throws StoreException {
    if (first.entry().isDirectory() && second.entry().isDirectory()) {
      Access access = Access.both(first.entry().access(), second.entry().access());
      Entry entry = Entry.directory(first.entry().path(), first.entry().modifiedMillis(), access);
      return new Item(first.name(), entry, first.store(), first.selected() || second.selected());
    }
    if (first.name().endsWith("/") && !first.entry().isFile() && !second.entry().isFile()) {
      return first.entry().isDirectory() ? second : first;
    }
    if (first.entry().path().equals(second.entry().path())
        && first.store().identity().equals(second.store().identity())) {
      return first;
    }
    throw collision(first, second);
  }

  static StoreException collision(Item first, Item second) {
    return StoreException.conflict(
        first.uri() + " and " + second.uri(),
        "both need the name \"" + first.name() + "\" in the target. Copy them to separate places.");
  }

  @Override
  public void close() {
    open.forEach(Cursor::close);
    open.clear();
  }
}
