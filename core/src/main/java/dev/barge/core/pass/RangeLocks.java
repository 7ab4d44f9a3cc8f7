package dev.barge.core.pass;

import dev.barge.core.names.KeyRange;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The ranges of names that the passes of a session hold. Those that overlap go in the order of
 * asking.
 */
final class RangeLocks {
  private static final long POLL_MILLIS = 100;

  private final Map<TaskGroup, KeyRange> asked = new LinkedHashMap<>();

  /** Gives up what the pass holds, and waits until it can have this range. */
  synchronized void take(TaskGroup pass, KeyRange range) throws StoreException {
    release(pass);
    asked.put(pass, range);
    while (asked.entrySet().stream()
        .takeWhile(earlier -> earlier.getKey() != pass)
        .anyMatch(earlier -> earlier.getValue().overlaps(range))) {
      pass.requireGoingOn();
      Threads.block(() -> wait(POLL_MILLIS));
    }
    pass.requireGoingOn();
  }

  /** Whether no other pass can be running. */
  synchronized boolean isAlone(TaskGroup pass) {
    return KeyRange.ALL.equals(asked.get(pass));
  }

  synchronized void release(TaskGroup pass) {
    asked.remove(pass);
    notifyAll();
  }
}
