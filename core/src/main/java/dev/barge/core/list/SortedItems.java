package dev.barge.core.list;

import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts items by key, on disk once they outgrow memory. For one thread. */
public final class SortedItems implements AutoCloseable {
  private final SortedEntries entries = new SortedEntries();
  private final List<Store> stores = new ArrayList<>();

  /** An item with the key that it was added under. */
  public record Keyed(String key, Item item) {}

  /** The key must hold no NUL character. */
  public void add(String key, Item item) throws StoreException {
    if (!stores.contains(item.store())) {
      stores.add(item.store());
    }
    String store = Integer.toString(stores.indexOf(item.store()));
    String nameLength = Integer.toString(item.name().length());
    String fields = String.join("\0", key, store, nameLength, item.name() + item.entry().path());
    entries.addAll(List.of(item.entry().at(fields)));
  }

  /** The next item, or null. Nothing may be added after the first call. */
  public @Nullable Keyed next() throws StoreException {
    Entry entry = entries.next();
    if (entry == null) {
      return null;
    }
    String[] fields = entry.path().split("\0", 4);
    int nameLength = Integer.parseInt(fields[2]);
    return new Keyed(
        fields[0],
        new Item(
            fields[3].substring(0, nameLength),
            entry.at(fields[3].substring(nameLength)),
            stores.get(Integer.parseInt(fields[1]))));
  }

  @Override
  public void close() {
    entries.close();
  }
}
