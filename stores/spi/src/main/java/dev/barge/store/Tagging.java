package dev.barge.store;

import java.util.Map;

/** Reads and keeps the tags of objects. */
public non-sealed interface Tagging extends Ability {

  /** The tags of an object whose {@link Details#tagged} is set. Takes a request. */
  Map<String, String> tags(Entry file) throws StoreException;

  /** Whether a new file gets its {@link Attributes#tags}. The server may yet refuse them. */
  boolean keepsTags();

  static Map<String, String> tags(Store store, Entry file) throws StoreException {
    return store.has(Tagging.class) ? store.as(Tagging.class).tags(file) : Map.of();
  }

  static boolean keepsTags(Store store) {
    return store.has(Tagging.class) && store.as(Tagging.class).keepsTags();
  }
}
