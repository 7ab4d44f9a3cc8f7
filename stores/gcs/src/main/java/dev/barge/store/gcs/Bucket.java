package dev.barge.store.gcs;

import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.UrlText;
import dev.barge.http.Xml;
import dev.barge.http.objects.RemoteBucket;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends requests to one bucket, and turns every failure into a {@link StoreException}. */
record Bucket(
    String name,
    Endpoint endpoint,
    Route route,
    Login login,
    @Nullable Tokens tokens,
    Payer payer,
    ObjectOptions options)
    implements RemoteBucket {

  /** Reads what is wanted from a reply. */
  interface Reader<D, T> {
    T read(D document, Response response) throws IOException;
  }

  static Bucket open(Location location, GcsSettings settings) throws StoreException {
    String name = location.authority();
    if (location.login() != null || !name.matches("[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]")) {
      // What was typed is left out, since it may be a mistyped login.
      throw StoreException.invalid(
          "gs://...",
          "a bucket's name must follow, in lower case, as in gs://bucket/PATH."
              + " Credentials go in the fs.gs.auth settings.");
    }
    Endpoint endpoint = Endpoint.resolve(settings);
    String uri = "gs://" + name;
    Login login = Logins.share(settings, uri);
    return new Bucket(
        name,
        endpoint,
        settings.route(endpoint.origin(), settings.all().gate()),
        login,
        login instanceof Login.Anonymous ? null : new Tokens(login, settings, uri),
        Payer.resolve(settings, name),
        ObjectOptions.resolve(settings));
  }

  @Override
  public String uri(String key) {
    return "gs://" + name + "/" + key;
  }

  @Override
  public String identity() {
    return "gs://" + endpoint.namespace() + "/" + name;
  }

  @Override
  public void close() {
    route.close();
  }

  /** The JSON API's path of all objects. */
  String objectsPath() {
    return "/storage/v1/b/" + name + "/o";
  }

  String objectPath(String key) {
    return objectsPath() + "/" + UrlText.encode(key);
  }

  boolean sharesServerAndUserWith(Bucket other) {
    return endpoint.namespace().equals(other.endpoint.namespace()) && login.equals(other.login);
  }

  <T> T json(Request request, Reader<Json, T> reader) throws StoreException {
    return call(request, (bytes, response) -> reader.read(Json.parse(bytes), response));
  }

  /** The reply may be an error even under status 200. */
  <T> T xml(Request request, String rootName, Reader<Xml, T> reader) throws StoreException {
    return call(
        request,
        (bytes, response) -> {
          Xml document = Xml.parseWithoutNames(bytes);
          if (document.name.equals("Error")) {
            throw GcsErrors.of(response, bytes).explain(uri(request.subject));
          }
          if (!document.name.equals(rootName)) {
            throw new IOException("The reply is no " + rootName + "; check the endpoint");
          }
          return reader.read(document, response);
        });
  }

  /** Returns the reply's headers. */
  Map<String, String> call(Request request) throws StoreException {
    return call(request, (bytes, response) -> response.headers());
  }

  <T> T call(Request request, Reader<byte[], T> reader) throws StoreException {
    try (Response response = send(request)) {
      return reader.read(response.document(), response);
    } catch (IOException | IllegalArgumentException | DateTimeException e) {
      throw translate(request, e);
    }
  }

  /** Sends a request and returns a successful reply, which the caller closes. */
  Response send(Request request) throws StoreException {
    String project = payer.project();
    if (request.xml) {
      request.header("x-goog-user-project", project);
    } else {
      request.query("userProject", project);
    }
    String token = tokens == null ? null : tokens.current();
    request.header("authorization", token == null ? null : "Bearer " + token);
    Response response;
    try {
      response =
          route.exchange(
              request.method, endpoint.root() + request.target(), request.headers, request.body);
    } catch (IOException e) {
      throw translate(request, e);
    }
    if (tokens != null && response.status() != 401) {
      tokens.accepted();
    }
    if (response.status() >= 300) {
      throw refusal(
          uri(request.subject),
          GcsErrors.of(response).needing(request.right()),
          token,
          project != null);
    }
    return response;
  }

  private StoreException refusal(
      String uri, ServerError error, @Nullable String token, boolean paid) {
    if (error.status() == 401 && tokens != null && token != null) {
      return error.explain(
          uri,
          tokens.renew(token) ? Kind.UNAVAILABLE : Kind.DENIED,
          "the server refuses the access tokens for " + login.name(),
          "Check fs.gs.storage.root.url.");
    }
    if (error.status() == 400 && !paid && error.mentions("requester pays")) {
      return error.explain(
          uri,
          payer.agree() ? Kind.UNAVAILABLE : Kind.DENIED,
          "the bucket bills its users",
          "To pay, set fs.gs.requester.pays.mode=AUTO and fs.gs.project.id.");
    }
    return error.explain(uri);
  }

  private StoreException translate(Request request, Exception error) {
    return route.explain(
        uri(request.subject), error, "Check the network and fs.gs.storage.root.url.");
  }
}
