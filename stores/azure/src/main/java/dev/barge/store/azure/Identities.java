package dev.barge.store.azure;

import com.microsoft.aad.msal4j.ClientCredentialFactory;
import dev.barge.http.Origin;
import dev.barge.http.PercentEncoding;
import dev.barge.store.Names;
import dev.barge.store.Settings.Value;
import dev.barge.store.SmallFile;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the Entra ID identity that the settings or the environment name. */
record Identities(AzureSettings settings) {
  private static final String PROVIDER = "account.oauth.provider.type";
  private static final String CLIENT_ID = "account.oauth2.client.id";
  private static final String CLIENT_SECRET = "account.oauth2.client.secret";
  private static final String TOKEN_FILE = "account.oauth2.token.file";
  private static final String METADATA_SERVICE =
      "http://169.254.169.254/metadata/identity/oauth2/token";

  boolean isInSettings() throws StoreException {
    return settings.find(PROVIDER) != null || settings.secret(CLIENT_SECRET) != null;
  }

  boolean isInEnvironment() {
    return settings.settings().clientVariable("AZURE_CLIENT_SECRET", "AZURE_FEDERATED_TOKEN_FILE")
        != null;
  }

  TokenService service() throws StoreException {
    Value provider = settings.find(PROVIDER);
    if (provider == null) {
      boolean hasSecret = text(CLIENT_SECRET, "AZURE_CLIENT_SECRET") != null;
      return hasSecret || text(TOKEN_FILE, "AZURE_FEDERATED_TOKEN_FILE") == null
          ? clientSecret()
          : workload();
    }
    return switch (provider.text().replace("org.apache.hadoop.fs.azurebfs.oauth2.", "")) {
      case "ClientCredsTokenProvider" -> clientSecret();
      case "WorkloadIdentityTokenProvider" -> workload();
      case "MsiTokenProvider" -> managed();
      default ->
          throw StoreException.invalid(
              provider.key(),
              provider.text()
                  + " is not supported. Use ClientCredsTokenProvider, MsiTokenProvider or"
                  + " WorkloadIdentityTokenProvider.");
    };
  }

  private TokenService clientSecret() throws StoreException {
    String secret = required(CLIENT_SECRET, "AZURE_CLIENT_SECRET");
    settings.secrets().add(secret);
    Value endpoint = settings.credential("account.oauth2.client.endpoint");
    return new EntraApplication(
        settings,
        endpoint == null ? tenantEndpoint() : Origin.parse(endpoint.text(), true, endpoint.key()),
        required(CLIENT_ID, "AZURE_CLIENT_ID"),
        () -> ClientCredentialFactory.createFromSecret(secret));
  }

  private TokenService workload() throws StoreException {
    String file = required(TOKEN_FILE, "AZURE_FEDERATED_TOKEN_FILE");
    return new EntraApplication(
        settings,
        tenantEndpoint(),
        required(CLIENT_ID, "AZURE_CLIENT_ID"),
        () -> ClientCredentialFactory.createFromClientAssertion(assertion(file)));
  }

  /** Read for each token, since Kubernetes keeps replacing the file. */
  private String assertion(String file) throws StoreException {
    try {
      String text = SmallFile.text(file, "a federated token").strip();
      settings.secrets().add(text);
      return text;
    } catch (StoreException e) {
      throw StoreException.denied(file, e.reason(), e);
    }
  }

  private TokenService managed() throws StoreException {
    Value endpoint = settings.credential("account.oauth2.msi.endpoint");
    return new ManagedIdentity(
        settings,
        endpoint == null
            ? URI.create(METADATA_SERVICE)
            : Origin.parse(endpoint.text(), false, endpoint.key()),
        text(CLIENT_ID, "AZURE_CLIENT_ID"));
  }

  private URI tenantEndpoint() throws StoreException {
    String authority =
        Objects.requireNonNullElse(
            text("account.oauth2.msi.authority", "AZURE_AUTHORITY_HOST"),
            "https://login.microsoftonline.com");
    String tenant =
        PercentEncoding.encode(required("account.oauth2.msi.tenant", "AZURE_TENANT_ID"));
    return Origin.parse(
        Names.asDirectory(authority) + tenant + "/oauth2/v2.0/token", true, "the Entra authority");
  }

  private @Nullable String text(String name, String variable) throws StoreException {
    Value value = settings.credential(name);
    return value != null ? value.text() : settings.settings().clientVariable(variable);
  }

  private String required(String name, String variable) throws StoreException {
    String text = text(name, variable);
    if (text == null) {
      throw StoreException.invalid(
          "fs.azure." + name, "is needed for OAuth. Set it, or " + variable + ".");
    }
    return text;
  }
}
