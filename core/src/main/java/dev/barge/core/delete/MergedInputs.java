package dev.barge.core.delete;

import dev.barge.core.list.Item;
import dev.barge.store.StoreException;

/**
 * Files that only the target has, and only as parts of merged files. A mirror counts and guards
 * them like any others, but they go by having the merged files deleted or made anew.
 */
public interface MergedInputs {
  MergedInputs NONE = new MergedInputs() {};

  /** Whether any is in or below the directory of this name. */
  default boolean areIn(String directory) {
    return false;
  }

  /** Hears of a file that is to go. Returns whether it is one of these. */
  default boolean take(Item file) {
    return false;
  }

  /** Removes those that were taken, and leaves the others. Call it once, even if none were. */
  default void remove(Deleter deleter) throws StoreException {}
}
