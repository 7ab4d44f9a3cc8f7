package dev.barge.store.azure;

import dev.barge.http.PercentEncoding;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.Xml;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.RestBucket;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.util.Map;

/** One container, by the Blob API. */
final class Container extends RestBucket<Credentials> {
  private static final String API_VERSION = "2023-11-03";
  private static final String RENAME_SOURCE = "x-ms-rename-source";

  private final Address address;

  private final Endpoint endpoint;
  private final Route route;
  private final Route dataLake;
  private final Credentials credentials;
  final ServerClock clock = new ServerClock();

  Container(Location location, AzureSettings settings) throws StoreException {
    super("Azure", location, "Check the account's name.");
    address = settings.address;
    AzureEnvironment environment = AzureEnvironment.of(settings.settings(), address.account());
    endpoint = Endpoint.resolve(settings, environment);
    credentials = new CredentialChoice(settings, environment, endpoint).choose();
    route = settings.route(endpoint.origin(), settings.settings().gate());
    dataLake = route.to(endpoint.dataLake());
  }

  @Override
  public Route route() {
    return route;
  }

  @Override
  public String identity() {
    return "azure://" + endpoint.origin().authority() + endpoint.path();
  }

  static Request request(String method, String operation, String subject) {
    return Request.bucket(method, subject).query("restype", "container").query("comp", operation);
  }

  /** Replaces a file in one step, by the Data Lake API. Only a hierarchical account has that. */
  Map<String, String> rename(String from, String to, Map<String, String> condition)
      throws StoreException {
    String source = "/" + address.container() + "/" + PercentEncoding.encodePath(from);
    return call(
        Request.object("PUT", to)
            .headers(condition)
            .header(RENAME_SOURCE, source + credentials.sourceQuery()));
  }

  @Override
  protected Credentials prepare(Request request) {
    request.header("x-ms-version", API_VERSION);
    return credentials;
  }

  @Override
  protected Response exchange(Request request, Credentials used) throws StoreException {
    Route server = request.headers.containsKey(RENAME_SOURCE) ? dataLake : route;
    Response reply = transmit(request, server, authorize(request), request.headers);
    clock.update(reply.header("date"));
    if (reply.status() < 300) {
      used.accepted();
    }
    return reply;
  }

  /** Dates and signs a request, and returns its path and query. */
  String authorize(Request request) throws StoreException {
    String blob = request.key;
    return credentials.authorize(
        request.header("x-ms-date", clock.localDate()),
        blob == null ? endpoint.path() : endpoint.path() + "/" + PercentEncoding.encodePath(blob));
  }

  @Override
  protected StoreException refusal(Request request, Credentials used, Response reply, byte[] body) {
    String uri = uri(request.subject);
    ServerError error =
        AzureErrors.of(reply, Xml.parseError(body)).needing(AzureErrors.right(request));
    // To a stranger, a private container claims not to be there.
    if (used.equals(Credentials.NONE)
        && (error.category() == ErrorCategory.DENIED || error.code().equals("ResourceNotFound"))) {
      return AzureErrors.withoutCredentials(error, uri, address.host());
    }
    StoreException failure =
        error.category() == ErrorCategory.KEYS_REFUSED
            ? AzureErrors.explain(error, uri, used.refused(request, clock))
            : AzureErrors.explain(error, uri);
    return reply.status() == 400 ? BlobNames.explain(failure, request.subject) : failure;
  }

  @Override
  public void close() {
    route.close();
    dataLake.close();
    credentials.close();
  }
}
