package dev.barge.store;

/** A store in which some files share the requests that it takes to read them. */
public non-sealed interface SharedReads extends Ability {
  /** About how many of its own it takes to read a range of a listed file, and to confirm it. */
  int requestsToRead(Entry file);

  static int requestsToRead(Store store, Entry file) {
    return store.has(SharedReads.class)
        ? store.as(SharedReads.class).requestsToRead(file)
        : store.traits().requests().toRead();
  }
}
