package dev.barge.core.runtime;

/** Runs tasks somewhere else. */
public interface RemoteExecutor {
  /** Returns at once. What follows the task runs among the group's. */
  <R> Promise<R> run(TaskGroup group, Task<R> task, Meter meter);
}
