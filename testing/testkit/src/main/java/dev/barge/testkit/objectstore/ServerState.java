package dev.barge.testkit.objectstore;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the connections of one server share. All of it is safe for many threads. */
final class ServerState {
  static final int MAX_PAGE_SIZE = 1000;
  private static final Pattern BUCKET_NAME = Pattern.compile("[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]");

  final Accounts accounts = new Accounts();
  final Faults faults = new Faults();
  final RequestLog log = new RequestLog();
  final Set<Quirk> quirks = ConcurrentHashMap.newKeySet();
  final Map<String, Bucket> buckets = new ConcurrentHashMap<>();
  volatile int pageSize = MAX_PAGE_SIZE;

  final Dialect dialect;

  ServerState(Dialect dialect) {
    this.dialect = dialect;
  }

  void createBucket(String name, String region) {
    if (!BUCKET_NAME.matcher(name).matches() || name.contains("..")) {
      throw new Refusal(400, "InvalidBucketName", "The specified bucket is not valid");
    }
    if (buckets.putIfAbsent(name, new Bucket(region)) != null) {
      throw new Refusal(
          409, "BucketAlreadyOwnedByYou", "The bucket already exists, and you own it");
    }
  }

  Bucket bucket(String name) {
    Bucket bucket = buckets.get(name);
    if (bucket == null) {
      throw new Refusal(404, "NoSuchBucket", "The specified bucket does not exist");
    }
    return bucket;
  }

  boolean supportsChecksums() {
    return !quirks.contains(Quirk.IGNORES_CHECKSUMS)
        && !quirks.contains(Quirk.REJECTS_CHECKSUMS_WITH_400)
        && !quirks.contains(Quirk.REJECTS_CHECKSUMS_WITH_501);
  }

  /** What a new object is summed with when its writer names nothing. */
  @Nullable Algorithm defaultAlgorithm() {
    return supportsChecksums() ? Algorithm.CRC64NVME : null;
  }

  /** The quoted ETag of bytes written in one piece, whose MD5 may not have been taken. */
  String etag(@Nullable String md5Hex, Attributes attributes) {
    if (md5Hex != null
        && !attributes.encryption().hidesMd5()
        && !quirks.contains(Quirk.OPAQUE_ETAGS)) {
      return '"' + md5Hex + '"';
    }
    // The multipart form keeps a client from trusting an ETag that AWS would have made the MD5.
    return '"' + Hashes.hex(Hashes.random(16)) + (md5Hex == null ? "-1" : "") + '"';
  }

  String etag(Content content, Attributes attributes) {
    return etag(content.isInMemory() ? Hashes.hex(content.digest("MD5")) : null, attributes);
  }
}
