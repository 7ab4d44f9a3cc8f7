package dev.barge.store;

import java.util.Set;

/** Reads and sets the attributes that {@link Traits#preservable} names. */
public non-sealed interface AttributeAccess extends Ability {

  /**
   * A file's or directory's attributes, with at least those of the wanted ones that it has. What a
   * bucket gives may be damaged.
   */
  Attributes attributes(Entry entry, Set<Attribute> wanted) throws StoreException;

  /**
   * Sets the preserved attributes in place: in a file system of a directory or of this version of a
   * file, and in a bucket of a directory's marker. Returns the entry as it is then. Safe to repeat,
   * though a file may then count as changed.
   */
  Entry setAttributes(Entry entry, Attributes attributes) throws StoreException;

  /** Fails, naming one, if the preserved attributes are more than the store has room for. */
  default void requireRoom(String path, Attributes attributes) throws StoreException {}

  static Attributes attributes(Store store, Entry entry, Set<Attribute> wanted)
      throws StoreException {
    return store.has(AttributeAccess.class)
        ? store.as(AttributeAccess.class).attributes(entry, wanted)
        : store.details(entry).attributes();
  }

  static Entry setAttributes(Store store, Entry entry, Attributes attributes)
      throws StoreException {
    if (store.has(AttributeAccess.class)) {
      return store.as(AttributeAccess.class).setAttributes(entry, attributes);
    }
    attributes.preserved().requireNone(store.uri(entry.path()));
    return entry;
  }

  static void requireRoom(Store store, String path, Attributes attributes) throws StoreException {
    if (store.has(AttributeAccess.class)) {
      store.as(AttributeAccess.class).requireRoom(path, attributes);
    }
  }
}
