package dev.barge.store.oci;

import dev.barge.http.Expiring;
import dev.barge.http.Origin;
import dev.barge.http.PercentEncoding;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.RestBucket;
import dev.barge.http.objects.ServerError;
import dev.barge.store.ClientEnvironment;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import org.jspecify.annotations.Nullable;

/** One bucket, by the native API. */
final class Bucket extends RestBucket<Expiring<Signer>> {
  private static final int MAX_NAME_BYTES = 1024;

  private final BucketName name;

  private final Route route;
  private final RequestGate gate;
  private final Credentials credentials;

  Bucket(Location location, OciSettings settings) throws StoreException {
    super("OCI", location, "Check the region or the host name.");
    String uri = uri("");
    ConfigProfile profile = new ConfigProfile(settings);
    ClientEnvironment client = settings.client();
    Credentials.Source source =
        client.isRemote() ? null : new CredentialChoice(settings, profile).choose(uri);
    InstanceMetadata instance = source instanceof InstancePrincipal own ? own.metadata : null;
    String server =
        client.resolveOnce(
            "the server of " + uri,
            () -> Endpoint.resolve(settings, profile, instance, uri).toString());
    name = settings.bucket;
    route = settings.routeTo(Origin.of(Origin.parse(server, true, uri)));
    gate = settings.settings().gate();
    credentials = new Credentials(source, settings.settings(), uri);
  }

  @Override
  public String identity() {
    return "oci://"
        + String.join("/", Endpoint.identity(route.origin()), name.namespace(), name.bucket());
  }

  @Override
  public Route route() {
    return route;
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

  @Override
  protected Expiring<Signer> prepare(Request request) throws StoreException {
    String problem = request.key == null ? null : nameProblem(request.key);
    if (problem != null) {
      throw StoreException.invalid(uri(request.subject), problem + ".");
    }
    // Before signing, since a low cap on requests can hold one back until its signature is stale.
    gate.pass(1);
    return credentials.current();
  }

  /** A request's own path is that of one of the bucket's resources, such as its list of objects. */
  @Override
  protected Response exchange(Request request, Expiring<Signer> credential) throws StoreException {
    // Slashes are escaped too, so that nothing on the way can tidy "a//b" or "a/../b".
    String resource =
        request.key == null
            ? request.path
            : (request.query.containsKey("uploadId") ? "u/" : "o/")
                + PercentEncoding.encode(request.key);
    String target =
        request.target("/n/" + name.namespace() + "/b/" + name.bucket() + "/" + resource);
    Response reply =
        transmit(request, route, target, credential.value().sign(request, route.origin(), target));
    if (reply.status() < 300) {
      credentials.accepted();
    }
    return reply;
  }

  @Override
  protected StoreException refusal(
      Request request, Expiring<Signer> credential, Response reply, byte[] body)
      throws StoreException {
    ServerError error = OciErrors.of(reply, body).needing(OciErrors.right(request));
    String uri = uri(request.subject);
    if (error.category() == ErrorCategory.KEYS_REFUSED) {
      if (credentials.replace(credential)) {
        return StoreException.unavailable(uri, "the credentials keep expiring.", error);
      }
      if (System.currentTimeMillis() >= credential.expiresAtMillis()) {
        return error.explain(uri, Kind.DENIED, "the credentials have expired", credentials.cure);
      }
    }
    return OciErrors.explain(error, uri, credentials.cure);
  }
}
