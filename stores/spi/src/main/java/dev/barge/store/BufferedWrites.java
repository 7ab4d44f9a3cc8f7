package dev.barge.store;

/** A store whose client queues what is written in memory of its own. */
public non-sealed interface BufferedWrites extends Ability {

  /** The most that it allocates while it writes this many bytes of a file with the given layout. */
  long memoryToWrite(String path, long length, Preserved layout) throws StoreException;

  static long memoryToWrite(Store store, String path, long length, Preserved layout)
      throws StoreException {
    return store.has(BufferedWrites.class)
        ? store.as(BufferedWrites.class).memoryToWrite(path, length, layout)
        : 0;
  }
}
