package dev.barge.core.list;

import dev.barge.core.names.NameList;
import dev.barge.core.names.Selection;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Store;
import dev.barge.store.StoreConsumer;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Opens ordered cursors on any store.
 *
 * @param disorderSeen one for both sides, which may be the same server, so that a job starts over
 *     at most once
 */
public record Lister(
    TaskGroup tasks,
    AtomicBoolean disorderSeen,
    List<Tree> watched,
    StoreConsumer<Item> witness,
    @Nullable Restart restart) {
  /** With more names than this, a pruned listing is likely to be cheaper than a look-up each. */
  private static final int MAX_LOOKUPS = 1000;

  public Lister(TaskGroup tasks) {
    this(tasks, new AtomicBoolean(), List.of(), item -> {}, null);
  }

  /** The same, but telling of all that is read from these trees when they are opened together. */
  public Lister telling(List<Tree> trees, StoreConsumer<Item> told) {
    return new Lister(tasks, disorderSeen, trees, told, restart);
  }

  /**
   * The same, for a caller that can start over. If a listing falls out of order after part of it
   * was used, it asks for that and ends, where it would otherwise fail. The next listing is sorted.
   */
  public Lister restartingBy(Restart request) {
    return new Lister(tasks, disorderSeen, watched, witness, request);
  }

  /** The items of all the trees as one stream. Two files of one name are an error. */
  public Cursor open(List<Tree> trees) {
    Cursor items =
        trees.size() == 1
            ? open(trees.get(0), true)
            : new MergedCursor(trees, tree -> open(tree, true));
    return !trees.equals(watched)
        ? items
        : items.map(
            item -> {
              witness.accept(item);
              return item;
            });
  }

  /** The items of one tree, with keys in whatever order the store has them. */
  public Cursor openUnchecked(Tree tree) {
    return open(tree, false);
  }

  /** Lists a tree only as far as the first item that is wanted. */
  public boolean hasAny(Tree tree, StoreFunction<Item, Boolean> wanted) throws StoreException {
    try (Cursor items = openUnchecked(tree)) {
      for (Item item = items.next(); item != null; item = items.next()) {
        if (wanted.apply(item)) {
          return true;
        }
      }
      return false;
    }
  }

  /** The entries directly in a directory, sorted. */
  public SortedEntries children(Store store, String directory) throws StoreException {
    if (store.traits().realDirectories()) {
      return new Pager(tasks, store.uri(directory), store.children(directory), 1).sortAll();
    }
    BucketKeys level =
        new BucketKeys(
            Tree.below(store, directory, Selection.ALL), directory, /* oneLevel= */ true);
    try (ParallelListing listing = new ParallelListing(tasks, level, /* inOrder= */ true)) {
      return SortedEntries.of(List.of(), listing::next);
    }
  }

  private Cursor open(Tree tree, boolean checkOrder) {
    return tree.selection() == Selection.ALL
        ? walk(tree, checkOrder)
        : new CheckedCursor(() -> openSelected(tree, checkOrder));
  }

  /** Whether the tree's names are looked up one by one, so that no directory is listed. */
  public static boolean looksNamesUp(Tree tree) {
    NameList names = tree.selection().bound();
    return names != null
        && tree.root().isDirectory()
        && !names.selects(tree.name())
        && (names.below(tree.name()).size() <= MAX_LOOKUPS || !tree.canList());
  }

  private Cursor openSelected(Tree tree, boolean checkOrder) {
    NameList names = tree.selection().bound();
    Cursor items =
        names != null && looksNamesUp(tree)
            ? new NameLookups(tasks, tree, names, part -> walk(part, checkOrder))
            : walk(tree, checkOrder);
    return tree.selection().required().isEmpty() ? items : new MissingNames(tasks, tree, items);
  }

  private Cursor walk(Tree tree, boolean checkOrder) {
    if (!tree.root().isDirectory()
        || (!tree.name().isEmpty() && !tree.selection().mayContain(tree.name()))) {
      return tree.rootAlone();
    }
    return tree.store().traits().realDirectories()
        ? new DirectoryWalk(tasks, tree)
        : new KeyScan(tasks, tree, checkOrder ? disorderSeen : null, restart);
  }
}
