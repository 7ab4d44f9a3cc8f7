package dev.barge.http.objects;

import dev.barge.http.Body;
import dev.barge.store.Payload;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A request to a bucket or an object, before it is signed. Header names are in lower case. */
public final class Request {
  public final String method;

  /** Null for a request to the bucket. */
  public final @Nullable String key;

  /** The path that an error names. */
  public final String subject;

  public final Map<String, String> query = new TreeMap<>();
  public final Map<String, String> headers = new HashMap<>();

  public @Nullable Body body;

  private Request(String method, @Nullable String key, String subject) {
    this.method = method;
    this.key = key;
    this.subject = subject;
  }

  public static Request object(String method, String key) {
    return new Request(method, key, key);
  }

  public static Request bucket(String method, String subject) {
    return new Request(method, null, subject);
  }

  public Request query(String name, String value) {
    query.put(name, value);
    return this;
  }

  public Request header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  public Request headers(Map<String, String> more) {
    headers.putAll(more);
    return this;
  }

  public Request body(Body content) {
    body = content;
    return this;
  }

  public Request body(Payload content) {
    return body(new Body(content.length(), content::writeTo));
  }

  public Request body(String type, byte[] bytes) {
    return body(Body.of(bytes)).header("content-type", type);
  }

  public Request ifVersion(String version) {
    return header("if-match", '"' + version + '"');
  }
}
