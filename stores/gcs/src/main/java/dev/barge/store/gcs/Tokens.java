package dev.barge.store.gcs;

import com.google.auth.oauth2.AccessToken;
import dev.barge.http.CredentialCache;
import dev.barge.http.Expiring;
import dev.barge.http.SharedCredentials;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.util.Date;
import java.util.concurrent.atomic.AtomicInteger;

/** The access token for requests, fetched again before it lapses and when it is refused. */
final class Tokens {
  private static final long PAUSE_MILLIS = 2000;
  private static final int MAX_REFUSED_IN_A_ROW = 3;

  private final CredentialCache<String> token;
  private final AtomicInteger refusedInARow = new AtomicInteger();

  Tokens(Login login, GcsSettings settings, String bucket) throws StoreException {
    token =
        SharedCredentials.ofTokens(settings.settings(), bucket)
            .share(() -> from(TokenSource.of(login, settings), settings.secrets()));
  }

  private static CredentialCache<String> from(TokenSource source, Secrets secrets) {
    return new CredentialCache<>(
        source.name(), () -> hidden(source.fetch(), secrets), PAUSE_MILLIS);
  }

  @SuppressWarnings("JavaUtilDate") // The library's choice.
  private static Expiring<String> hidden(AccessToken fresh, Secrets secrets) {
    secrets.add(fresh.getTokenValue());
    Date expiry = fresh.getExpirationTime();
    return Expiring.ofToken(
        fresh.getTokenValue(), expiry == null ? Expiring.NEVER : expiry.getTime());
  }

  String current() throws StoreException {
    return token.current().value();
  }

  void accepted() {
    refusedInARow.set(0);
  }

  /** Drops a token that the server refused. False once new ones have proved no better. */
  synchronized boolean renew(String refused) {
    if (refusedInARow.get() + 1 >= MAX_REFUSED_IN_A_ROW) {
      return !token.holds(held -> held.value().equals(refused));
    }
    if (token.drop(held -> held.value().equals(refused))) {
      refusedInARow.incrementAndGet();
    }
    return true;
  }
}
