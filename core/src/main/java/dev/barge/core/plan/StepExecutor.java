package dev.barge.core.plan;

import dev.barge.store.StoreException;

/**
 * Carries out a plan. It is given the steps in their order, on the walk's thread, which it may hold
 * up.
 */
public interface StepExecutor {
  void accept(Step step) throws StoreException;

  /** The plan is whole. Its steps may still be running. */
  default void finish() throws StoreException {}
}
