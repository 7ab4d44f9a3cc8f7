package dev.barge.core.verify;

import dev.barge.core.list.Item;
import dev.barge.core.list.Lookahead;
import dev.barge.core.manifest.Expected;
import dev.barge.core.placement.Coverage;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** What a copy of the sources would put in the target: their files and their empty directories. */
public final class SourceExpectations implements Expected.Sequence {
  private final Lookahead items;
  private final Coverage coverage;

  private final boolean targetHasDirectories;

  public SourceExpectations(Lookahead items, Coverage coverage, Store target) {
    this.items = items;
    this.coverage = coverage;
    this.targetHasDirectories = target.traits().realDirectories();
  }

  @Override
  public @Nullable Expected next() throws StoreException {
    for (Item item = items.next(); item != null; item = items.next()) {
      if (!coverage.takesFromSource(item)) {
        return Expected.nothingOf(item.name());
      }
      if (isExpected(item)) {
        return new Expected(item.name(), item.entry().size(), item, null);
      }
    }
    return null;
  }

  private boolean isExpected(Item item) throws StoreException {
    Entry entry = item.entry();
    if (entry.isDirectory()) {
      Item following = items.peek();
      return item.selected()
          && !item.name().isEmpty()
          && (following == null || !following.name().startsWith(item.name()));
    }
    // On a file system, an object that only marks a directory does not become a file.
    return !(targetHasDirectories
        && entry.isFile()
        && entry.size() == 0
        && (item.isFolderMarker() || items.directoryNamed(item.name()) != null));
  }

  @Override
  public void close() {
    items.close();
  }
}
