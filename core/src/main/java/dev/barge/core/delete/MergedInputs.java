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

  /** Whether a file that only the target has is one of these. */
  default boolean includes(Item file) {
    return false;
  }

  /** Whether one of these was merged from another source than the job's. */
  default boolean isForeign(Item input) {
    return false;
  }

  /** Hears that one of these is to go. */
  default void take(Item input) {}

  /** Removes those that were taken, and leaves the others. Call it once, even if none were. */
  default void remove(Deleter deleter) throws StoreException {}
}
