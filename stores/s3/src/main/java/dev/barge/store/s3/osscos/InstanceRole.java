package dev.barge.store.s3.osscos;

import dev.barge.http.CredentialCache;
import dev.barge.http.Expiring;
import dev.barge.http.Json;
import dev.barge.http.Origin;
import dev.barge.http.PercentEncoding;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.KeySource;
import dev.barge.store.s3.auth.MetadataService;
import dev.barge.store.s3.auth.RenewedKeys;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The keys of the role that an Alibaba or Tencent machine has, from its metadata service. */
final class InstanceRole implements CredentialCache.Source<Optional<AccessKeys>> {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(5);

  private static final Duration RENEW_AHEAD = Duration.ofMinutes(5);
  private static final Duration LEAST_WAIT = Duration.ofSeconds(30);

  private final Protocol protocol;
  private final MetadataService service;
  private final Secrets secrets;
  private final String subject;

  private volatile boolean hasAnswered;

  /**
   * One cloud's metadata service.
   *
   * @param setting overrides {@code address}
   * @param sessionHeader carries the token of a session, where the service has them
   * @param ifAbsent tells a user whose machine has no role how else to give keys
   */
  record Protocol(
      String setting,
      String address,
      String rolesPath,
      @Nullable String sessionHeader,
      String idField,
      String secretField,
      String tokenField,
      String ifAbsent) {}

  InstanceRole(Protocol protocol, Location location, Settings settings) throws StoreException {
    Value set = settings.find(List.of(protocol.setting()));
    Origin origin =
        Origin.of(
            Origin.parse(set == null ? protocol.address() : set.text(), false, protocol.setting()));
    if (origin.secure()) {
      throw StoreException.invalid(protocol.setting(), "must start with http://.");
    }
    this.protocol = protocol;
    this.service = new MetadataService(origin, protocol.sessionHeader());
    this.secrets = settings.secrets();
    this.subject = location.toString();
  }

  KeySource keys() {
    String user = "the role at " + service.origin();
    return new RenewedKeys(new CredentialCache<>(user, this, LEAST_WAIT.toMillis()), user);
  }

  @Override
  public Expiring<Optional<AccessKeys>> obtain() throws StoreException {
    try {
      Expiring<Optional<AccessKeys>> fresh = service.within(TIME_LIMIT, this::ask);
      hasAnswered = true;
      return fresh;
    } catch (IOException e) {
      throw e instanceof StoreException cancelled
          ? cancelled
          : unavailable(StoreException.summary(e));
    }
  }

  private StoreException unavailable(String cause) {
    String reason =
        "the metadata service at " + service.origin() + " gave no keys (" + cause + ").";
    // A service that has worked before is probably down only for a moment.
    return hasAnswered
        ? StoreException.unavailable(subject, reason)
        : StoreException.denied(
            subject, "no keys are set, and " + reason + " " + protocol.ifAbsent());
  }

  private Expiring<Optional<AccessKeys>> ask() throws IOException {
    Map<String, String> session = service.session();
    String role = service.get(protocol.rolesPath(), session).lines().findFirst().orElse("");
    if (role.isEmpty()) {
      throw new IOException("this machine has no role");
    }
    String document = service.get(protocol.rolesPath() + PercentEncoding.encode(role), session);
    Json reply = Json.parse(document.getBytes(StandardCharsets.UTF_8));
    AccessKeys keys =
        AccessKeys.of(
                "the role " + role,
                reply.required(protocol.idField()),
                reply.required(protocol.secretField()),
                reply.required(protocol.tokenField()))
            .hiddenBy(secrets);
    Instant expires = Instant.parse(reply.required("Expiration"));
    Instant renewAt =
        Collections.max(List.of(expires.minus(RENEW_AHEAD), Instant.now().plus(LEAST_WAIT)));
    return new Expiring<>(Optional.of(keys), renewAt.toEpochMilli(), expires.toEpochMilli());
  }
}
