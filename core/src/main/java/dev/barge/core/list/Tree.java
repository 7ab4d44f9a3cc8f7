package dev.barge.core.list;

import dev.barge.core.names.Selection;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import org.jspecify.annotations.Nullable;

/**
 * A file, or a directory with what is selected below it.
 *
 * @param name the root's name below the target; empty if the root stands for the target itself
 * @param selection applies to whole names, which start with {@code name}
 */
public record Tree(Store store, Entry root, String name, Selection selection) {
  /** What is selected in a directory that is known only by its path. */
  public static Tree below(Store store, String directory, Selection selection) {
    return new Tree(store, Entry.directory(directory, 0, null), "", selection);
  }

  public Tree selecting(Selection other) {
    return new Tree(store, root, name, other);
  }

  public String uri() {
    return store.uri(root.path());
  }

  boolean canList() {
    return store.traits().has(Flag.CAN_LIST) && !root.isUnlisted();
  }

  /** Whether this tree is in the directory, is it, or holds it. */
  public boolean overlaps(Store other, String directory) {
    return store.identity().equals(other.identity())
        && (root.path().startsWith(directory)
            || (root.isDirectory() && directory.startsWith(root.path())));
  }

  /** The item for an entry of this tree, or null if it is of no interest. */
  @Nullable Item item(Entry entry) {
    String itemName = nameOf(entry.path());
    if (Names.isWorkFile(Names.withoutSlash(Names.last(itemName)))
        || (Names.isOfLocks(itemName) && !selection.includesLocks())) {
      return null;
    }
    boolean selected = selection.selects(itemName);
    boolean onTheWay =
        switch (entry.kind()) {
          case FILE -> false;
          case DIRECTORY -> store.traits().realDirectories() && selection.mayContain(itemName);
          // A link may lead to matches, and these must not be left out in silence.
          case UNUSABLE -> selection.mayContain(Names.asDirectory(itemName));
        };
    return selected || onTheWay ? new Item(itemName, entry, store, selected) : null;
  }

  /** The tree of one of this tree's entries. */
  Tree part(Entry entry) {
    return new Tree(store, entry, nameOf(entry.path()), selection);
  }

  /** The root's own item, without what is in it. */
  Cursor rootAlone() {
    return new Cursor() {
      private boolean taken;

      @Override
      public @Nullable Item next() {
        Item item = taken ? null : item(root);
        taken = true;
        return item;
      }
    };
  }

  /** What has exactly this name, or null. */
  @Nullable Entry lookUp(String itemName, TaskGroup tasks) throws StoreException {
    // A file system would take "a//b" for "a/b".
    if (store.nameProblem(root.path(), Names.withoutSlash(itemName.substring(name.length())))
        != null) {
      return null;
    }
    String path = pathOf(itemName);
    if (!root.isUnlisted()) {
      return tasks.stat(store, path);
    }
    try {
      return tasks.statFile(store, path);
    } catch (StoreException e) {
      if (!e.lacksRight()) {
        throw e;
      }
      // A source fails by name. In the target, the server is left to refuse a name that is taken.
      return selection.required().isEmpty() || path.endsWith("/")
          ? null
          : Entry.unusable(path, e.reason());
    }
  }

  public String pathOf(String itemName) {
    return root.path() + itemName.substring(name.length());
  }

  public String nameOf(String path) {
    return name + path.substring(root.path().length());
  }
}
