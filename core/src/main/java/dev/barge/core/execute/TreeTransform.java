package dev.barge.core.execute;

import dev.barge.core.plan.DiffInput;
import dev.barge.store.StoreException;

/**
 * Says how the sources' tree becomes the target's, for one walk. It may list ahead and write files
 * of its own, and leaves the rest to the walk.
 */
public interface TreeTransform extends AutoCloseable {
  /** Lists enough to fail before anything is written. */
  default void prepare() throws StoreException {}

  /** Makes the first changes in the target. It may still refuse the job. */
  default void takeTarget(StepRunner runner) throws StoreException {}

  /** Does its own work, and gives what is left for the walk. */
  DiffInput apply() throws StoreException;

  default WriteGuard guard() {
    return WriteGuard.NONE;
  }

  /** Every step of the walk has ended. */
  default void walked() {}

  /** No step may be running. */
  @Override
  void close();
}
