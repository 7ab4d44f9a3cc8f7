package dev.barge.core.execute;

import dev.barge.core.format.Codec;
import dev.barge.core.list.Item;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** What a job that merges or recompresses, or whose target has merged files, asks of each copy. */
public interface Shaping {
  /** The codec that the step's file is to get. Null if it is copied as it is. */
  default @Nullable Codec codecFor(Item source) throws StoreException {
    return null;
  }

  /** Hears, on the planner's thread, of a file that the target lacks. */
  default void planned(Item source) throws StoreException {}

  /** Fails if the file must not be written, or must not replace what is there. */
  void permit(Item source, @Nullable Entry existing) throws StoreException;
}
