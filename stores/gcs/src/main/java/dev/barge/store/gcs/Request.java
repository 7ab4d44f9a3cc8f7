package dev.barge.store.gcs;

import dev.barge.http.Body;
import dev.barge.http.UrlText;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request that has yet to be sent. */
final class Request {
  final String method;
  final String path;

  /** Whether it is for the XML API, and not the JSON API. */
  final boolean xml;

  /** The key that errors are about. */
  final String subject;

  final Map<String, String> query = new LinkedHashMap<>();
  final Map<String, String> headers = new HashMap<>();
  @Nullable Body body;

  private Request(String method, String path, boolean xml, String subject) {
    this.method = method;
    this.path = path;
    this.xml = xml;
    this.subject = subject;
  }

  static Request json(String method, String path, String subject) {
    return new Request(method, path, false, subject);
  }

  /** Slashes are escaped too, so that nothing on the way can tidy up a key like "a/../b". */
  static Request xml(String method, Bucket bucket, String key) {
    return new Request(method, "/" + bucket.name() + "/" + UrlText.encode(key), true, key);
  }

  /** Adds nothing for null. */
  Request query(String name, @Nullable String value) {
    if (value != null) {
      query.put(name, value);
    }
    return this;
  }

  Request query(Map<String, String> more) {
    query.putAll(more);
    return this;
  }

  /** Asks for only these fields of a JSON reply. */
  Request fields(String fields) {
    return query("fields", fields).query("prettyPrint", "false");
  }

  /** Adds nothing for null. */
  Request header(String name, @Nullable String value) {
    if (value != null) {
      headers.put(name, value);
    }
    return this;
  }

  Request headers(Map<String, String> more) {
    headers.putAll(more);
    return this;
  }

  Request body(String contentType, Body content) {
    body = content;
    return header("content-type", contentType);
  }

  /** The permission that it takes. */
  String right() {
    boolean ofUpload = query.containsKey("uploadId") || query.containsKey("uploads");
    return switch (method) {
      case "GET", "HEAD" ->
          ofUpload
              ? "storage.multipartUploads.listParts"
              : query.containsKey("maxResults") ? "storage.objects.list" : "storage.objects.get";
      case "DELETE" -> ofUpload ? "storage.multipartUploads.abort" : "storage.objects.delete";
      default ->
          (ofUpload ? "storage.multipartUploads.create and " : "")
              + "storage.objects.create, and to replace an object storage.objects.delete";
    };
  }

  String target() {
    return path + UrlText.query(query);
  }
}
