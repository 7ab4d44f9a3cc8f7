package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What the writer of an object said about it.
 *
 * @param metadata content headers and user metadata: all that a copy inherits
 */
record Attributes(
    Map<String, String> metadata,
    String storageClass,
    String acl,
    Encryption encryption,
    Map<String, String> tags) {
  Attributes(Map<String, String> metadata, String storageClass, String acl, Encryption encryption) {
    this(metadata, storageClass, acl, encryption, Map.of());
  }

  private static final String USER_PREFIX = "x-amz-meta-";
  private static final String REDIRECT = "x-amz-website-redirect-location";
  private static final int MAX_USER_BYTES = 2048;
  private static final Set<String> CONTENT_HEADERS =
      Set.of(
          "content-type",
          "content-encoding",
          "content-language",
          "content-disposition",
          "cache-control",
          "expires");
  private static final Set<String> STORAGE_CLASSES =
      Set.of(
          "STANDARD",
          "STANDARD_IA",
          "ONEZONE_IA",
          "INTELLIGENT_TIERING",
          "GLACIER_IR",
          "GLACIER",
          "DEEP_ARCHIVE",
          "REDUCED_REDUNDANCY");
  private static final Set<String> ACLS =
      Set.of(
          "private",
          "public-read",
          "public-read-write",
          "authenticated-read",
          "aws-exec-read",
          "bucket-owner-read",
          "bucket-owner-full-control");

  static Attributes from(Map<String, String> headers) {
    String storageClass = headers.getOrDefault("x-amz-storage-class", "STANDARD");
    if (!STORAGE_CLASSES.contains(storageClass)) {
      throw new Refusal(400, "InvalidStorageClass", "The storage class you specified is not valid");
    }
    String acl = headers.getOrDefault("x-amz-acl", "");
    if (!acl.isEmpty() && !ACLS.contains(acl)) {
      throw Refusal.invalidArgument("The canned ACL you specified is not valid");
    }
    return new Attributes(
        metadataFrom(headers),
        storageClass,
        acl,
        Encryption.from(headers),
        Tagging.parse(headers.getOrDefault("x-amz-tagging", "")));
  }

  private static Map<String, String> metadataFrom(Map<String, String> headers) {
    Map<String, String> metadata = new HashMap<>(Map.of("content-type", "binary/octet-stream"));
    int userBytes = 0;
    for (var header : headers.entrySet()) {
      String name = header.getKey();
      if (name.startsWith(USER_PREFIX)) {
        userBytes += name.length() - USER_PREFIX.length() + header.getValue().length();
      }
      if (name.startsWith(USER_PREFIX) || CONTENT_HEADERS.contains(name) || name.equals(REDIRECT)) {
        metadata.put(name, header.getValue());
      }
    }
    if (userBytes > MAX_USER_BYTES) {
      throw new Refusal(
          400,
          "MetadataTooLarge",
          "Your metadata headers exceed the maximum allowed metadata size");
    }
    // The framing describes the request, not the object.
    metadata.computeIfPresent(
        "content-encoding",
        (name, value) -> {
          String rest = value.replaceAll("^aws-chunked(, *)?|, *aws-chunked", "");
          return rest.isEmpty() ? null : rest;
        });
    return Map.copyOf(metadata);
  }

  Attributes withMetadataOf(Attributes source) {
    Map<String, String> inherited = new HashMap<>(source.metadata);
    // A copy has a redirect only if its request names one.
    inherited.compute(REDIRECT, (name, ofSource) -> metadata.get(name));
    return new Attributes(inherited, storageClass, acl, encryption, tags);
  }

  /** Amazon takes a value's bytes for Latin-1, and returns what is not ASCII as in RFC 2047. */
  Map<String, String> encodedMetadata() {
    Map<String, String> encoded = new HashMap<>();
    metadata.forEach(
        (name, value) -> {
          if (name.startsWith(USER_PREFIX) && value.chars().anyMatch(c -> c > 127)) {
            encoded.put(name, "=?UTF-8?B?" + Hashes.base64(value.getBytes(UTF_8)) + "?=");
          }
        });
    return encoded;
  }

  Attributes tagged(Map<String, String> newTags) {
    return new Attributes(metadata, storageClass, acl, encryption, newTags);
  }

  Map<String, String> headers() {
    Map<String, String> headers = new TreeMap<>(metadata);
    headers.putAll(encryption.headers());
    if (!storageClass.equals("STANDARD")) {
      headers.put("x-amz-storage-class", storageClass);
    }
    if (!acl.isEmpty()) {
      headers.put("x-amz-acl", acl);
    }
    return headers;
  }
}
