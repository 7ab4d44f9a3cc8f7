package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.Body;
import dev.barge.http.CredentialCache;
import dev.barge.http.Expiring;
import dev.barge.http.HttpDates;
import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A server that gives tokens for Azure Storage: Entra ID, or a machine's metadata service. */
abstract class TokenService implements CredentialCache.Source<String>, AutoCloseable {
  static final String RESOURCE = "https://storage.azure.com/";

  final String path;
  private final Route route;
  private final Secrets secrets;

  /** A reply that holds a token. Its time is the server's, or 0. */
  record Reply(Json fields, String text, long sentMillis) {}

  TokenService(Route route, URI uri, Secrets secrets) {
    this.route = route;
    this.path = uri.getRawPath().isEmpty() ? "/" : uri.getRawPath();
    this.secrets = secrets;
  }

  abstract Expiring<String> fetch() throws IOException;

  String name() {
    return route.origin() + path;
  }

  @Override
  public Expiring<String> obtain() throws StoreException {
    try {
      return fetch();
    } catch (IOException | NumberFormatException e) {
      throw route.explain(name(), e, "Check the token endpoint.");
    }
  }

  /** Every request goes to the one address that the user has set. */
  Reply send(String query, Map<String, String> headers, @Nullable Body form) throws IOException {
    try (Response response =
        route.exchange(form == null ? "GET" : "POST", path + query, headers, form)) {
      byte[] document = response.document();
      if (response.status() != 200) {
        throw refusal(response.status(), document);
      }
      Json fields = Json.parse(document);
      String token = fields.required("access_token");
      secrets.add(token);
      if (!token.matches("[!-~]+")) {
        throw new IOException("The reply's access_token is not a token");
      }
      fields.required("expires_in");
      return new Reply(
          fields, new String(document, UTF_8), HttpDates.millis(response.header("date")));
    }
  }

  private StoreException refusal(int status, byte[] document) {
    String why =
        Json.parseError(document).textOrEmpty("error_description").lines().findFirst().orElse("");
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
