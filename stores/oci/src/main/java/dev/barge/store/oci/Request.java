package dev.barge.store.oci;

import dev.barge.http.Body;
import dev.barge.http.Json;
import dev.barge.http.UrlText;
import dev.barge.store.Algorithm;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request before it is signed. */
final class Request {
  final String method;
  final Map<String, String> headers = new HashMap<>();

  /** The key or prefix that a failure is about. */
  final String subject;

  private final String path;
  private final Map<String, String> query = new LinkedHashMap<>();
  @Nullable Body body;

  /** Set if the body is a document. The signature covers that, but never an object's bytes. */
  @Nullable String bodySha256;

  Request(String method, String path, String subject) {
    this.method = method;
    this.path = path;
    this.subject = subject;
  }

  Request query(String name, Object value) {
    query.put(name, value.toString());
    return this;
  }

  Request headers(Map<String, String> more) {
    headers.putAll(more);
    return this;
  }

  Request json(Map<String, ?> document) {
    byte[] bytes = Json.write(document);
    body = Body.of(bytes);
    bodySha256 = Algorithm.SHA256.of(bytes).base64();
    return this;
  }

  /** The permission that it takes. */
  String right() {
    if (method.equals("DELETE") || path.endsWith("/actions/batchDeleteObjects")) {
      return "OBJECT_DELETE";
    }
    if (method.equals("GET") || method.equals("HEAD")) {
      return query.containsKey("limit") || query.containsKey("uploadId")
          ? "OBJECT_INSPECT"
          : "OBJECT_READ";
    }
    return method.equals("POST") && query.containsKey("uploadId")
        ? "BUCKET_READ, OBJECT_CREATE, OBJECT_READ and OBJECT_OVERWRITE"
        : "OBJECT_CREATE or OBJECT_OVERWRITE";
  }

  String target() {
    return path + UrlText.query(query);
  }
}
