package dev.barge.core.pass;

import dev.barge.core.match.KeyRange;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Threads;
import dev.barge.store.StoreException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The passes of a session that are running. Each holds a range of names, and no two overlap. */
final class RangeLocks {
  private static final long POLL_MILLIS = 100;

  private final Map<TaskGroup, KeyRange> held = new ConcurrentHashMap<>();
  private boolean closed;

  /** Gives up what the pass holds, and waits until it can have this range. */
  synchronized void take(TaskGroup pass, KeyRange range) throws StoreException {
    release(pass);
    try {
      while (!closed && held.values().stream().anyMatch(range::overlaps)) {
        pass.requireGoingOn();
        wait(POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Threads.cancelled();
    }
    if (closed) {
      throw Threads.cancelled();
    }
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

  Set<TaskGroup> all() {
    return held.keySet();
  }

  /** Cancels the passes, and waits for them. Returns whether there were any. */
  synchronized boolean close() {
    closed = true;
    boolean any = !held.isEmpty();
    all().forEach(pass -> pass.retrier().cancel());
    try {
      while (!held.isEmpty()) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return any;
  }
}
