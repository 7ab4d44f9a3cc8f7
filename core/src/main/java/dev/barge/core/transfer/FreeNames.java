package dev.barge.core.transfer;

import dev.barge.core.run.Workplace;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The names that neither a file nor a directory has. In a bucket, it lists a directory once, and
 * not each name.
 */
final class FreeNames {
  private static final int MAX_REMEMBERED_DIRECTORIES = 1000;

  private final Workplace workplace;
  private final Store store;
  private final Map<String, FirstPage> pages = new HashMap<>();

  private record FirstPage(Set<String> directories, boolean isAll) {}

  FreeNames(Workplace workplace, Store store) {
    this.workplace = workplace;
    this.store = store;
  }

  boolean has(String path) throws StoreException {
    FirstPage page = store.traits().directoriesTakeNames() ? null : firstPage(Names.parent(path));
    return (page == null || !page.isAll())
        ? workplace.stat(store, path) == null
        : !page.directories().contains(path + "/") && workplace.statFile(store, path) == null;
  }

  /** Files that come together wait for one listing. */
  private synchronized FirstPage firstPage(String directory) throws StoreException {
    FirstPage page = pages.get(directory);
    if (page != null) {
      return page;
    }
    String uri = store.uri(directory);
    try (Listing listing = store.children(directory)) {
      List<Entry> entries =
          workplace
              .retrier()
              .call(uri, attempt -> Objects.requireNonNullElse(listing.nextPage(), List.of()));
      page =
          new FirstPage(
              entries.stream()
                  .filter(Entry::isDirectory)
                  .map(Entry::path)
                  .collect(Collectors.toSet()),
              workplace.retrier().call(uri, attempt -> listing.nextPage() == null));
    }
    if (pages.size() >= MAX_REMEMBERED_DIRECTORIES) {
      pages.clear();
    }
    pages.put(directory, page);
    return page;
  }
}
