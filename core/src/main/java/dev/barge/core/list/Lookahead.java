package dev.barge.core.list;

import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cursor whose next items can be seen before they are taken. */
public final class Lookahead implements AutoCloseable {
  /** Between "x" and "x/" come only names like "x.bak", so a short look is nearly always enough. */
  private static final int MAX_ITEMS_AHEAD = 2000;

  private final Cursor cursor;
  private boolean ended;
  private final List<Item> ahead = new ArrayList<>();

  public Lookahead(Cursor cursor) {
    this.cursor = cursor;
    cursor.start();
  }

  public @Nullable Item peek() throws StoreException {
    return peek(0);
  }

  public @Nullable Item next() throws StoreException {
    return ahead.isEmpty() ? fetch() : ahead.remove(0);
  }

  /** The first coming item in a directory that has the same name as a file, if any. */
  public @Nullable Item directoryNamed(String fileName) throws StoreException {
    for (int i = 0; i < MAX_ITEMS_AHEAD; i++) {
      Item item = peek(i);
      if (item == null || !item.name().startsWith(fileName)) {
        return null;
      }
      char following =
          item.name().length() > fileName.length() ? item.name().charAt(fileName.length()) : 0;
      if (following >= '/' && !item.isMissing()) {
        return following == '/' ? item : null;
      }
    }
    return null;
  }

  /** Reads to the end, and fails if items from different trees need the same name. */
  public void requireNoCollision() throws StoreException {
    for (Item item = next(); item != null; item = next()) {
      Item inside = item.entry().isFile() ? directoryNamed(item.name()) : null;
      if (inside != null && !inside.uri().startsWith(item.uri() + "/")) {
        throw MergedCursor.collision(item, inside);
      }
    }
  }

  private @Nullable Item peek(int index) throws StoreException {
    while (ahead.size() <= index) {
      Item item = fetch();
      if (item == null) {
        return null;
      }
      ahead.add(item);
    }
    return ahead.get(index);
  }

  @Override
  public void close() {
    cursor.close();
  }

  /** A cursor that has ended is not asked again. */
  private @Nullable Item fetch() throws StoreException {
    Item item = ended ? null : cursor.next();
    ended = item == null;
    return item;
  }
}
