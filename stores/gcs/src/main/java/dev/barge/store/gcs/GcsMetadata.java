package dev.barge.store.gcs;

import dev.barge.http.objects.EncodedWords;
import dev.barge.http.objects.ObjectMetadata;
import dev.barge.store.Attributes;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A file's attributes as JSON fields and as the XML API's headers. */
final class GcsMetadata {
  static final String STORED_ENCODING = "x-goog-stored-content-encoding";
  static final String DEFAULT_TYPE = "application/octet-stream";

  private static final String PREFIX = "x-goog-meta-";
  private static final int MAX_BYTES = 8 * 1024;

  /** What the server sends for a private object that has no Cache-Control. */
  private static final String UNSET_CACHE_CONTROL = "private, max-age=0";

  private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Pattern HEADER_VALUE = Pattern.compile("[\\t\\x20-\\x7e]*");

  /** What a copy inherits, as a selector of JSON fields. */
  static final String INHERITED =
      String.join(",", ObjectMetadata.JSON_FIELDS.values()) + ",customTime,metadata";

  private GcsMetadata() {}

  /** Leaves out the headers that describe the reply and not the object. */
  static Attributes read(Map<String, String> reply) {
    Map<String, String> headers = new HashMap<>(reply);
    headers.remove("cache-control", UNSET_CACHE_CONTROL);
    headers.remove("expires");
    headers.compute("content-encoding", (name, sent) -> reply.getOrDefault(STORED_ENCODING, sent));
    headers.remove("content-encoding", "identity");
    return ObjectMetadata.read(headers, PREFIX);
  }

  static Map<String, Object> fields(String uri, Attributes attributes) throws StoreException {
    Map<String, Object> fields = new HashMap<>();
    contentHeaders(attributes)
        .forEach((name, value) -> fields.put(ObjectMetadata.JSON_FIELDS.get(name), value));
    Map<String, String> metadata = metadata(uri, attributes);
    if (!metadata.isEmpty()) {
      fields.put("metadata", metadata);
    }
    return fields;
  }

  static Map<String, String> headers(String uri, Attributes attributes) throws StoreException {
    Map<String, String> headers = contentHeaders(attributes);
    metadata(uri, attributes)
        .forEach((name, value) -> headers.put(PREFIX + name, EncodedWords.encode(value)));
    for (Map.Entry<String, String> header : headers.entrySet()) {
      if (!HEADER_NAME.matcher(header.getKey()).matches()
          || !HEADER_VALUE.matcher(header.getValue()).matches()) {
        throw StoreException.invalid(
            uri,
            "cannot keep \""
                + header.getKey().replace(PREFIX, "")
                + "\": Cloud Storage takes only printable ASCII in a header for a file that is sent"
                + " in parts. Change it at the source.");
      }
    }
    return headers;
  }

  static String contentType(Attributes attributes) {
    String type = attributes.contentHeaders().getOrDefault("content-type", "");
    return type.isBlank() ? DEFAULT_TYPE : type;
  }

  /** For the headers that an object has no field for, and the values that pass for none. */
  private static Attributes movedToMetadata(Attributes attributes) {
    return ObjectMetadata.movedToMetadata(
        attributes,
        (name, value) ->
            !ObjectMetadata.JSON_FIELDS.containsKey(name)
                || value.equals(UNSET_CACHE_CONTROL)
                || value.equals("identity"));
  }

  private static Map<String, String> contentHeaders(Attributes attributes) {
    Map<String, String> headers = new HashMap<>(movedToMetadata(attributes).contentHeaders());
    headers.put("content-type", contentType(attributes));
    return headers;
  }

  private static Map<String, String> metadata(String uri, Attributes attributes)
      throws StoreException {
    Map<String, String> metadata = ObjectMetadata.metadata(movedToMetadata(attributes));
    int bytes = 0;
    for (Map.Entry<String, String> item : metadata.entrySet()) {
      bytes += Names.utf8Length(item.getKey()) + Names.utf8Length(item.getValue());
    }
    if (bytes > MAX_BYTES) {
      throw StoreException.invalid(
          uri,
          "its metadata %s is over the 8 KiB that Cloud Storage holds. Shorten it at the source."
              .formatted(new TreeMap<>(metadata).keySet()));
    }
    return metadata;
  }
}
