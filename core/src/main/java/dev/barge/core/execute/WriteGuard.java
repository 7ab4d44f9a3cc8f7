package dev.barge.core.execute;

import dev.barge.core.list.Item;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** What a {@link TreeTransform} has to say about the steps of its walk. */
public interface WriteGuard {
  WriteGuard NONE = new WriteGuard() {};

  /**
   * Hears, on the walk's thread, of a file that the target lacks. False if the walk is to start
   * over.
   */
  default boolean admitsNew(Item source) throws StoreException {
    return true;
  }

  /** Fails if the file must not be written, or must not replace what is there. */
  default void permit(Item source, @Nullable Entry existing) throws StoreException {}

  /** Whether work outside the plan has failed in or below a directory. */
  default boolean hasFailuresIn(String directory) throws StoreException {
    return false;
  }

  /** Hears that a directory was created. False if that has been reported before. */
  default boolean isNewDirectory(String name) {
    return true;
  }

  /** Whether a move must leave a source although its copy is verified. */
  default boolean keepsSource(Item source) {
    return false;
  }
}
