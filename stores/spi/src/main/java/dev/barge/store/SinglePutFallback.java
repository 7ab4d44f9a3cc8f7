package dev.barge.store;

/** A store that may refuse a file in parts, and yet take it whole. */
public non-sealed interface SinglePutFallback extends Ability {

  /** Whether an upload failed where one {@link Store#write} of the whole file would not. */
  boolean takesOnlyWhole(String path, long size, StoreException failure);
}
