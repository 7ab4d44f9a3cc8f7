package dev.barge.store.oci;

import dev.barge.http.Origin;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.UrlText;
import dev.barge.http.objects.RemoteBucket;
import dev.barge.http.objects.ServerError;
import dev.barge.http.objects.Trouble;
import dev.barge.store.ClientMachine;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends requests to one bucket, and turns every failure into a {@link StoreException}. */
final class Bucket implements RemoteBucket {
  private static final int MAX_NAME_BYTES = 1024;

  private final BucketName name;
  private final String uriPrefix;
  private final String basePath;
  private final Route route;
  private final RequestGate gate;
  private final Credentials credentials;

  /** Reads what is wanted from a reply. */
  interface Reader<T> {
    T read(Response response) throws IOException;
  }

  private Bucket(
      BucketName name, String uriPrefix, Route route, RequestGate gate, Credentials credentials) {
    this.name = name;
    this.uriPrefix = uriPrefix;
    this.basePath = "/n/" + name.namespace() + "/b/" + name.bucket() + "/";
    this.route = route;
    this.gate = gate;
    this.credentials = credentials;
  }

  static Bucket open(Location location, OciSettings settings) throws StoreException {
    String uri = location.scheme() + "://" + location.authority() + "/";
    ConfigProfile profile = new ConfigProfile(settings);
    ClientMachine client = settings.all().client();
    Credentials.Source source =
        client.isRemote() ? null : new CredentialChoice(settings, profile).choose(uri);
    InstanceMetadata instance = source instanceof InstancePrincipal own ? own.metadata : null;
    String server =
        client.settle(
            "the server of " + uri,
            () -> Endpoint.resolve(settings, profile, instance, uri).toString());
    Origin origin = Origin.of(Origin.parse(server, true, uri));
    return new Bucket(
        settings.bucket(),
        uri,
        settings.routeTo(origin),
        settings.all().gate(),
        new Credentials(source, settings.all(), uri));
  }

  @Override
  public String identity() {
    return "oci://"
        + Endpoint.identity(route.origin())
        + "/"
        + name.namespace()
        + "/"
        + name.bucket();
  }

  @Override
  public Route route() {
    return route;
  }

  @Override
  public String uri(String key) {
    return uriPrefix + key;
  }

  static @Nullable String nameProblem(String key) {
    // In a URL, each of these would name the bucket and not an object.
    if (key.isEmpty() || key.equals(".") || key.equals("..")) {
      return "an OCI object's name cannot be empty, \".\" or \"..\"";
    }
    if (key.indexOf('\n') >= 0 || key.indexOf('\r') >= 0 || key.indexOf('\0') >= 0) {
      return "an OCI object's name cannot hold a line break or a NUL character";
    }
    return Names.utf8Length(key) > MAX_NAME_BYTES
        ? "an OCI object's name is at most " + MAX_NAME_BYTES + " bytes long"
        : null;
  }

  /** A request for one of the bucket's own resources, such as its list of objects. */
  Request request(String method, String resource, String subject) {
    return new Request(method, basePath + resource, subject);
  }

  Request onObject(String method, String key) throws StoreException {
    return request(method, "o/" + inPath(key), key);
  }

  Request onUpload(String method, String key, String uploadId) throws StoreException {
    return request(method, "u/" + inPath(key), key).query("uploadId", uploadId);
  }

  /** Slashes are escaped too, so that nothing on the way can tidy "a//b" or "a/../b". */
  private String inPath(String key) throws StoreException {
    String problem = nameProblem(key);
    if (problem != null) {
      throw StoreException.invalid(uri(key), problem + ".");
    }
    return UrlText.encode(key);
  }

  /** Sends a request whose reply has nothing but headers. */
  Map<String, String> call(Request request) throws StoreException {
    return call(request, Response::headers);
  }

  <T> T call(Request request, Reader<T> reader) throws StoreException {
    try (Response response = send(request)) {
      return reader.read(response);
    } catch (IOException | IllegalArgumentException | DateTimeException e) {
      throw translate(request, e);
    }
  }

  /** Sends a request and returns a successful reply, which the caller closes. */
  Response send(Request request) throws StoreException {
    // Before signing, since a low cap on requests can hold one back until its signature is stale.
    gate.pass(1);
    Credentials.Lease lease = credentials.current();
    Response response;
    try {
      response = lease.signer().send(request, route);
    } catch (IOException e) {
      throw translate(request, e);
    }
    if (response.status() < 300) {
      credentials.accepted();
      return response;
    }
    ServerError error = OciErrors.of(response).needing(request.right());
    String uri = uri(request.subject);
    if (error.trouble() == Trouble.KEYS_REFUSED) {
      if (credentials.replace(lease)) {
        throw new StoreException(Kind.UNAVAILABLE, uri, "the credentials keep expiring.", error);
      }
      if (System.currentTimeMillis() >= lease.expiresAtMillis()) {
        throw OciErrors.denied(error, uri, "the credentials have expired", credentials.cure());
      }
    }
    throw OciErrors.explain(error, uri, credentials.cure());
  }

  private StoreException translate(Request request, Exception error) {
    return route.explain(uri(request.subject), error, "Check the region or the host name.");
  }

  @Override
  public void close() {
    route.close();
  }
}
