package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.Body;
import dev.barge.http.HttpDates;
import dev.barge.http.Json;
import dev.barge.http.Origin;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.UrlText;
import dev.barge.store.RequestGate;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A server that gives tokens for Azure Storage: Entra ID, or a machine's metadata service. */
final class TokenService implements AutoCloseable {
  private static final String RESOURCE = "https://storage.azure.com/";

  private final Route route;
  private final String path;
  private final Secrets secrets;
  private final Asker asker;

  /** A token, and for how long it is good. */
  record Token(String text, long lifeSeconds) {
    @Override
    public String toString() {
      return "a token";
    }
  }

  /** The form fields by which an application proves who it is, each time it asks. */
  interface Proof {
    Map<String, String> fields() throws StoreException;
  }

  private interface Asker {
    Response ask() throws IOException;
  }

  private TokenService(Route route, String path, AzureSettings settings, Asker asker) {
    this.route = route;
    this.path = path;
    this.secrets = settings.settings().secrets();
    this.asker = asker;
  }

  static TokenService ofApplication(AzureSettings settings, URI uri, String clientId, Proof proof)
      throws StoreException {
    Endpoint.requirePrivate(Origin.of(uri), "an application's secret");
    Route route = settings.route(Origin.of(uri), RequestGate.OPEN);
    String path = pathOf(uri);
    return new TokenService(
        route,
        path,
        settings,
        () -> {
          Map<String, String> form = new TreeMap<>(proof.fields());
          form.put("grant_type", "client_credentials");
          form.put("client_id", clientId);
          if (path.contains("/v2.0/")) {
            form.put("scope", RESOURCE + ".default");
          } else {
            form.put("resource", RESOURCE);
          }
          return route.exchange(
              "POST",
              path,
              Map.of("content-type", "application/x-www-form-urlencoded"),
              Body.of(UrlText.query(form).substring(1).getBytes(UTF_8)));
        });
  }

  /** The metadata service answers only its own machine, so no proxy is used. */
  static TokenService ofMachine(AzureSettings settings, URI uri, @Nullable String clientId)
      throws StoreException {
    Origin origin = Origin.of(uri);
    Route route = new Route(origin, null, settings.tls(origin), RequestGate.OPEN);
    Map<String, String> query =
        new TreeMap<>(Map.of("api-version", "2018-02-01", "resource", RESOURCE));
    if (clientId != null) {
      query.put("client_id", clientId);
    }
    String target = pathOf(uri) + UrlText.query(query);
    return new TokenService(
        route,
        pathOf(uri),
        settings,
        () -> route.exchange("GET", target, Map.of("metadata", "true"), null));
  }

  private static String pathOf(URI uri) {
    return uri.getRawPath().isEmpty() ? "/" : uri.getRawPath();
  }

  String name() {
    return route.origin() + path;
  }

  Token fetch() throws StoreException {
    try (Response response = asker.ask()) {
      byte[] document = response.document();
      if (response.status() != 200) {
        throw refusal(response.status(), document);
      }
      Json reply = Json.parse(document);
      String token = reply.required("access_token");
      secrets.add(token);
      if (!token.matches("[!-~]+")) {
        throw new IOException("The reply's access_token is not a token");
      }
      return new Token(token, lifeSeconds(reply, response));
    } catch (IOException | NumberFormatException e) {
      throw route.explain(name(), e, "Check the token endpoint.");
    }
  }

  /** A token from the metadata service's cache comes with the life that it had when it was new. */
  private static long lifeSeconds(Json reply, Response response) throws IOException {
    long life = Long.parseLong(reply.required("expires_in"));
    String end = reply.text("expires_on");
    if (end == null || !end.matches("\\d{1,18}")) {
      return life;
    }
    long sent = HttpDates.millis(response.header("date"));
    long now = sent != 0 ? sent : System.currentTimeMillis();
    return Math.max(0, Math.min(life, Long.parseLong(end) - now / 1000));
  }

  private StoreException refusal(int status, byte[] document) {
    String why;
    try {
      why = Json.parse(document).required("error_description").lines().findFirst().orElse("");
    } catch (IOException e) {
      why = "";
    }
    // The metadata service answers 410 while it is being updated.
    boolean passing = status >= 500 || status == 408 || status == 410;
    return new StoreException(
        status == 429 ? Kind.THROTTLED : passing ? Kind.UNAVAILABLE : Kind.DENIED,
        name(),
        ("gave no token (HTTP " + status + " " + secrets.hideIn(why)).strip()
            + "). Check the tenant, the client ID and its secret or identity.");
  }

  @Override
  public void close() {
    route.close();
  }
}
