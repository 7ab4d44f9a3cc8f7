package dev.barge.http;

import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows the pages of one listing, and fails one that would never end, in constant memory. */
public final class PaginationGuard {
  /** A bucket can give an empty page for every thousand deleted versions. */
  private static final int MAX_EMPTY_PAGES = 100_000;

  private long pages;
  private int emptyPages;

  // Those of the last page whose number was a power of two. A loop of any length comes back to one.
  private @Nullable String earlierToken;
  private @Nullable String earlierFile;

  /** Takes a page that says that there is another, and the token that asks for that one. */
  public void add(String uri, List<Entry> page, String token) throws StoreException {
    String file = lastFile(page);
    if (token.equals(earlierToken) || (file != null && file.equals(earlierFile))) {
      throw endless(uri, "goes round in a circle");
    }
    emptyPages = page.isEmpty() ? emptyPages + 1 : 0;
    if (emptyPages > MAX_EMPTY_PAGES) {
      throw endless(uri, "has over " + MAX_EMPTY_PAGES + " empty pages in a row");
    }
    if (Long.bitCount(++pages) == 1) {
      earlierToken = token;
      earlierFile = file;
    }
  }

  /** A directory would not do, since servers may give one again on the next page. */
  private static @Nullable String lastFile(List<Entry> page) {
    for (int i = page.size() - 1; i >= 0; i--) {
      if (page.get(i).isFile()) {
        return page.get(i).path();
      }
    }
    return null;
  }

  private static StoreException endless(String uri, String how) {
    return StoreException.failed(
        uri, "the server's listing " + how + ". Check the endpoint, and any proxy before it.");
  }
}
