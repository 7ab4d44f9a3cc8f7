package dev.barge.core.delete;

import dev.barge.core.list.Item;
import dev.barge.core.list.Tree;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Keeps a mirror from deleting the copy of a file that its source's listing does not show yet. */
public final class ListingLagCheck {
  private final List<Tree> sources;
  private final Consumer<String> notices;

  /** Give only trees whose files keep their names in the target. */
  public ListingLagCheck(List<Tree> sources, Consumer<String> notices) {
    this.sources =
        sources.stream()
            .filter(tree -> tree.name().isEmpty() && tree.store().traits().has(Flag.LISTS_LATE))
            .toList();
    this.notices = notices;
  }

  /** Takes out of the target's files those that a source has after all, or may have. */
  void spare(List<Item> files, Deleter deleter) throws StoreException {
    if (sources.isEmpty()) {
      return;
    }
    Set<Item> stale = ConcurrentHashMap.newKeySet();
    deleter.forEach(
        files,
        file -> {
          for (Tree source : sources) {
            if (source.selection().selects(file.name())
                && deleter.tasks.statFile(source.store(), source.root().path() + file.name())
                    != null) {
              notices.accept(
                  file.uri()
                      + " is not deleted, since its source exists, though it is not listed yet. Run again to compare them.");
              return;
            }
          }
          stale.add(file);
        });
    files.retainAll(stale);
  }
}
