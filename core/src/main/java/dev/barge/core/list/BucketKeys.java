package dev.barge.core.list;

import dev.barge.core.names.Selection;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a tree in a bucket.
 *
 * @param prefix what all that are wanted start with
 * @param oneLevel keys with a further slash are folded into directories
 */
record BucketKeys(Tree tree, String prefix, boolean oneLevel) {
  /** Those that sort after the text, which is empty for all. */
  Listing after(String text) {
    if (oneLevel && text.isEmpty()) {
      return tree.store().children(prefix);
    }
    KeyAccess bucket = tree.store().as(KeyAccess.class);
    return oneLevel ? bucket.children(prefix, text) : bucket.keys(prefix, text);
  }

  /** A page of one level has its directories after its keys, which would pass for disorder. */
  List<Entry> arrange(List<Entry> page) {
    if (!oneLevel) {
      return page;
    }
    List<Entry> sorted = new ArrayList<>(page);
    sorted.sort((one, other) -> Names.compare(one.path(), other.path()));
    return sorted;
  }

  /** The outermost directory around a key of which nothing is wanted, if there is one. */
  @Nullable String unwantedAround(String key) throws StoreException {
    try {
      int slash = oneLevel ? -1 : key.indexOf('/', tree.root().path().length());
      for (; slash >= 0; slash = key.indexOf('/', slash + 1)) {
        String directory = key.substring(0, slash + 1);
        if (!tree.selection().mayContain(tree.nameOf(directory))) {
          return directory;
        }
      }
      return null;
    } catch (UncheckedIOException e) {
      throw Selection.refusal(e);
    }
  }
}
