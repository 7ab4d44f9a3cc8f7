package dev.barge.store;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A listing in progress, used by one thread at a time. It does no I/O until asked for a page. */
public interface Listing extends AutoCloseable {
  /** The next page, which may be empty, or null at the end. May be called again after a failure. */
  @Nullable List<Entry> nextPage() throws StoreException;

  /** Reads on until a page has such an entry. */
  static boolean anyMatch(Listing listing, Predicate<Entry> wanted) throws StoreException {
    for (List<Entry> page = listing.nextPage(); page != null; page = listing.nextPage()) {
      if (page.stream().anyMatch(wanted)) {
        return true;
      }
    }
    return false;
  }

  /** A hint that no more entries are wanted from a directory in which the last page ended. */
  default void skip(String directory) {}

  @Override
  default void close() {}
}
