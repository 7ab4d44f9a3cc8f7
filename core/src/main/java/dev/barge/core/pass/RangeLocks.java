package dev.barge.core.pass;

import dev.barge.core.match.KeyRange;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The ranges of names that the passes of a session hold. No two overlap. */
final class RangeLocks {
  private static final long POLL_MILLIS = 100;

  private final Map<TaskGroup, KeyRange> held = new ConcurrentHashMap<>();

  /** Gives up what the pass holds, and waits until it can have this range. */
  synchronized void take(TaskGroup pass, KeyRange range) throws StoreException {
    release(pass);
    while (held.values().stream().anyMatch(range::overlaps)) {
      pass.requireGoingOn();
      Threads.block(() -> wait(POLL_MILLIS));
    }
    pass.requireGoingOn();
    held.put(pass, range);
  }

  /** Whether no other pass can be running. */
  boolean isAlone(TaskGroup pass) {
    return KeyRange.ALL.equals(held.get(pass));
  }

  synchronized void release(TaskGroup pass) {
    held.remove(pass);
    notifyAll();
  }
}
