package dev.barge.core.execute;

import dev.barge.core.list.Item;
import dev.barge.store.Access;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** What {@code --preserve} does about directories while a pass runs. */
public interface DirectoryHooks extends AutoCloseable {
  DirectoryHooks NONE = new DirectoryHooks() {};

  /** A walk is about to begin, for the first time or again. */
  default void startWalk() {}

  /** The walk has entered a source's directory. */
  default void entered(Item source, Directory directory) throws StoreException {}

  /** The walk has a step for this file. */
  default void reached(Item file) throws StoreException {}

  /** Call it before a step changes anything in or below a directory. */
  default void beforeStepIn(Directory directory) throws StoreException {}

  /** Who may enter a directory that is about to be created. Null if that is as in any job. */
  default @Nullable Access accessOfNew(Directory directory) throws StoreException {
    return null;
  }

  default void created(Directory directory) throws StoreException {}

  /** Call it before deleting from a directory, or writing there outside the plan. */
  default void beforeChangeIn(String path) {}

  /** Any directory may have changed since it was listed. */
  default void beforeChangeAnywhere() {}

  /** Nothing more will change in any. Does nothing the second time. Not for a worker. */
  default void finish() throws StoreException {}

  @Override
  default void close() {}
}
