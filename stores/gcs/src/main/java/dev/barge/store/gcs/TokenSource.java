package dev.barge.store.gcs;

import com.google.auth.http.HttpTransportFactory;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.ComputeEngineCredentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ImpersonatedCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.auth.oauth2.UserCredentials;
import dev.barge.http.PercentEncoding;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.PrivateKey;
import java.util.List;
import java.util.Objects;

/** Gets a login's access tokens by Google's library, which is loaded no sooner than this class. */
final class TokenSource {
  private static final List<String> SCOPES =
      List.of("https://www.googleapis.com/auth/cloud-platform");

  private final Login login;
  private final Supply supply;
  private volatile boolean hasAnswered;

  private interface Supply {
    AccessToken get() throws IOException;
  }

  private TokenSource(Login login, Supply supply) {
    this.login = login;
    this.supply = supply;
  }

  /** Reads and checks the login's keys, but sends nothing. */
  static TokenSource of(Login login, GcsSettings settings) throws StoreException {
    TokenTransport transport = new TokenTransport(login, settings);
    if (login instanceof Login.Impersonation impersonation) {
      return new TokenSource(login, impersonating(impersonation, settings, transport));
    }
    GoogleCredentials credentials = credentials(login, settings, () -> transport);
    URI server = settings.url("token.server.url");
    if (credentials instanceof ServiceAccountCredentials account) {
      credentials =
          account.toBuilder()
              .setTokenServerUri(server != null ? server : account.getTokenServerUri())
              .setDefaultRetriesEnabled(false)
              .build();
    } else if (server != null && credentials instanceof UserCredentials user) {
      credentials = user.toBuilder().setTokenServerUri(server).build();
    }
    // A VM's scopes were fixed when it was made.
    GoogleCredentials scoped =
        login instanceof Login.Machine ? credentials : credentials.createScoped(SCOPES);
    return new TokenSource(login, scoped::refreshAccessToken);
  }

  private static GoogleCredentials credentials(
      Login login, GcsSettings settings, HttpTransportFactory transport) throws StoreException {
    Secrets secrets = settings.secrets();
    if (login instanceof Login.JsonFile file) {
      return KeyFiles.json(file.name(), secrets, transport);
    }
    if (login instanceof Login.P12File file) {
      return serviceAccount(file.email(), KeyFiles.p12(file.name()), transport).build();
    }
    if (login instanceof Login.InlineKey key) {
      ServiceAccountCredentials.Builder account =
          serviceAccount(key.email(), KeyFiles.pem(key.name(), key.pem(), secrets), transport);
      String keyId = key.keyId();
      return (keyId == null ? account : account.setPrivateKeyId(keyId)).build();
    }
    if (login instanceof Login.User user) {
      return UserCredentials.newBuilder()
          .setClientId(user.clientId())
          .setClientSecret(user.clientSecret())
          .setRefreshToken(user.refreshToken())
          .setHttpTransportFactory(transport)
          .build();
    }
    return ComputeEngineCredentials.newBuilder().setHttpTransportFactory(transport).build();
  }

  private static ServiceAccountCredentials.Builder serviceAccount(
      String email, PrivateKey key, HttpTransportFactory transport) {
    return ServiceAccountCredentials.newBuilder()
        .setClientEmail(email)
        .setPrivateKey(key)
        .setHttpTransportFactory(transport);
  }

  private static Supply impersonating(
      Login.Impersonation login, GcsSettings settings, TokenTransport transport)
      throws StoreException {
    TokenSource own = of(login.source(), settings);
    String root =
        Objects.toString(settings.url("iam.root.url"), "https://iamcredentials.googleapis.com");
    String url =
        "%s/v1/projects/-/serviceAccounts/%s:generateAccessToken"
            .formatted(root.replaceFirst("/+$", ""), PercentEncoding.encode(login.name()));
    return () ->
        ImpersonatedCredentials.newBuilder()
            .setSourceCredentials(
                GoogleCredentials.create(new AccessToken(own.fetch().getTokenValue(), null)))
            .setTargetPrincipal(login.name())
            .setScopes(SCOPES)
            .setIamEndpointOverride(url)
            .setHttpTransportFactory(() -> transport)
            .build()
            .refreshAccessToken();
  }

  String name() {
    return login.name();
  }

  AccessToken fetch() throws StoreException {
    try {
      AccessToken token = supply.get();
      hasAnswered = true;
      return token;
    } catch (IOException | RuntimeException e) {
      throw explain(e);
    }
  }

  private StoreException explain(Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof StoreException known) {
        return isNoMachineOfGoogles(known)
            ? StoreException.denied(
                "Google Cloud Storage",
                "no credentials were found, and this machine has no metadata server. "
                    + Logins.HOW_TO_LOG_IN,
                known)
            : known;
      }
    }
    // A source that has worked will most likely work again.
    return new StoreException(
        hasAnswered ? Kind.UNAVAILABLE : Kind.DENIED,
        name(),
        "gave no access token: %s. Check the credentials and fs.gs.token.server.url."
            .formatted(StoreException.summary(failure)),
        failure);
  }

  private boolean isNoMachineOfGoogles(StoreException failure) {
    return login instanceof Login.Machine
        && !hasAnswered
        && failure.getCause() instanceof UnknownHostException;
  }
}
