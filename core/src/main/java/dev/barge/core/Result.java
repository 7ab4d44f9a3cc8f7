package dev.barge.core;

import dev.barge.core.report.Summary;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * How a job ended.
 *
 * @param stoppedBy why not all of it was even tried, if so
 */
public record Result(Summary summary, @Nullable StoreException stoppedBy) {
  /** Whether everything is done and verified. */
  public boolean succeeded() {
    return stoppedBy == null && summary.problems() == 0;
  }

  public boolean cancelled() {
    return stoppedBy != null && stoppedBy.isCancelled();
  }
}
