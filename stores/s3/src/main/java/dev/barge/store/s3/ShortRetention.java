package dev.barge.store.s3;

import dev.barge.http.HttpDates;
import dev.barge.http.objects.Request;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a bucket's default retention off Barge's own probes and locks. They get one of a few
 * seconds in its place, and then their versions are deleted. Keys that may not do so write them as
 * any other.
 */
final class ShortRetention {
  /** The date must still be ahead when the request arrives, and the server tells whole seconds. */
  private static final long RETAINED_SECONDS = 3;

  private final Bucket bucket;
  private final Map<String, List<Version>> versions = new ConcurrentHashMap<>();
  private @Nullable Retention retention;
  private boolean asked;

  /** The bucket's default mode, and the server's time at a moment of ours. */
  private record Retention(String mode, long serverMillis, long atNanos) {
    Instant serverNow() {
      return Instant.ofEpochMilli(
          serverMillis + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - atNanos));
    }
  }

  private record Version(String id, long freeAtNanos) {}

  ShortRetention(Bucket bucket) {
    this.bucket = bucket;
  }

  Receipt write(String key, Request.Sender<Receipt> put) throws StoreException {
    boolean own = Names.isOfLocks(key) || Names.isWorkFile(Names.last(key));
    Retention usual = own && bucket.service.isPlainS3() ? retention(key) : null;
    if (usual == null) {
      return put.send(Map.of());
    }
    long freeAtNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(RETAINED_SECONDS);
    String until = usual.serverNow().plusSeconds(RETAINED_SECONDS).toString();
    Map<String, String> brief =
        Map.of(
            "x-amz-object-lock-mode", usual.mode(), "x-amz-object-lock-retain-until-date", until);
    Receipt receipt = OrNull.ifRefused(() -> put.send(brief));
    if (receipt == null) {
      return put.send(Map.of());
    }
    List<Version> kept = new ArrayList<>();
    for (Version earlier : versions.getOrDefault(key, List.of())) {
      if (earlier.freeAtNanos() - System.nanoTime() > 0) {
        kept.add(earlier);
      } else {
        delete(key, earlier);
      }
    }
    String id = currentVersion(key);
    if (id != null) {
      kept.add(new Version(id, freeAtNanos));
    }
    versions.put(key, kept);
    return receipt;
  }

  /** Deletes the versions that were written here. Returns whether the key is then gone. */
  boolean deleteVersions(String key) throws StoreException {
    List<Version> written = versions.remove(key);
    boolean all = written != null && !written.isEmpty();
    // Oldest first, so that none shows again.
    for (Version version : written == null ? List.<Version>of() : written) {
      if (!Threads.tryToBlock(
          () -> TimeUnit.NANOSECONDS.sleep(version.freeAtNanos() - System.nanoTime()))) {
        return false;
      }
      all &= delete(key, version);
    }
    return all && currentVersion(key) == null;
  }

  private boolean delete(String key, Version version) throws StoreException {
    Request delete = Request.object("DELETE", key).query("versionId", version.id());
    return OrNull.ifRefused(() -> bucket.call(delete)) != null;
  }

  private @Nullable String currentVersion(String key) throws StoreException {
    Request head = Request.object("HEAD", key).headers(bucket.options.customerKey());
    return OrNull.ifRefused(() -> bucket.call(head).get("x-amz-version-id"));
  }

  private synchronized @Nullable Retention retention(String key) {
    if (!asked) {
      asked = true;
      try {
        retention =
            bucket.xml(
                Request.bucket("GET", key).query("object-lock", ""),
                "ObjectLockConfiguration",
                (lock, reply) ->
                    new Retention(
                        lock.child("Rule").child("DefaultRetention").required("Mode"),
                        HttpDates.millis(reply.header("date")),
                        System.nanoTime()));
      } catch (StoreException none) {
        // The bucket has no default retention, or does not tell of it.
      }
    }
    return retention;
  }
}
