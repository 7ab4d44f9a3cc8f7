package dev.barge.store;

/** A store with files that can only be read from start to end. */
public non-sealed interface SequentialReads extends Ability {

  /** Whether a range of this file costs as much as all before it, unless it follows the last. */
  boolean readsInOrder(Entry file);

  /** Whether only this process can be sure of reading the version of the file that it listed. */
  boolean readsOnlyHere(Entry file);

  static boolean readsInOrder(Store store, Entry file) {
    return store.has(SequentialReads.class) && store.as(SequentialReads.class).readsInOrder(file);
  }

  static boolean readsOnlyHere(Store store, Entry file) {
    return store.has(SequentialReads.class) && store.as(SequentialReads.class).readsOnlyHere(file);
  }
}
