package dev.barge.store;

/** Renames files and directories. */
public non-sealed interface Renaming extends Ability {

  /**
   * Gives a file another name, in a directory that exists. False if the server declines, as between
   * disks or encryption zones. If a file has that name, it stays, and this fails with {@code
   * PRECONDITION_FAILED}.
   */
  boolean rename(String from, String to) throws StoreException;

  /** Whether {@link #rename} moves a whole directory to this path in one step. */
  boolean renamesTrees(String path) throws StoreException;

  static boolean rename(Store store, String from, String to) throws StoreException {
    return store.has(Renaming.class) && store.as(Renaming.class).rename(from, to);
  }
}
