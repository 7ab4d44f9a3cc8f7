package dev.barge.testkit.objectstore;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of an object. */
record StoredObject(
    Content content,
    String etag,
    @Nullable StoredChecksum checksum,
    Attributes attributes,
    Instant modified) {
  StoredObject(
      Content content, String etag, @Nullable StoredChecksum checksum, Attributes attributes) {
    this(content, etag, checksum, attributes, Instant.now().truncatedTo(ChronoUnit.SECONDS));
  }

  /** Whether a condition such as If-Match names this version. */
  boolean matches(String condition) {
    return Stream.of(condition.split(",", -1))
        .map(String::trim)
        .anyMatch(tag -> tag.equals("*") || tag.equals(etag) || etag.equals('"' + tag + '"'));
  }

  void requireNotArchived() {
    if (attributes.storageClass().equals("GLACIER")
        || attributes.storageClass().equals("DEEP_ARCHIVE")) {
      throw new Refusal(
          403, "InvalidObjectState", "The operation is not valid for the object's storage class");
    }
  }

  Map<String, String> headers() {
    Map<String, String> headers = attributes.headers();
    headers.put("etag", etag);
    headers.put("last-modified", Reply.HTTP_DATE.format(modified));
    return headers;
  }
}
