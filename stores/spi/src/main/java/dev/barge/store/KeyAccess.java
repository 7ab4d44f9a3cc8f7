package dev.barge.store;

import org.jspecify.annotations.Nullable;

/** A store without real directories, whose files are found by their whole keys. */
public non-sealed interface KeyAccess extends Ability {

  /** Like {@link Store#stat}, but null for a directory, which spares the listing that finds one. */
  @Nullable Entry statFile(String path) throws StoreException;

  /**
   * The keys that start with the prefix and sort after the given text, which is empty for all.
   * Unless the store has {@link Traits.Flag#LISTS_RANGES}, a listing that starts after some text
   * may be inexact and end early, so it proves no absence.
   */
  Listing keys(String prefix, String after);

  /**
   * The same for one level, as {@link Store#children} gives it. Only with {@link
   * Traits.Flag#LISTS_RANGES}.
   */
  default Listing children(String directory, String after) {
    throw new UnsupportedOperationException("This store lists no ranges");
  }
}
