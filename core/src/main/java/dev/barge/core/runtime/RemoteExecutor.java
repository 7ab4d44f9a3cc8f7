package dev.barge.core.runtime;

import java.util.function.Consumer;

/** Runs tasks somewhere else. */
public interface RemoteExecutor {
  /** Returns at once. Exactly one of the callbacks is later run by the job's scheduler. */
  <R> void run(Task<R> task, Meter meter, Consumer<R> then, Consumer<Exception> onFailure);
}
