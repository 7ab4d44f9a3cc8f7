package dev.barge.core.list;

import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** Items in the unsigned UTF-8 order of their names, for one thread. */
public interface Cursor extends AutoCloseable {
  /** Starts fetching in the background. Optional. */
  default void start() {}

  /** The next item, or null at the end. A failed listing throws; it never just ends. */
  @Nullable Item next() throws StoreException;

  @Override
  default void close() {}

  /** Sees each item as it is read, and gives the one to take its place. */
  interface Mapper {
    Item map(Item item) throws StoreException;
  }

  default Cursor map(Mapper mapper) {
    Cursor items = this;
    return new Cursor() {
      @Override
      public void start() {
        items.start();
      }

      @Override
      public @Nullable Item next() throws StoreException {
        Item item = items.next();
        return item == null ? null : mapper.map(item);
      }

      @Override
      public void close() {
        items.close();
      }
    };
  }
}
