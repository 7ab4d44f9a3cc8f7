package dev.barge.core.delete;

import dev.barge.core.list.Item;
import dev.barge.core.list.SortedItems;
import dev.barge.core.report.Action;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import java.util.ArrayList;
import java.util.List;

/** Removes directories, and objects that mark them, if they end up empty: the deepest first. */
final class EmptyDirectories implements AutoCloseable {
  /** Five digits, less the depth, sort the deepest first. */
  private static final int DEEPEST = 99_999;

  private final Deleter deleter;
  private final SortedItems directories = new SortedItems();

  EmptyDirectories(Deleter deleter) {
    this.deleter = deleter;
  }

  void add(Item directory) throws StoreException {
    directories.add(Integer.toString(DEEPEST - Names.depth(nameOf(directory))), directory);
  }

  /** The name of the directory that an item is or marks. */
  static String nameOf(Item directory) {
    return Names.asDirectory(
        directory.isFolderMarker() ? directory.markedDirectory() : directory.name());
  }

  void remove(StoreFunction<Item, Boolean> mayGo) throws StoreException {
    List<Item> level = new ArrayList<>();
    String depth = "";
    for (SortedItems.Keyed next = directories.next(); next != null; next = directories.next()) {
      if (!next.key().equals(depth) || level.size() == Deleter.BATCH_FILES) {
        remove(level, mayGo);
        depth = next.key();
      }
      level.add(next.item());
    }
    remove(level, mayGo);
  }

  private void remove(List<Item> level, StoreFunction<Item, Boolean> mayGo) throws StoreException {
    deleter.forEach(
        level,
        directory -> {
          if (mayGo.apply(directory) && tryToRemove(directory)) {
            deleter.report(Action.DIRECTORY_REMOVED, directory);
          }
        });
    level.clear();
  }

  private boolean tryToRemove(Item directory) throws StoreException {
    if (deleter.dryRun()) {
      return !directory.entry().isDirectory() || deleter.dryRunRemovals.leavesEmpty(directory);
    }
    return deleter.tasks.call(
        directory.uri(), attempt -> remove(directory.store(), directory.entry()));
  }

  private static boolean remove(Store store, Entry directory) throws StoreException {
    if (directory.isDirectory()) {
      return store.removeIfEmpty(directory.path());
    }
    store.confirmUnchanged(directory);
    ConditionalDelete.deleteVersion(store, directory);
    return true;
  }

  @Override
  public void close() {
    directories.close();
  }
}
