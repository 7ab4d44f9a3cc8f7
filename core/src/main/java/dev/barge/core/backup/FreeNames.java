package dev.barge.core.backup;

import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.BoundedCache;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names that neither a file nor a directory has. In a bucket, it lists a directory once, and
 * not each name.
 */
final class FreeNames {

  private final TaskGroup tasks;
  private final Store store;
  private final BoundedCache<String, FirstPage> pages = new BoundedCache<>(1000);

  private record FirstPage(Set<String> directories, boolean isAll) {}

  FreeNames(TaskGroup tasks, Store store) {
    this.tasks = tasks;
    this.store = store;
  }

  boolean has(String path) throws StoreException {
    FirstPage page =
        store.traits().has(Flag.DIRECTORIES_TAKE_NAMES) ? null : firstPage(Names.parent(path));
    return (page == null || !page.isAll())
        ? tasks.stat(store, path) == null
        : !page.directories().contains(path + "/") && tasks.statFile(store, path) == null;
  }

  /** Files that come together wait for one listing. */
  private synchronized FirstPage firstPage(String directory) throws StoreException {
    return pages.get(directory, () -> list(directory));
  }

  private FirstPage list(String directory) throws StoreException {
    TaskGroup.Page listed = tasks.firstPage(store.uri(directory), store.children(directory));
    Stream<String> directories =
        listed.entries().stream().filter(Entry::isDirectory).map(Entry::path);
    return new FirstPage(directories.collect(Collectors.toSet()), listed.isAll());
  }
}
