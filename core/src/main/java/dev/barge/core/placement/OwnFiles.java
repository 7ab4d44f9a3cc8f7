package dev.barge.core.placement;

import dev.barge.core.list.Item;
import dev.barge.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Barge's own files and directories: state, reports, manifests and backups. */
public final class OwnFiles {
  private final List<Own> all = new ArrayList<>();

  private record Own(String storeIdentity, String path, Predicate<String> rest) {}

  /** Adds a file, or with a trailing slash a directory and all that is in it. */
  public void add(Store store, String path) {
    add(store, path, path.endsWith("/") ? rest -> true : String::isEmpty);
  }

  /** Adds the paths that start like this, and whose rest passes the test. */
  public void add(Store store, String start, Predicate<String> rest) {
    all.add(new Own(store.identity(), start, rest));
  }

  public boolean holds(Item item) {
    String path = item.entry().path();
    for (Own own : all) {
      if (path.startsWith(own.path())
          && own.rest().test(path.substring(own.path().length()))
          && own.storeIdentity().equals(item.store().identity())) {
        return true;
      }
    }
    return false;
  }
}
