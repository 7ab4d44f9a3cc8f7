package dev.barge.store;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Remembers so many values, and starts over when it is full. */
public final class BoundedCache<K, V> {
  private final int capacity;
  private final Map<K, V> values = new ConcurrentHashMap<>();

  public BoundedCache() {
    this(10_000);
  }

  public BoundedCache(int capacity) {
    this.capacity = capacity;
  }

  /** The loader runs under no lock, so it may block or use the cache. */
  public <E extends Exception> V get(K key, Lazy.Loader<V, E> loader) throws E {
    V known = values.get(key);
    if (known != null) {
      return known;
    }
    V loaded = loader.load();
    if (values.size() >= capacity) {
      values.clear();
    }
    return values.computeIfAbsent(key, unused -> loaded);
  }

  public void clear() {
    values.clear();
  }
}
