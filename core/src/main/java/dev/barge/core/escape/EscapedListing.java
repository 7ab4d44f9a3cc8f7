package dev.barge.core.escape;

import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A listing under the original names, of those that have the prefix. */
record EscapedListing(EscapedStore store, Listing under, String prefix) implements Listing {
  @Override
  public @Nullable List<Entry> nextPage() throws StoreException {
    List<Entry> page = under.nextPage();
    return page == null
        ? null
        : page.stream()
            .map(store::original)
            .filter(entry -> entry.path().startsWith(prefix))
            .toList();
  }

  @Override
  public void skip(String directory) {
    under.skip(store.stored(directory));
  }

  @Override
  public void close() {
    under.close();
  }
}
