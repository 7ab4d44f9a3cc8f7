package dev.barge.store;

/** What the operating system tells of the files on its own disks, and does for them. */
public non-sealed interface DiskAccess extends Ability {

  /**
   * Whether a process has the file open or mapped for writing, which its version does not show. The
   * answer may come from any look that began after the given moment.
   *
   * @param sinceNanos as by {@link System#nanoTime}
   */
  boolean isBeingWritten(Entry file, long sinceNanos);

  /** Whether the file has other names, whose versions change when this one is deleted. */
  boolean isHardLinked(Entry file);

  /** The owner and the group as numbers. */
  Preserved numericIds(Entry entry) throws StoreException;

  /** Makes a file and its name outlast a power cut, which being published does not. */
  void makeDurable(String path) throws StoreException;

  static boolean isBeingWritten(Store store, Entry file, long sinceNanos) {
    return store.has(DiskAccess.class)
        && store.as(DiskAccess.class).isBeingWritten(file, sinceNanos);
  }

  static boolean isHardLinked(Store store, Entry file) {
    return store.has(DiskAccess.class) && store.as(DiskAccess.class).isHardLinked(file);
  }

  static void makeDurable(Store store, String path) throws StoreException {
    if (store.has(DiskAccess.class)) {
      store.as(DiskAccess.class).makeDurable(path);
    }
  }
}
