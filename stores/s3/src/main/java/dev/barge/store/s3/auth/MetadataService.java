package dev.barge.store.s3.auth;

import dev.barge.http.Origin;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The service at which a cloud's machine learns about itself. */
public final class MetadataService {
  private final Route route;
  private final @Nullable String sessionHeader;

  /** {@code sessionHeader} carries the token of a session, where the service has them. */
  public MetadataService(Origin origin, @Nullable String sessionHeader) {
    // Through a proxy, the answers would be about the proxy's machine.
    this.route = new Route(origin, null, null, RequestGate.OPEN);
    this.sessionHeader = sessionHeader;
  }

  public Origin origin() {
    return route.origin();
  }

  /**
   * Outside the cloud, the service's address may swallow packets.
   *
   * @throws StoreException only if the job is cancelled
   */
  public <T> T within(Duration limit, Callable<T> questions) throws IOException {
    try {
      return Threads.within(limit, "metadata", questions);
    } catch (ExecutionException e) {
      throw new IOException(StoreException.summary(Objects.requireNonNullElse(e.getCause(), e)));
    } catch (TimeoutException e) {
      throw new IOException("no answer");
    } finally {
      route.close();
    }
  }

  /** Only a hardened machine insists on a session, and an old one has none to give. */
  public Map<String, String> session() throws IOException {
    if (sessionHeader == null) {
      return Map.of();
    }
    Map<String, String> life = Map.of(sessionHeader + "-ttl-seconds", "60");
    try (Response reply = route.exchange("PUT", "/latest/api/token", life, null)) {
      return reply.status() == 200 ? Map.of(sessionHeader, text(reply)) : Map.of();
    }
  }

  /** Empty if the service has nothing there. */
  public String get(String path, Map<String, String> session) throws IOException {
    try (Response reply = route.exchange("GET", path, session, null)) {
      if (reply.status() != 200 && reply.status() != 404) {
        throw new IOException("HTTP " + reply.status());
      }
      return reply.status() == 200 ? text(reply) : "";
    }
  }

  private static String text(Response reply) throws IOException {
    return new String(reply.document(), StandardCharsets.UTF_8).strip();
  }
}
