package dev.barge.store;

/** Makes, reads and compares snapshots. */
public non-sealed interface Snapshotting extends Ability {

  /**
   * The snapshots that cover a directory, which need not exist any more. Fails if there can be
   * none.
   */
  Snapshots snapshotsOf(String directory) throws StoreException;

  static Snapshots snapshotsOf(Store store, String directory) throws StoreException {
    if (!store.has(Snapshotting.class)) {
      throw StoreException.invalid(
          store.uri(directory),
          "has no snapshots that Barge can use. They need an hdfs:// source, and no --unpack-har.");
    }
    return store.as(Snapshotting.class).snapshotsOf(directory);
  }
}
