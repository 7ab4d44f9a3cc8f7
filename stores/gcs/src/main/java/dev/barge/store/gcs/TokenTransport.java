package dev.barge.store.gcs;

import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.LowLevelHttpRequest;
import com.google.api.client.http.LowLevelHttpResponse;
import dev.barge.http.Body;
import dev.barge.http.Json;
import dev.barge.http.Origin;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the requests of Google's library, so that they have the job's proxy and certificates and
 * can be interrupted. Every failure, an error reply too, is a {@link StoreException}.
 */
final class TokenTransport extends HttpTransport {
  private final Login login;
  private final GcsSettings settings;

  TokenTransport(Login login, GcsSettings settings) {
    this.login = login;
    this.settings = settings;
  }

  @Override
  protected LowLevelHttpRequest buildRequest(String method, String url) {
    return new LowLevelHttpRequest() {
      private final Map<String, String> headers = new HashMap<>();

      @Override
      public void addHeader(String name, String value) {
        headers.put(name.toLowerCase(Locale.ROOT), value);
      }

      @Override
      public LowLevelHttpResponse execute() throws IOException {
        headers.keySet().removeAll(Set.of("accept-encoding", "user-agent"));
        if (getContentType() != null) {
          headers.put("content-type", getContentType());
        }
        Body body = null;
        if (getStreamingContent() != null) {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          getStreamingContent().writeTo(bytes);
          body = Body.of(bytes.toByteArray());
        }
        return exchange(method, Origin.parse(url, true, "the token server"), headers, body);
      }
    };
  }

  private LowLevelHttpResponse exchange(
      String method, URI url, Map<String, String> headers, @Nullable Body body)
      throws StoreException {
    String target =
        (url.getRawPath().isEmpty() ? "/" : url.getRawPath())
            + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
    Route route = route(Origin.of(url));
    try (route;
        Response response = route.exchange(method, target, headers, body)) {
      byte[] document = response.document();
      if (response.status() >= 300) {
        throw refusal(route.origin(), response.status(), document);
      }
      return new TokenReply(
          response.status(), List.copyOf(response.headers().entrySet()), document);
    } catch (IOException e) {
      throw route.explain(login.name(), e, "Check the network.");
    }
  }

  /** A machine's own metadata server is never behind a proxy. */
  private Route route(Origin asked) throws StoreException {
    Origin origin = login instanceof Login.Machine machine ? machine.metadataServer() : asked;
    boolean ownServer = login instanceof Login.Machine || origin.host().startsWith("169.254.");
    return ownServer && !origin.secure()
        ? new Route(origin, null, null, RequestGate.OPEN)
        : settings.route(origin, RequestGate.OPEN);
  }

  private StoreException refusal(Origin server, int status, byte[] document) {
    String reason =
        "%s gave no access token (HTTP %d%s). "
            .formatted(server.authority(), status, why(document));
    if (status == 408 || status == 429 || status >= 500) {
      return new StoreException(
          status == 429 ? Kind.THROTTLED : Kind.UNAVAILABLE,
          login.name(),
          reason + "Run again later.");
    }
    String cure =
        "Check that the credentials have not expired or been revoked, and this machine's clock.";
    if (login instanceof Login.Machine) {
      cure = "Attach a service account to the machine. " + Logins.HOW_TO_LOG_IN;
    } else if (login instanceof Login.Impersonation) {
      cure = "Acting as it takes the role iam.serviceAccountTokenCreator.";
    }
    return StoreException.denied(login.name(), reason + cure);
  }

  /** OAuth servers and Google's other APIs word their errors differently. */
  private static String why(byte[] document) {
    Json reply = Json.parseError(document);
    return Stream.of(
            reply.text("error"),
            reply.text("error_description"),
            reply.object("error").text("message"))
        .filter(Objects::nonNull)
        .map(words -> ": " + words)
        .collect(Collectors.joining());
  }
}
