package dev.barge.http;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The unused connections of all routes, so that many servers hold no more open files than one. */
final class IdleConnections {
  /** Servers drop idle connections, some after five seconds. */
  private static final long MAX_IDLE_NANOS = TimeUnit.SECONDS.toNanos(4);

  private final int capacity;
  private final Deque<Idle> oldestFirst = new ArrayDeque<>();

  private record Idle(Route route, Connection connection, long sinceNanos) {}

  IdleConnections(int capacity) {
    this.capacity = capacity;
  }

  synchronized void keep(Route route, Connection connection) {
    oldestFirst.addLast(new Idle(route, connection, System.nanoTime()));
    if (oldestFirst.size() > capacity) {
      oldestFirst.removeFirst().connection().discard();
    }
  }

  synchronized @Nullable Connection takeNewest(Route route) {
    long now = System.nanoTime();
    while (!oldestFirst.isEmpty() && now - oldestFirst.getFirst().sinceNanos() > MAX_IDLE_NANOS) {
      oldestFirst.removeFirst().connection().discard();
    }
    for (Iterator<Idle> all = oldestFirst.descendingIterator(); all.hasNext(); ) {
      Idle idle = all.next();
      if (idle.route().equals(route)) {
        all.remove();
        return idle.connection();
      }
    }
    return null;
  }

  synchronized void drop(Route route) {
    for (Iterator<Idle> all = oldestFirst.iterator(); all.hasNext(); ) {
      Idle idle = all.next();
      if (idle.route().equals(route)) {
        all.remove();
        idle.connection().discard();
      }
    }
  }
}
