package dev.barge.core.delete;

import dev.barge.core.execute.DeletionQueue;
import dev.barge.core.list.Item;
import dev.barge.store.StoreException;

/** What a job deletes, gathered during one walk. A plain copy deletes nothing. */
public interface Deletions extends DeletionQueue, AutoCloseable {
  Deletions NONE = new Deletions() {};

  /** Anything in the sources' listing, under its own name. */
  default void listed(Item item) throws StoreException {}

  /** Call it before any of these is said to be only in the target. */
  default void include(MergedInputs inputs) {}

  /** Every step of the walk has ended. Deletes what is left to delete, or says why not. */
  default void finish(FailedDirectories failed) throws StoreException {}

  /** Removes what a move has emptied, once nothing more is to be read from it. */
  default void removeSourceDirectories(FailedDirectories failed) throws StoreException {}

  @Override
  default void close() {}
}
