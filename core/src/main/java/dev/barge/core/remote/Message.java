package dev.barge.core.remote;

import dev.barge.core.job.JobSpec;
import dev.barge.core.report.PartTimes;
import dev.barge.core.run.Bandwidth;
import dev.barge.core.runtime.Task;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a client and a worker tell each other. */
sealed interface Message extends Serializable {
  /** Urgent messages pass others, and are never kept waiting while a worker opens a store. */
  default boolean isUrgent() {
    return true;
  }

  /** A worker's first message. */
  record Register(String build, String host, long process) implements Message {}

  /** The client's reply. The secrets are those within its settings, for the worker to hide. */
  record Setup(
      Settings.Portable source,
      Settings.Portable target,
      JobSpec.Limits limits,
      Bandwidth workerBandwidth,
      List<String> secrets,
      long leaseNanos)
      implements Message {}

  record Assign(long id, Task<?> task) implements Message {
    @Override
    public boolean isUrgent() {
      return false;
    }
  }

  /** Asks for a task to be stopped. It still ends with a {@link Done}. */
  record Recall(long id) implements Message {
    @Override
    public boolean isUrgent() {
      return false;
    }
  }

  /** A task's result or failure. */
  record Done(
      long id,
      @Nullable Object result,
      @Nullable StoreException failure,
      long sent,
      List<PartTimes> times)
      implements Message {
    @Override
    public boolean isUrgent() {
      return false;
    }
  }

  /**
   * Shows that a worker is alive. All counts are totals so far.
   *
   * @param limit how many tasks it runs at once
   * @param sent by running task
   */
  record Heartbeat(
      long nanos,
      int limit,
      Map<Long, Long> sent,
      long sourceRequests,
      long targetRequests,
      boolean last)
      implements Message {}

  /** Renews a worker's lease from the moment of its heartbeat. */
  record LeaseRenewal(long nanos) implements Message {}

  record Request(long id, ClientCall<?> call) implements Message {}

  record Response(long id, @Nullable Object value, @Nullable StoreException failure)
      implements Message {}

  /** Why a worker cannot go on. */
  record Fatal(StoreException reason) implements Message {}

  /** Tells a worker to exit. */
  record Shutdown() implements Message {}
}
