package dev.barge.store.s3.auth;

import dev.barge.http.CredentialCache;
import dev.barge.http.SharedCredentials;
import dev.barge.store.ClientEnvironment;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keys that are fetched again before they lapse: a machine's role's, or in a worker the client's.
 */
public final class RenewedKeys implements KeySource {
  /** Sources do not tell when their keys lapse, but replace them at least a minute before. */
  private static final long FRESH_MILLIS = 30_000;

  private final CredentialCache<Lease> leases;
  private final @Nullable String user;

  public record Lease(@Nullable AccessKeys keys, long renewAtMillis, long expiresAtMillis)
      implements CredentialCache.Lease {}

  /** Anonymous access has no fields. */
  private static final class Codec implements SharedCredentials.Codec<Lease> {
    @Override
    public List<String> fields(Lease lease) {
      AccessKeys keys = lease.keys();
      return keys == null
          ? List.of()
          : List.of(keys.id(), keys.secret(), Objects.toString(keys.token(), ""));
    }

    @Override
    public Lease lease(
        List<String> fields, long renewAtMillis, long expiresAtMillis, Secrets secrets) {
      if (fields.isEmpty()) {
        return new Lease(null, renewAtMillis, expiresAtMillis);
      }
      AccessKeys keys =
          new AccessKeys(
                  fields.get(0), fields.get(1), fields.get(2).isEmpty() ? null : fields.get(2))
              .hiddenBy(secrets);
      return new Lease(keys, renewAtMillis, expiresAtMillis);
    }
  }

  public RenewedKeys(CredentialCache<Lease> leases, @Nullable String user) {
    this.leases = leases;
    this.user = user;
  }

  /** On the client, finds the bucket's keys and offers them. On a worker, borrows those. */
  public static KeySource share(
      Location location, Settings settings, ClientEnvironment.Lookup<KeySource> find)
      throws StoreException {
    Location.Login login = location.login();
    String bucket =
        location.scheme() + "://" + (login == null ? "" : login.id() + "@") + location.authority();
    SharedCredentials<Lease> shared = new SharedCredentials<>(settings, bucket, new Codec());
    if (settings.client().isRemote()) {
      // Only the client compares users, to choose server-side copies.
      return new RenewedKeys(shared.fromClient(), null);
    }
    KeySource own = find.find();
    shared.offer(
        () -> {
          AccessKeys keys = own.current();
          long now = System.currentTimeMillis();
          return new Lease(keys, now + FRESH_MILLIS, now + 2 * FRESH_MILLIS);
        },
        refused -> own.renew(Objects.requireNonNull(refused.keys())));
    return own;
  }

  @Override
  public @Nullable AccessKeys current() throws StoreException {
    return leases.current().keys();
  }

  @Override
  public boolean renew(AccessKeys expired) throws StoreException {
    leases.drop(lease -> expired.sameAs(lease.keys()));
    return !expired.sameAs(current());
  }

  @Override
  public @Nullable String user() {
    return user;
  }
}
