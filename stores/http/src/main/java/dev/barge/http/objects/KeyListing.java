package dev.barge.http.objects;

import dev.barge.http.PaginationGuard;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A listing of keys, a page a request. */
final class KeyListing implements Listing {
  private final ObjectStore store;
  private PageRequest next;
  private PaginationGuard guard = new PaginationGuard();
  private boolean ended;

  KeyListing(ObjectStore store, String prefix, boolean oneLevel, String after, int keys) {
    this.store = store;
    this.next = new PageRequest(prefix, oneLevel, keys, after, null);
  }

  @Override
  public @Nullable List<Entry> nextPage() throws StoreException {
    if (ended) {
      return null;
    }
    Page page = store.list(next);
    String token = page.nextToken();
    if (token != null && (token.isEmpty() || token.equals(next.token()))) {
      throw broken("does not advance");
    }
    if (!next.oneLevel() && !page.prefixes().isEmpty()) {
      throw StoreException.failed(
          store.uri(next.prefix()),
          "the server's listing leaves out what is below "
              + page.prefixes().get(0)
              + ", though all keys were asked for. Check the endpoint and the kind of bucket.");
    }
    List<Entry> entries = page.entries();
    for (Entry entry : entries) {
      if (!entry.path().startsWith(next.prefix())) {
        throw broken("has a key outside the prefix");
      }
    }
    if (token != null) {
      guard.add(store.uri(next.prefix()), entries, token);
    }
    next = new PageRequest(next.prefix(), next.oneLevel(), next.keys(), next.after(), token);
    ended = token == null;
    return entries;
  }

  private StoreException broken(String how) {
    return StoreException.unavailable(
        store.uri(next.prefix()), "the server's listing " + how + ".");
  }

  @Override
  public void skip(String directory) {
    if (store.startsAfter()) {
      String beyond = directory + Character.toString(Character.MAX_CODE_POINT);
      next = new PageRequest(next.prefix(), next.oneLevel(), next.keys(), beyond, null);
      guard = new PaginationGuard();
    }
  }
}
