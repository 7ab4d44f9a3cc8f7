package dev.barge.core.runtime;

import dev.barge.core.run.Bandwidth;
import dev.barge.store.StoreException;

/** The limits of a whole job, as seen by a process that does a share of it. */
public interface SharedLimits {
  Bandwidth bandwidth();

  /** Returns once this much may pass; at once if the flow has no limit. */
  void take(Flow flow, long amount) throws StoreException, InterruptedException;

  void giveBack(Flow flow, long amount);
}
