package dev.barge.testkit.objectstore;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What listings show of a bucket, if its changes reach them late. */
final class ListingIndex {
  private final Deque<Change> pending = new ArrayDeque<>();
  private Duration delay = Duration.ZERO;

  private record Change(String key, @Nullable StoredObject before, long dueNanos) {}

  void delay(Duration forLaterChanges) {
    delay = forLaterChanges;
  }

  void changed(String key, @Nullable StoredObject before) {
    if (!delay.isZero()) {
      pending.addFirst(new Change(key, before, System.nanoTime() + delay.toNanos()));
    }
  }

  NavigableMap<String, StoredObject> show(NavigableMap<String, StoredObject> objects) {
    pending.removeIf(change -> System.nanoTime() - change.dueNanos() > 0);
    if (pending.isEmpty()) {
      return objects;
    }
    NavigableMap<String, StoredObject> shown = new TreeMap<>(objects);
    pending.forEach(change -> shown.compute(change.key(), (key, now) -> change.before()));
    return shown;
  }
}
