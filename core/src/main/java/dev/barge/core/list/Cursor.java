package dev.barge.core.list;

import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import org.jspecify.annotations.Nullable;

/** Items in the unsigned UTF-8 order of their names, for one thread. */
public interface Cursor extends AutoCloseable {
  /** Starts fetching in the background. Optional. */
  default void start() {}

  /** The next item, or null at the end. A failed listing throws; it never just ends. */
  @Nullable Item next() throws StoreException;

  @Override
  default void close() {}

  default Cursor map(StoreFunction<Item, Item> mapper) {
    Cursor items = this;
    return new Cursor() {
      @Override
      public void start() {
        items.start();
      }

      @Override
      public @Nullable Item next() throws StoreException {
        Item item = items.next();
        return item == null ? null : mapper.apply(item);
      }

      @Override
      public void close() {
        items.close();
      }
    };
  }
}
