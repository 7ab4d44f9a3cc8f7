package dev.barge.core.list;

import dev.barge.core.run.Workplace;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Opens ordered cursors on any store. */
public final class Lister {
  private final Workplace workplace;

  /** One for both sides, which may be the same server, so that a job starts over at most once. */
  private final AtomicBoolean disorderSeen = new AtomicBoolean();

  /** A store's listing fell out of order after part of it was used. Listing again sorts it. */
  public static final class OutOfOrder extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  public Lister(Workplace workplace) {
    this.workplace = workplace;
  }

  /** The items of all the trees as one stream. Two files of one name are an error. */
  public Cursor open(List<Tree> trees) {
    return trees.size() == 1
        ? open(trees.get(0), true)
        : new MergedCursor(trees, tree -> open(tree, true));
  }

  /** The items of one tree, with keys in whatever order the store has them. */
  public Cursor openUnchecked(Tree tree) {
    return open(tree, false);
  }

  /** The entries directly in a directory, sorted. */
  public SortedEntries children(Store store, String directory) throws StoreException {
    return new Pager(workplace, store.uri(directory), store.children(directory), 1).sortAll();
  }

  private Cursor open(Tree tree, boolean checkOrder) {
    if (!tree.root().isDirectory()) {
      Deque<Item> only = new ArrayDeque<>();
      Optional.ofNullable(tree.item(tree.root())).ifPresent(only::add);
      return only::poll;
    }
    return tree.store().traits().realDirectories()
        ? new DirectoryWalk(workplace, tree)
        : new KeyScan(workplace, tree, checkOrder ? disorderSeen : null);
  }
}
