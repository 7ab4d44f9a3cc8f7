package dev.barge.store.gcs;

import dev.barge.http.PercentEncoding;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.RestBucket;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One bucket. A request that names an object by its key is for the XML API, and any other for the
 * JSON API.
 */
final class Bucket extends RestBucket<Optional<String>> {
  final String name;
  final RequesterPays payer;
  final ObjectOptions options;
  private final Endpoint endpoint;
  private final Route route;
  private final Login login;
  private final @Nullable Tokens tokens;

  Bucket(Location location, GcsSettings settings) throws StoreException {
    super("Cloud Storage", location, "Check the network and fs.gs.storage.root.url.");
    name = location.authority();
    if (location.login() != null || !name.matches("[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]")) {
      // What was typed is left out, since it may be a mistyped login.
      throw StoreException.invalid(
          "gs://...",
          "a bucket's name must follow, in lower case, as in gs://bucket/PATH."
              + " Credentials go in the fs.gs.auth settings.");
    }

    endpoint = Endpoint.resolve(settings);
    login = Logins.share(settings, "gs://" + name);
    route = settings.route(endpoint.origin(), settings.settings().gate());
    tokens = login instanceof Login.Anonymous ? null : new Tokens(login, settings, "gs://" + name);
    payer = RequesterPays.resolve(settings, name);
    options = ObjectOptions.resolve(settings);
  }

  @Override
  public String identity() {
    return "gs://" + endpoint.namespace() + "/" + name;
  }

  @Override
  public Route route() {
    return route;
  }

  /** The JSON API's path of all objects. */
  String objectsPath() {
    return "/storage/v1/b/" + name + "/o";
  }

  String objectPath(String key) {
    return objectsPath() + "/" + PercentEncoding.encode(key);
  }

  /** Asks the JSON API for these fields of an object. */
  Request describe(String key, String fields) {
    return Request.at("GET", objectPath(key), key).query("fields", fields);
  }

  boolean sharesServerAndUserWith(Bucket other) {
    return endpoint.namespace().equals(other.endpoint.namespace()) && login.equals(other.login);
  }

  /** Returns the access token, unless access is anonymous. */
  @Override
  protected Optional<String> prepare(Request request) throws StoreException {
    if (request.key != null) {
      request.header("x-goog-user-project", payer.project());
    } else {
      request
          .query("userProject", payer.project())
          .query("prettyPrint", request.query.containsKey("fields") ? false : null);
    }
    return tokens == null ? Optional.empty() : Optional.of(tokens.current());
  }

  @Override
  protected Response exchange(Request request, Optional<String> token) throws StoreException {
    // Slashes are escaped too, so that nothing on the way can tidy up a key like "a/../b".
    String path =
        request.key == null ? request.path : "/" + name + "/" + PercentEncoding.encode(request.key);
    request.header("authorization", token.isEmpty() ? null : "Bearer " + token.get());
    Response reply =
        transmit(request, route, request.target(endpoint.root() + path), request.headers);
    if (tokens != null && reply.status() != 401) {
      tokens.accepted();
    }
    return reply;
  }

  @Override
  protected StoreException refusal(
      Request request, Optional<String> token, Response reply, byte[] body) {
    String uri = uri(request.subject);
    ServerError error = GcsErrors.of(reply, body).needing(GcsErrors.right(request));
    if (error.status() == 401 && tokens != null && token.isPresent()) {
      return error.explain(
          uri,
          tokens.renew(token.get()) ? Kind.UNAVAILABLE : Kind.DENIED,
          "the server refuses the access tokens for " + login.name(),
          "Check fs.gs.storage.root.url.");
    }
    boolean paid =
        request.query.containsKey("userProject")
            || request.headers.containsKey("x-goog-user-project");
    if (error.status() == 400 && !paid && error.mentions("requester pays")) {
      return error.explain(
          uri,
          payer.agree() ? Kind.UNAVAILABLE : Kind.DENIED,
          "the bucket bills its users",
          "To pay, set fs.gs.requester.pays.mode=AUTO and fs.gs.project.id.");
    }
    return error.explain(uri);
  }

  @Override
  protected boolean echoesKey(Request request) {
    return true;
  }
}
