package dev.barge.store.azure;

import dev.barge.http.Expiring;
import dev.barge.http.Origin;
import dev.barge.http.PercentEncoding;
import dev.barge.http.Route;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gets tokens from the machine's metadata service. MSAL4J would choose the service by the process's
 * environment, and not by the job's settings, and reach some over a transport of its own.
 */
final class ManagedIdentity extends TokenService {
  private final Map<String, String> query =
      new TreeMap<>(Map.of("api-version", "2018-02-01", "resource", RESOURCE));

  /** The service answers only its own machine, so no proxy is used. */
  ManagedIdentity(AzureSettings settings, URI uri, @Nullable String clientId)
      throws StoreException {
    super(
        new Route(Origin.of(uri), null, settings.tls(Origin.of(uri)), RequestGate.OPEN),
        uri,
        settings.secrets());
    if (clientId != null) {
      query.put("client_id", clientId);
    }
  }

  @Override
  Expiring<String> fetch() throws IOException {
    long asked = System.currentTimeMillis();
    Reply reply = send(PercentEncoding.query(query), Map.of("metadata", "true"), null);
    long life = Long.parseLong(reply.fields().required("expires_in"));
    // A token from the service's cache comes with the life that it had when it was new.
    String end = reply.fields().text("expires_on");
    if (end != null && end.matches("\\d{1,18}")) {
      long now = reply.sentMillis() != 0 ? reply.sentMillis() : System.currentTimeMillis();
      life = Math.max(0, Math.min(life, Long.parseLong(end) - now / 1000));
    }
    return Expiring.ofToken(
        reply.fields().required("access_token"), asked + TimeUnit.SECONDS.toMillis(life));
  }
}
