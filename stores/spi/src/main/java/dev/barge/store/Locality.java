package dev.barge.store;

import java.util.List;

/** Tells which hosts hold a file's blocks. */
public non-sealed interface Locality extends Ability {

  /**
   * Up to three hosts whose own disks hold the most of a range, best first. Asking about a file's
   * ranges in turn takes one request in all.
   */
  List<String> hosts(Entry file, ByteRange range) throws StoreException;

  static List<String> hosts(Store store, Entry file, ByteRange range) throws StoreException {
    return store.has(Locality.class) ? store.as(Locality.class).hosts(file, range) : List.of();
  }
}
