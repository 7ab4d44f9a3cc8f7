package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cloud Storage's metadata, kept under S3's names so that tests set and see it in one way. */
final class GcsAttributes {
  static final String KEY = "x-goog-encryption-";
  static final String SOURCE_KEY = "x-goog-copy-source-encryption-";

  private static final String STORED_PREFIX = "x-amz-meta-";
  private static final String WIRE_PREFIX = "x-goog-meta-";
  private static final String KEY_HASH = KEY + "key-sha256";
  private static final int MAX_USER_BYTES = 8192;
  private static final Set<String> CLASSES = Set.of("STANDARD", "NEARLINE", "COLDLINE", "ARCHIVE");
  private static final Map<String, String> FIELDS =
      Map.of(
          "content-type", "contentType",
          "content-encoding", "contentEncoding",
          "content-language", "contentLanguage",
          "content-disposition", "contentDisposition",
          "cache-control", "cacheControl");

  private GcsAttributes() {}

  static Attributes fromJson(JsonNode resource, S3Request request) {
    Map<String, String> metadata = new HashMap<>();
    FIELDS.forEach(
        (header, field) -> {
          if (resource.hasNonNull(field)) {
            metadata.put(header, resource.get(field).asText());
          }
        });
    resource
        .path("metadata")
        .properties()
        .forEach(item -> metadata.put(STORED_PREFIX + item.getKey(), item.getValue().asText()));
    return checked(metadata, resource.path("storageClass").asText(), request);
  }

  static Attributes fromHeaders(S3Request request) {
    Map<String, String> metadata = new HashMap<>();
    request
        .headers()
        .forEach(
            (name, value) -> {
              if (FIELDS.containsKey(name) || name.startsWith(WIRE_PREFIX)) {
                if (!value.matches("[\\t -~]*")) {
                  throw Refusal.invalidArgument("A header holds more than printable ASCII.");
                }
                metadata.put(name.replace(WIRE_PREFIX, STORED_PREFIX), value);
              }
            });
    return checked(metadata, request.header("x-goog-storage-class"), request);
  }

  private static Attributes checked(
      Map<String, String> metadata, String storageClass, S3Request request) {
    if (!storageClass.isEmpty() && !CLASSES.contains(storageClass)) {
      throw Refusal.invalidArgument("The storage class you specified is not valid.");
    }
    int bytes = 0;
    for (var item : metadata.entrySet()) {
      if (item.getKey().startsWith(STORED_PREFIX)) {
        bytes += (item.getKey() + item.getValue()).getBytes(UTF_8).length - STORED_PREFIX.length();
      }
    }
    if (bytes > MAX_USER_BYTES) {
      throw Refusal.invalidArgument("The metadata is too large.");
    }
    metadata.putIfAbsent("content-type", "application/octet-stream");
    String keyHash = keyHash(request, KEY);
    return new Attributes(
        Map.copyOf(metadata),
        storageClass.isEmpty() ? "STANDARD" : storageClass,
        "",
        new Encryption(keyHash == null ? Map.of() : Map.of(KEY_HASH, keyHash)));
  }

  static void describe(Attributes attributes, ObjectNode resource) {
    attributes
        .metadata()
        .forEach(
            (name, value) -> {
              if (name.startsWith(STORED_PREFIX)) {
                resource
                    .withObjectProperty("metadata")
                    .put(name.substring(STORED_PREFIX.length()), value);
              } else if (FIELDS.containsKey(name)) {
                resource.put(FIELDS.get(name), value);
              }
            });
  }

  /** Only the XML API sends user metadata with the bytes. Its UTF-8 goes out as it is. */
  static Map<String, String> headers(Attributes attributes, boolean withUserMetadata) {
    Map<String, String> headers = new HashMap<>();
    attributes
        .metadata()
        .forEach(
            (name, value) -> {
              if (FIELDS.containsKey(name)
                  || (withUserMetadata && name.startsWith(STORED_PREFIX))) {
                headers.put(
                    name.replace(STORED_PREFIX, WIRE_PREFIX),
                    new String(value.getBytes(UTF_8), ISO_8859_1));
              }
            });
    return headers;
  }

  static boolean hasCustomerKey(Attributes attributes) {
    return attributes.encryption().headers().containsKey(KEY_HASH);
  }

  /** The request must give exactly the key that the object has, or none if it has none. */
  static void requireKey(Attributes attributes, S3Request request, String prefix) {
    String needed = attributes.encryption().headers().get(KEY_HASH);
    if (!Objects.equals(needed, keyHash(request, prefix))) {
      throw needed == null
          ? new Refusal(
              400,
              "ResourceNotEncryptedWithCustomerEncryptionKey",
              "The resource is not encrypted with a customer encryption key.")
          : new Refusal(
              400,
              "ResourceIsEncryptedWithCustomerEncryptionKey",
              "The resource is encrypted with a customer encryption key.");
    }
  }

  private static @Nullable String keyHash(S3Request request, String prefix) {
    if (request.headers().keySet().stream().noneMatch(name -> name.startsWith(prefix))) {
      return null;
    }
    byte[] key = Hashes.fromBase64(request.header(prefix + "key"));
    String hash = Hashes.base64(Hashes.digest("SHA-256").digest(key));
    if (key.length != 32
        || !request.header(prefix + "algorithm").equals("AES256")
        || !request.header(prefix + "key-sha256").equals(hash)) {
      throw Refusal.invalidArgument("The encryption key, its hash or its algorithm is invalid.");
    }
    return hash;
  }
}
