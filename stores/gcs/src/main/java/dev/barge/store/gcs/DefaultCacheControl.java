package dev.barge.store.gcs;

import dev.barge.http.Json;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a public object's own Cache-Control from what the server sends for one that has none. Only
 * the JSON API shows which it is, so listings spare that request until one has such an object.
 */
final class DefaultCacheControl {
  private static final String HEADER = "cache-control";
  private static final String FIELD = "cacheControl";

  /** The second is for an object under a customer-managed key. */
  private static final Set<String> VALUES =
      Set.of("public, max-age=3600", "no-cache, no-store, max-age=0");

  private final Bucket bucket;
  private volatile boolean mayBeOwn;

  /** A worker sees none of the listings. */
  DefaultCacheControl(Bucket bucket, boolean inWorker) {
    this.bucket = bucket;
    this.mayBeOwn = inWorker;
  }

  void listed(Json object) {
    if (isDefault(object.text(FIELD))) {
      mayBeOwn = true;
    }
  }

  Map<String, String> removeFrom(Map<String, String> headers, Entry file) throws StoreException {
    if (!isDefault(headers.get(HEADER)) || (mayBeOwn && hasOwn(file))) {
      return headers;
    }
    Map<String, String> others = new HashMap<>(headers);
    others.remove(HEADER);
    return others;
  }

  private boolean hasOwn(Entry file) throws StoreException {
    return bucket.json(bucket.describe(file.path(), FIELD), object -> object.has(FIELD));
  }

  private static boolean isDefault(@Nullable String value) {
    return value != null && VALUES.contains(value);
  }
}
