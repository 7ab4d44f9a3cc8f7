package dev.barge.store;

/** Adds to files in place. */
public non-sealed interface Appending extends Ability {

  boolean canAppendTo(Entry file);

  /** Adds to this version of a file. After a failure it may have any start of the tail. */
  void append(Entry file, Payload tail, boolean durable) throws StoreException;
}
