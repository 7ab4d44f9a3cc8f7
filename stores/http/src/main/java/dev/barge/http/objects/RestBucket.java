package dev.barge.http.objects;

import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.Xml;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to one bucket, and turns every failure into a {@link StoreException}. A cloud adds
 * how a request is signed, and what its errors mean.
 *
 * @param <C> the credentials of one request
 */
public abstract class RestBucket<C> {
  private final String service;
  private final String uriPrefix;
  private final String ifUnknownHost;

  /** Reads what is wanted from a reply or its document. */
  public interface Reader<D, T> {
    T read(D reply) throws IOException;
  }

  /** The same, where both are needed. */
  public interface XmlReader<T> {
    T read(Xml document, Response reply) throws IOException;
  }

  /** {@code ifUnknownHost} is what the user can do if the server's name does not resolve. */
  protected RestBucket(String service, Location location, String ifUnknownHost) {
    this.service = service;
    this.uriPrefix = location.scheme() + "://" + location.authority() + "/";
    this.ifUnknownHost = ifUnknownHost;
  }

  /** As {@link dev.barge.store.Store#identity}. */
  public abstract String identity();

  public abstract Route route();

  /** Checks a request, adds what every request has, and returns the credentials to sign it with. */
  protected abstract C prepare(Request request) throws StoreException;

  /** Signs a request and passes it to {@link #transmit}. The reply may have any status. */
  protected abstract Response exchange(Request request, C credentials) throws StoreException;

  /** Explains an error reply. If it renews the credentials, the failure is one that is retried. */
  protected abstract StoreException refusal(
      Request request, C credentials, Response reply, byte[] body) throws StoreException;

  /** Whether the reply may hold an object's key as it is, which XML cannot always do. */
  protected boolean echoesKey(Request request) {
    return false;
  }

  /** Returns a successful reply, which the caller closes. */
  public final Response send(Request request) throws StoreException {
    return send(request, prepare(request));
  }

  private Response send(Request request, C credentials) throws StoreException {
    Response reply = exchange(request, credentials);
    if (reply.status() >= 300) {
      throw refusal(request, credentials, reply, reply.errorBody());
    }
    return reply;
  }

  /** Returns the reply's headers. */
  public final Map<String, String> call(Request request) throws StoreException {
    try (Response reply = send(request)) {
      return reply.headers();
    }
  }

  public final <T> T call(Request request, Reader<Response, T> reader) throws StoreException {
    return call(request, prepare(request), reader);
  }

  private <T> T call(Request request, C credentials, Reader<Response, T> reader)
      throws StoreException {
    try (Response reply = send(request, credentials)) {
      return reader.read(reply);
    } catch (IOException | IllegalArgumentException | DateTimeException e) {
      throw translate(request, route(), e);
    }
  }

  public final <T> T json(Request request, Reader<Json, T> reader) throws StoreException {
    return call(request, reply -> reader.read(Json.parse(reply.document())));
  }

  /** The document may be an error even under status 200. */
  public final <T> T xml(Request request, String rootName, XmlReader<T> reader)
      throws StoreException {
    C credentials = prepare(request);
    return call(
        request,
        credentials,
        reply -> {
          byte[] body = reply.document();
          Xml document = echoesKey(request) ? Xml.parseWithoutNames(body) : Xml.parse(body);
          if (document.name.equals("Error")) {
            throw refusal(request, credentials, reply, body);
          }
          return reader.read(document.requireName(service, rootName), reply);
        });
  }

  protected final Response transmit(
      Request request, Route route, String target, Map<String, String> headers)
      throws StoreException {
    try {
      return route.exchange(request.method, target, headers, request.body);
    } catch (IOException e) {
      throw translate(request, route, e);
    }
  }

  /** Explains a failure to reach the server, or to read its reply. */
  public StoreException translate(Request request, Route route, Exception error) {
    return route.explain(uri(request.subject), error, ifUnknownHost);
  }

  /** For a request about an object that was listed. */
  public final <T> T onListed(Entry listed, StoreCall<T> call) throws StoreException {
    try {
      return call.run();
    } catch (StoreException e) {
      throw e.vanishedIfMissing(uri(listed.path()));
    }
  }

  /** Not every server or cache heeds a condition, so the version that it served is checked too. */
  public final Response requireVersion(Response reply, @Nullable String served, Entry listed)
      throws StoreException {
    if (served != null
        && !listed.version().isEmpty()
        && !Etags.unquote(served).equals(listed.version())) {
      reply.close();
      throw StoreException.changed(uri(listed.path()));
    }
    return reply;
  }

  public final String uri(String key) {
    return uriPrefix + key;
  }

  public void close() {
    route().close();
  }
}
