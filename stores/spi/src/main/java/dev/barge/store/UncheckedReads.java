package dev.barge.store;

/** A store whose {@link Store#read} may let damage through. */
public non-sealed interface UncheckedReads extends Ability {

  /** What checks a download that the caller has no checksum for. */
  RereadCheck rereadCheck();
}
