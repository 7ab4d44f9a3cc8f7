package dev.barge.store.azure;

import dev.barge.http.CredentialCache;
import dev.barge.http.Expiring;
import dev.barge.http.SharedCredentials;
import dev.barge.http.objects.Request;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** Sends an Entra ID token with each request, and gets the next before that one lapses. */
final class BearerTokens implements Credentials {
  private static final long PAUSE_MILLIS = 10_000;

  /** Null in a worker, which has its tokens from the client. */
  private final @Nullable TokenService service;

  private final CredentialCache<String> token;
  private volatile boolean everAccepted;

  BearerTokens(AzureSettings settings) throws StoreException {
    SharedCredentials<String> shared =
        SharedCredentials.ofTokens(settings.settings(), settings.containerName());
    TokenService own = settings.client().isRemote() ? null : new Identities(settings).service();
    this.service = own;
    this.token =
        own == null
            ? shared.fromClient()
            : shared.share(() -> new CredentialCache<>(own.name(), own, PAUSE_MILLIS));
  }

  private static String header(Expiring<String> token) {
    return "Bearer " + token.value();
  }

  @Override
  public String authorize(Request request, String path) throws StoreException {
    request.header("authorization", header(token.current()));
    return request.target(path);
  }

  @Override
  public void accepted() {
    everAccepted = true;
  }

  /** If no token ever worked, another from the same place would not. */
  @Override
  public Refusal refused(Request request, ServerClock clock) {
    if (!everAccepted) {
      return Refusal.WRONG;
    }
    token.drop(held -> header(held).equals(request.headers.get("authorization")));
    return Refusal.RENEWED;
  }

  @Override
  public void close() {
    if (service != null) {
      service.close();
    }
  }
}
