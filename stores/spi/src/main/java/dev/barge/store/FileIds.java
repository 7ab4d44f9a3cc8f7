package dev.barge.store;

/** A store whose versions hold file ids, such as inode numbers. */
public non-sealed interface FileIds extends Ability {

  /** False if the versions show that the earlier file was deleted, and another took its name. */
  boolean isSameFile(String earlierVersion, Entry file);

  static boolean isSameFile(Store store, String earlierVersion, Entry file) {
    return !store.has(FileIds.class) || store.as(FileIds.class).isSameFile(earlierVersion, file);
  }
}
