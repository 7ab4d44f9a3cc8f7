package dev.barge.http.objects;

import dev.barge.http.Body;
import dev.barge.http.PercentEncoding;
import dev.barge.store.Payload;
import dev.barge.store.StoreException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A request to a bucket or an object, before it is signed. Header names are in lower case. */
public final class Request {
  public final String method;

  /** Null unless the request names an object by its key. */
  public final @Nullable String key;

  /** Encoded. Empty where the path follows from the bucket and the key. */
  public final String path;

  /** The path that an error names. */
  public final String subject;

  public final Map<String, String> query = new TreeMap<>();
  public final Map<String, String> headers = new HashMap<>();

  public @Nullable Body body;

  /** Sends a request with these further headers or parameters. */
  public interface Sender<T> {
    T send(Map<String, String> more) throws StoreException;
  }

  private Request(String method, @Nullable String key, String path, String subject) {
    this.method = method;
    this.path = path;
    this.key = key;
    this.subject = subject;
  }

  public static Request object(String method, String key) {
    return new Request(method, key, "", key);
  }

  public static Request bucket(String method, String subject) {
    return at(method, "", subject);
  }

  public static Request at(String method, String path, String subject) {
    return new Request(method, null, path, subject);
  }

  /** Adds nothing for null. */
  public Request query(String name, @Nullable Object value) {
    if (value != null) {
      query.put(name, value.toString());
    }
    return this;
  }

  public Request query(Map<String, String> more) {
    query.putAll(more);
    return this;
  }

  /** Adds nothing for null. */
  public Request header(String name, @Nullable String value) {
    if (value != null) {
      headers.put(name, value);
    }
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
    return header("if-match", Etags.quote(version));
  }

  public boolean isRead() {
    return method.equals("GET") || method.equals("HEAD");
  }

  /** The encoded path, and the query. */
  public String target(String encodedPath) {
    return encodedPath + PercentEncoding.query(query);
  }
}
