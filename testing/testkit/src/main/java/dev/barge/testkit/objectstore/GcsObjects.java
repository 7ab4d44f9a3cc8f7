package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What Cloud Storage knows of an object beyond what the shared fake stores. */
final class GcsObjects {
  private final Map<String, Version> latest = new HashMap<>();
  private long lastGeneration = System.currentTimeMillis() * 1000;

  record Version(String bucket, String key, StoredObject object, long generation) {
    String crc32c() {
      return Algorithm.CRC32C.of(object.content());
    }

    /** Null for an object that was put together from parts. */
    @Nullable String md5() {
      String etag = object.etag().replace("\"", "");
      return etag.contains("-") ? null : Hashes.base64(HexFormat.of().parseHex(etag));
    }

    /** An object with a customer's key shows its checksums only to those who give the key. */
    ObjectNode resource(boolean hasKey) {
      Instant created = Instant.ofEpochMilli(generation / 1000);
      ObjectNode resource =
          GcsJson.object()
              .put("kind", "storage#object")
              .put("bucket", bucket)
              .put("name", key)
              .put("generation", Long.toString(generation))
              .put("metageneration", "1")
              .put("size", Long.toString(object.content().length()))
              .put("storageClass", object.attributes().storageClass())
              .put("timeCreated", created.toString())
              .put("updated", created.toString());
      if (hasKey || !GcsAttributes.hasCustomerKey(object.attributes())) {
        resource.put("crc32c", crc32c());
        if (md5() != null) {
          resource.put("md5Hash", md5());
        }
      }
      GcsAttributes.describe(object.attributes(), resource);
      return resource;
    }
  }

  /** An object gets its generation when it is first seen, since tests store objects directly. */
  @SuppressWarnings("ReferenceEquality") // Equal content written again is a new generation.
  synchronized Version version(String bucket, String key, StoredObject object) {
    Version known = latest.get(bucket + "/" + key);
    if (known == null || known.object() != object) {
      lastGeneration = Math.max(lastGeneration + 1, System.currentTimeMillis() * 1000);
      known = new Version(bucket, key, object, lastGeneration);
      latest.put(bucket + "/" + key, known);
    }
    return known;
  }

  static void checkName(String key) {
    if (key.isEmpty()
        || key.getBytes(UTF_8).length > 1024
        || key.matches("(?s)\\.\\.?|.*[\\r\\n].*|\\.well-known/acme-challenge/.*")) {
      throw Refusal.invalidArgument("The specified object name is not valid.");
    }
  }
}
