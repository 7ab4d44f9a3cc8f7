package dev.barge.store.hadoop;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What has been found out about directories. It starts over when it is full. */
public final class DirectoryCache<V> {
  private static final int MAX_DIRECTORIES = 10_000;

  private final Map<String, V> values = new ConcurrentHashMap<>();

  /** It runs under no lock, so it may block or use the cache. */
  public interface Loader<V, E extends Exception> {
    V load() throws E;
  }

  public <E extends Exception> V get(String directory, Loader<V, E> loader) throws E {
    V known = values.get(directory);
    if (known != null) {
      return known;
    }
    V loaded = loader.load();
    if (values.size() >= MAX_DIRECTORIES) {
      values.clear();
    }
    return values.computeIfAbsent(directory, unused -> loaded);
  }
}
