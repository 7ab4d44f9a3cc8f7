package dev.barge.store.hadoop;

import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Renews a credential whenever half of its remaining life has passed. */
final class CredentialRenewer {
  private static final long MIN_WAIT_MILLIS = 500;

  private final Credential credential;
  private final Thread thread;
  private @Nullable StoreException failure;
  private long triedMillis;

  /** Something that proves who the user is, for a time. */
  interface Credential {
    long endMillis();

    /** Extends its life, if that can be done. */
    void renew() throws StoreException;

    /** Words for its having run out at this time. */
    StoreException expired(Instant end, @Nullable StoreException whyNotRenewed);

    default long maxWaitMillis() {
      return Long.MAX_VALUE;
    }
  }

  private CredentialRenewer(Credential credential) {
    this.credential = credential;
    this.thread = Threads.named("login-renewal").newThread(this::keepFresh);
  }

  static CredentialRenewer start(Credential credential) {
    CredentialRenewer renewal = new CredentialRenewer(credential);

    renewal.thread.start();
    return renewal;
  }

  private void keepFresh() {
    while (Threads.tryToBlock(() -> Thread.sleep(waitMillis()))) {
      renewAhead();
    }
  }

  private long waitMillis() {
    return Math.max(MIN_WAIT_MILLIS, Math.min(leftMillis() / 2, credential.maxWaitMillis()));
  }

  /** A key that was refused is tried only once more, since directories lock accounts for that. */
  private synchronized void renewAhead() {
    if (leftMillis() > 0 && (failure == null || failure.kind() != StoreException.Kind.DENIED)) {
      renew();
    }
  }

  private void renew() {
    try {
      credential.renew();
      failure = null;
    } catch (StoreException e) {
      failure = e;
    }
    triedMillis = System.currentTimeMillis();
  }

  private long leftMillis() {
    return credential.endMillis() - System.currentTimeMillis();
  }

  /** Null while the credential is good, or can be made so. */
  @Nullable StoreException expiry() {
    return leftMillis() > 0 ? null : expiryAfterLastTry();
  }

  private synchronized @Nullable StoreException expiryAfterLastTry() {
    boolean triedSinceEnd = triedMillis >= credential.endMillis();
    boolean mayMend =
        failure != null
            && failure.isOutage()
            && System.currentTimeMillis() - triedMillis > MIN_WAIT_MILLIS;
    if (leftMillis() <= 0 && (!triedSinceEnd || mayMend)) {
      renew();
    }
    if (leftMillis() > 0) {
      return null;
    }
    return failure != null && failure.isOutage()
        ? failure.adding("The last ticket has expired.")
        : credential.expired(
            Instant.ofEpochMilli(credential.endMillis()).truncatedTo(ChronoUnit.SECONDS), failure);
  }

  void stop() {
    thread.interrupt();
  }
}
