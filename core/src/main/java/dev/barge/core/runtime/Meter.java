package dev.barge.core.runtime;

import dev.barge.core.report.PartTimes;

/** Hears how a task goes. */
public interface Meter {
  Meter NONE = bytes -> {};

  /** Bytes were written to the target. */
  void sent(long bytes);

  default void timed(PartTimes part) {}
}
