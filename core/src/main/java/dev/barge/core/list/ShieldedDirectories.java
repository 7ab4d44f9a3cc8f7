package dev.barge.core.list;

import dev.barge.core.run.Workplace;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A source's items, with each directory's access less what its ACL denies, which no listing shows.
 */
public record ShieldedDirectories(Workplace workplace, Cursor items) implements Cursor {
  /** Exact modes and ACLs need no such care. */
  public static boolean areNeeded(Set<Attribute> preserved) {
    return !preserved.contains(Attribute.MODE) && !preserved.contains(Attribute.ACL);
  }

  public static Cursor among(Cursor items, Set<Attribute> preserved, Workplace workplace) {
    return areNeeded(preserved) ? new ShieldedDirectories(workplace, items) : items;
  }

  @Override
  public void start() {
    items.start();
  }

  @Override
  public @Nullable Item next() throws StoreException {
    Item item = items.next();
    return item == null || !item.entry().isDirectory()
        ? item
        : new Item(
            item.name(), of(workplace, item.store(), item.entry()), item.store(), item.selected());
  }

  /** Takes a call only for a directory that has an ACL, and whose mode lets everyone in. */
  public static Entry of(Workplace workplace, Store store, Entry entry) throws StoreException {
    Access listed = entry.access();
    if (!entry.isDirectory() || listed == null || !entry.hasAcl()) {
      return entry;
    }
    try {
      return entry.withAccess(
          workplace
              .retrier()
              .call(store.uri(entry.path()), attempt -> store.details(entry))
              .attributes()
              .access());
    } catch (StoreException e) {
      if (!e.isAnswer()) {
        throw e;
      }
      // An ACL that cannot be read may deny anything.
      return entry.withAccess(new Access(listed.mode() & 0700, null));
    }
  }

  @Override
  public void close() {
    items.close();
  }
}
