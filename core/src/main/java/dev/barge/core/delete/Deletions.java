package dev.barge.core.delete;

import dev.barge.core.list.Item;
import dev.barge.core.plan.Planner;
import dev.barge.core.plan.Watcher;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;

/** What a job deletes, gathered during one pass over the listings. A plain copy deletes nothing. */
public interface Deletions extends Watcher, AutoCloseable {
  Deletions NONE = new Deletions() {};

  /** A source's copy is proven equal. Called by workers. */
  default void verified(Item source, Entry copy) {}

  /** Call it before any of these is said to be only in the target. */
  default void include(MergedInputs inputs) {}

  /** Every step of the pass has ended. Deletes what is left to delete, or says why not. */
  default void finish(FailedDirectories failed, Planner.Sink sink) throws StoreException {}

  /** Removes what a move has emptied, once nothing more is to be read from it. */
  default void removeSourceDirectories(FailedDirectories failed) throws StoreException {}

  @Override
  default void close() {}
}
