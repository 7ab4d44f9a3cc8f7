package dev.barge.core.escape;

import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A listing under the original names, of those that have the prefix and sort after {@code after}.
 */
record EscapedListing(EscapedStore store, Listing under, String prefix, @Nullable String after)
    implements Listing {
  @Override
  public @Nullable List<Entry> nextPage() throws StoreException {
    List<Entry> page = under.nextPage();
    return page == null ? null : page.stream().map(store::original).filter(this::isWanted).toList();
  }

  private boolean isWanted(Entry entry) {
    return entry.path().startsWith(prefix)
        && (after == null || Names.compare(entry.path(), after) > 0);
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
