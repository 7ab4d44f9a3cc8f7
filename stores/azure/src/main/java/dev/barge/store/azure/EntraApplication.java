package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.aad.msal4j.ClientCredentialParameters;
import com.microsoft.aad.msal4j.ConfidentialClientApplication;
import com.microsoft.aad.msal4j.HttpRequest;
import com.microsoft.aad.msal4j.HttpResponse;
import com.microsoft.aad.msal4j.IAuthenticationResult;
import com.microsoft.aad.msal4j.IClientCredential;
import com.microsoft.aad.msal4j.IHttpResponse;
import dev.barge.http.Body;
import dev.barge.http.Expiring;
import dev.barge.http.Origin;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Gets an application's tokens from Entra ID by MSAL4J, over Barge's transport. */
final class EntraApplication extends TokenService {
  /** MSAL4J wants one, though {@link #send} goes to the user's endpoint, whatever its form. */
  private static final String NO_AUTHORITY = "https://entra.invalid/tenant/";

  private final String clientId;

  /** Read for each token. */
  private final StoreCall<IClientCredential> credential;

  EntraApplication(
      AzureSettings settings, URI uri, String clientId, StoreCall<IClientCredential> credential)
      throws StoreException {
    super(settings.route(Origin.of(uri), RequestGate.OPEN), uri, settings.secrets());
    Endpoint.requirePrivate(Origin.of(uri), "an application's secret");
    this.clientId = clientId;
    this.credential = credential;
  }

  /** Each call has a new client, whose cache cannot bring back a token that was refused. */
  @Override
  @SuppressWarnings({"JavaUtilDate", "deprecation"}) // The library has no other ways.
  Expiring<String> fetch() throws IOException {
    ClientCredentialParameters wanted =
        ClientCredentialParameters.builder(Set.of(RESOURCE + ".default"))
            // The first version of the endpoint, which is usual with ABFS, knows no scopes.
            .extraQueryParameters(path.contains("/v2.0/") ? Map.of() : Map.of("resource", RESOURCE))
            .build();
    ExecutorService thread = Executors.newSingleThreadExecutor();
    try {
      IAuthenticationResult result =
          ConfidentialClientApplication.builder(clientId, credential.run())
              .authority(NO_AUTHORITY)
              .instanceDiscovery(false)
              .autoDetectRegion(false)
              .httpClient(this::post)
              .executorService(thread)
              .build()
              .acquireToken(wanted)
              .get();
      return Expiring.ofToken(result.accessToken(), result.expiresOnDate().getTime());
    } catch (ExecutionException e) {
      Throwable cause = e;
      while (!(cause instanceof IOException) && cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw cause instanceof IOException known ? known : new IOException(cause.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      thread.shutdownNow();
    }
  }

  /** An error is thrown past the library, which would otherwise retry by its own rules. */
  private IHttpResponse post(HttpRequest request) throws IOException {
    Reply reply =
        send(
            "",
            Map.of("content-type", "application/x-www-form-urlencoded"),
            Body.of(request.body().getBytes(UTF_8)));
    return new HttpResponse().statusCode(200).body(reply.text());
  }
}
