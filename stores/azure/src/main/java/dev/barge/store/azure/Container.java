package dev.barge.store.azure;

import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.UrlText;
import dev.barge.http.Xml;
import dev.barge.http.objects.RemoteBucket;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.http.objects.Trouble;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends requests to one container, and turns every failure into a {@link StoreException}. */
final class Container implements RemoteBucket {
  private static final String API_VERSION = "2023-11-03";

  private final Address address;
  private final String uriPrefix;
  private final Endpoint endpoint;
  private final Route route;
  private final Credentials credentials;
  private final ServerClock clock = new ServerClock();

  /** Reads what is wanted from a reply. */
  interface Reader<T> {
    T read(Response response) throws IOException;
  }

  Container(Location location, AzureSettings settings) throws StoreException {
    address = settings.address();
    uriPrefix = location.scheme() + "://" + location.authority() + "/";
    AzureEnvironment environment = AzureEnvironment.of(settings.settings(), address.account());
    endpoint = Endpoint.resolve(settings, environment);
    credentials = new CredentialChoice(settings, environment, endpoint).choose();
    route = settings.route(endpoint.origin(), settings.settings().gate());
  }

  @Override
  public Route route() {
    return route;
  }

  ServerClock clock() {
    return clock;
  }

  @Override
  public String identity() {
    return "azure://" + endpoint.origin().authority() + endpoint.path();
  }

  @Override
  public String uri(String path) {
    return uriPrefix + path;
  }

  static Request request(String method, String operation, String subject) {
    return Request.bucket(method, subject).query("restype", "container").query("comp", operation);
  }

  /** Replaces a file in one step, by the Data Lake API. Only a hierarchical account has that. */
  Map<String, String> rename(String from, String to, Map<String, String> condition)
      throws StoreException {
    String source = "/" + address.container() + "/" + UrlText.encodePath(from);
    Request request =
        Request.object("PUT", to)
            .headers(condition)
            .header("x-ms-rename-source", source + credentials.sourceQuery());
    try (Route dataLake = route.to(endpoint.dataLake());
        Response reply = send(request, dataLake)) {
      return reply.headers();
    }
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
    return send(request, route);
  }

  private Response send(Request request, Route way) throws StoreException {
    String target = authorize(request.header("x-ms-version", API_VERSION));
    Response response;
    try {
      response = way.exchange(request.method, target, request.headers, request.body);
    } catch (IOException e) {
      throw translate(request, way, e);
    }
    clock.heard(response.header("date"));
    if (response.status() >= 300) {
      ServerError error = AzureErrors.of(response, errorBody(response));
      StoreException failure = explain(request, error.needing(AzureErrors.right(request)));
      throw response.status() == 400 ? BlobNames.explain(failure, request.subject) : failure;
    }
    credentials.accepted();
    return response;
  }

  /** Dates and signs a request, and returns its path and query. */
  String authorize(Request request) throws StoreException {
    String blob = request.key;
    return credentials.authorize(
        request.header("x-ms-date", clock.localDate()),
        blob == null ? endpoint.path() : endpoint.path() + "/" + UrlText.encodePath(blob));
  }

  private StoreException explain(Request request, ServerError error) {
    String uri = uri(request.subject);
    // To a stranger, a private container claims not to be there.
    if (credentials.equals(Credentials.NONE)
        && (error.trouble() == Trouble.DENIED || error.code().equals("ResourceNotFound"))) {
      return AzureErrors.withoutCredentials(error, uri, address.host());
    }
    return error.trouble() == Trouble.KEYS_REFUSED
        ? AzureErrors.explain(error, uri, credentials.refused(request, clock))
        : AzureErrors.explain(error, uri);
  }

  /** A reply's document, which must have this root. */
  static Xml document(Response response, String rootName) throws IOException {
    byte[] bytes = response.document();
    // Azure starts its documents with a byte-order mark.
    boolean marked = bytes.length > 3 && bytes[0] == (byte) 0xef;
    Xml document = Xml.parse(marked ? Arrays.copyOfRange(bytes, 3, bytes.length) : bytes);
    if (!document.name.equals(rootName)) {
      throw new IOException("The reply is not Azure's " + rootName + "; check the endpoint");
    }
    return document;
  }

  private static @Nullable Xml errorBody(Response response) {
    try (response) {
      return document(response, "Error");
    } catch (IOException e) {
      return null;
    }
  }

  StoreException translate(Request request, Exception error) {
    return translate(request, route, error);
  }

  private StoreException translate(Request request, Route way, Exception error) {
    return way.explain(uri(request.subject), error, "Check the account's name.");
  }

  @Override
  public void close() {
    route.close();
    credentials.close();
  }
}
