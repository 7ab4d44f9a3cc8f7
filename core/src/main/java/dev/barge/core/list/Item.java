package dev.barge.core.list;

import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.io.Serializable;
import java.util.Objects;

/**
 * An entry under the name that it has, or will have, below the target.
 *
 * @param name ends in a slash for a directory
 * @param selected false for a directory that is only on the way to what is wanted
 */
public record Item(String name, Entry entry, Store store, boolean selected)
    implements Serializable {
  public Item(String name, Entry entry, Store store) {
    this(name, entry, store, true);
  }

  /** An entry whose name below the target is of no interest. */
  public static Item unnamed(Store store, Entry entry) {
    return new Item("", entry, store);
  }

  public Item with(Entry other) {
    return new Item(name, other, store, selected);
  }

  public String uri() {
    return store.uri(entry.path());
  }

  /** Whether this stands for a listed name that the source does not have. */
  public boolean isMissing() {
    return MissingNames.isMissing(entry);
  }

  /** Whether this is an empty object that stands for a directory of a shorter name. */
  public boolean isFolderMarker() {
    return entry.isFile()
        && entry.size() == 0
        && !store.traits().realDirectories()
        && name.endsWith(Entry.FOLDER_MARKER_SUFFIX);
  }

  /** Whether this is a file or a link, and stands for no directory. */
  public boolean isLeaf() {
    return !entry.isDirectory() && !isFolderMarker();
  }

  /** For an entry that has a problem. */
  public StoreException failure() {
    return StoreException.failed(uri(), Objects.requireNonNull(entry.problem()));
  }

  /** For a {@linkplain #isFolderMarker folder marker}: the directory's name, with no slash. */
  public String markedDirectory() {
    return name.substring(0, name.length() - Entry.FOLDER_MARKER_SUFFIX.length());
  }

  /** Whether this is a directory that could not be listed. */
  public boolean isUnlisted() {
    return name.endsWith("/") && entry.problem() != null;
  }
}
