package dev.barge.core.runtime;

import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The attempts that are in flight, of all passes. One that stalls is interrupted. */
final class Attempts implements AutoCloseable {
  private static final long WATCH_MILLIS = 250;

  private final Set<Attempt> running = ConcurrentHashMap.newKeySet();

  @SuppressWarnings("ThreadLocalUsage") // Each session has threads of its own.
  private final ThreadLocal<@Nullable Attempt> current = new ThreadLocal<>();

  private final Thread watchdog = Threads.every(WATCH_MILLIS, "watchdog", this::interruptStalled);

  /** Does the work as this thread's attempt. */
  <T> T run(Attempt attempt, StoreCall<T> work) throws StoreException {
    Attempt outer = current.get();
    running.add(attempt);
    current.set(attempt);
    try {
      return work.run();
    } finally {
      running.remove(attempt);
      current.set(outer);
    }
  }

  /** This thread's, if it is in one. */
  @Nullable Attempt current() {
    return current.get();
  }

  void interrupt(Predicate<Attempt> chosen) {
    running.stream().filter(chosen).forEach(Attempt::interrupt);
  }

  private void interruptStalled() {
    long now = System.nanoTime();
    running.forEach(attempt -> attempt.interruptIfStalled(now));
  }

  @Override
  public void close() {
    watchdog.interrupt();
  }
}
