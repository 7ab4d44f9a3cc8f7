package dev.barge.store.s3.auth;

import dev.barge.http.CredentialCache;
import dev.barge.http.Expiring;
import dev.barge.http.SharedCredentials;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keys that are renewed before they expire: an instance role's, or a worker's client's. */
public record RenewedKeys(CredentialCache<Optional<AccessKeys>> cache, @Nullable String user)
    implements KeySource {
  /** Sources do not tell when their keys lapse, but replace them at least a minute before. */
  private static final long FRESH_MILLIS = 30_000;

  /** Anonymous access has no fields. */
  private static final class Codec implements SharedCredentials.Codec<Optional<AccessKeys>> {
    @Override
    public List<String> fields(Optional<AccessKeys> value) {
      AccessKeys keys = value.orElse(null);
      return keys == null
          ? List.of()
          : List.of(keys.id(), keys.secret(), Objects.toString(keys.token(), ""));
    }

    @Override
    public Optional<AccessKeys> value(List<String> fields, Secrets secrets) {
      if (fields.isEmpty()) {
        return Optional.empty();
      }
      String token = fields.get(2).isEmpty() ? null : fields.get(2);
      return Optional.of(new AccessKeys(fields.get(0), fields.get(1), token).hiddenBy(secrets));
    }
  }

  /** On the client, finds the bucket's keys and offers them. On a worker, borrows those. */
  public static KeySource share(Location location, Settings settings, StoreCall<KeySource> find)
      throws StoreException {
    Location.Login login = location.login();
    String bucket =
        location.scheme() + "://" + (login == null ? "" : login.id() + "@") + location.authority();
    SharedCredentials<Optional<AccessKeys>> shared =
        new SharedCredentials<>(settings, bucket, new Codec());
    if (settings.client().isRemote()) {
      // Only the client compares users, to choose server-side copies.
      return new RenewedKeys(shared.fromClient(), null);
    }
    KeySource own = find.run();
    shared.offer(
        () -> {
          Optional<AccessKeys> keys = Optional.ofNullable(own.current());
          long now = System.currentTimeMillis();
          return new Expiring<>(keys, now + FRESH_MILLIS, now + 2 * FRESH_MILLIS);
        },
        refused -> own.renew(refused.value().orElseThrow()));
    return own;
  }

  @Override
  public @Nullable AccessKeys current() throws StoreException {
    return cache.current().value().orElse(null);
  }

  @Override
  public boolean renew(AccessKeys expired) throws StoreException {
    cache.drop(credential -> expired.sameAs(credential.value().orElse(null)));
    return !expired.sameAs(current());
  }
}
