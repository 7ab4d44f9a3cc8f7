package dev.barge.store.oci;

import dev.barge.http.CredentialCache;
import dev.barge.http.Expiring;
import dev.barge.http.SharedCredentials;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The signing key, which is fetched again before it expires and when it is refused. */
final class Credentials {
  /** If this many new keys in a row are refused, their age is not the reason. */
  private static final int MAX_FAILED_RENEWALS = 2;

  private static final long PAUSE_MILLIS = 15_000;

  final String cure;
  private final CredentialCache<Signer> key;
  private final AtomicInteger failedRenewals = new AtomicInteger();

  /** Where keys come from. */
  interface Source extends CredentialCache.Source<Signer> {
    /** What the user can do when the server refuses them, as a sentence. */
    String cure();
  }

  /** {@code source} is null in a worker, which signs with the client's keys. */
  Credentials(@Nullable Source source, Settings settings, String uri) throws StoreException {
    this.cure =
        settings
            .client()
            .resolveOnce("the advice for " + uri, () -> Objects.requireNonNull(source).cure());
    this.key =
        new SharedCredentials<>(settings, uri, new SignerCodec())
            .share(
                () ->
                    new CredentialCache<>(
                        "OCI's source of keys", Objects.requireNonNull(source), PAUSE_MILLIS));
  }

  Expiring<Signer> current() throws StoreException {
    return key.current();
  }

  void accepted() {
    if (failedRenewals.get() != 0) {
      failedRenewals.set(0);
    }
  }

  /** Returns whether there is now another key to try. */
  boolean replace(Expiring<Signer> refused) throws StoreException {
    Predicate<Expiring<Signer>> same = credential -> credential.value().isSameAs(refused.value());
    boolean renewing = failedRenewals.get() < MAX_FAILED_RENEWALS && key.drop(same);
    boolean replaced = !same.test(key.current());
    if (renewing && replaced) {
      failedRenewals.incrementAndGet();
    }
    return replaced;
  }
}
