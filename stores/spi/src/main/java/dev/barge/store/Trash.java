package dev.barge.store;

/** Hadoop's trash. */
public non-sealed interface Trash extends Ability {

  /** Moves a file that was just seen to the trash, or deletes it where the trash is turned off. */
  void trash(Entry file) throws StoreException;
}
