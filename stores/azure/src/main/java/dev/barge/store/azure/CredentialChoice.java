package dev.barge.store.azure;

import dev.barge.store.ConnectorKeys;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** Picks the credentials for a container. Nothing is asked of a server until they are used. */
record CredentialChoice(AzureSettings settings, AzureEnvironment environment, Endpoint endpoint) {
  private static final String TYPE = "account.auth.type";

  Credentials choose() throws StoreException {
    Value key = settings.secret("account.key");
    Value sas = settings.stronger(settings.secret("sas"), settings.secret("sas.fixed.token"));
    Value stronger = settings.stronger(sas, key);
    String type =
        isOverruledBy(stronger) ? null : settings.choice(TYPE, "SharedKey", "SAS", "OAuth");
    if (type == null && stronger != null) {
      type = stronger.equals(sas) ? "SAS" : "SharedKey";
    }
    if (type == null) {
      type =
          settings
              .client()
              .resolveOnce(
                  "the kind of credentials for " + settings.containerName(), this::impliedType);
    }
    if (type.equals("SAS") || type.isEmpty()) {
      refuseSasProvider(sas);
    }
    if (type.isEmpty()) {
      settings.refuse(
          "AZURE_CLIENT_CERTIFICATE_PATH AZURE_USERNAME account.oauth2.refresh.token"
              + " account.oauth2.user.name",
          "Use a key, a SAS token, a client secret or a managed identity.");
    }
    return switch (type) {
      case "SharedKey" -> sharedKey(key);
      case "SAS" -> sas(sas != null ? sas : environment.sas());
      case "OAuth" -> tokens();
      default -> Credentials.NONE;
    };
  }

  /** ABFS prefers the provider to a fixed token. */
  private void refuseSasProvider(@Nullable Value token) throws StoreException {
    Value provider = settings.find("sas.token.provider.type");
    if (provider != null && (token == null || token.origin().compareTo(provider.origin()) >= 0)) {
      throw ConnectorKeys.refusal(
          provider,
          "is not supported, since provider classes are not run. Set fs.azure.sas.fixed.token.");
    }
  }

  /** Hadoop's WASB never reads the type, and one side's own key is meant to be used. */
  private boolean isOverruledBy(@Nullable Value credential) throws StoreException {
    Value type = settings.find(TYPE);
    if (credential == null || type == null) {
      return false;
    }
    return settings.address.scheme().startsWith("wasb")
        ? !type.equals(settings.stronger(type, credential))
        : credential.origin() == Settings.Origin.SIDE && type.origin() != Settings.Origin.SIDE;
  }

  private String impliedType() throws StoreException {
    Identities identities = new Identities(settings);
    if (identities.isInSettings()) {
      return "OAuth";
    }
    if (environment.key() != null) {
      return "SharedKey";
    }
    return environment.sas() != null ? "SAS" : identities.isInEnvironment() ? "OAuth" : "";
  }

  private Credentials sharedKey(@Nullable Value key) throws StoreException {
    String account = settings.address.account();
    if (key != null) {
      String plain =
          settings
              .client()
              .resolveOnce(
                  "the key for " + settings.containerName(),
                  () -> ShellKeyProvider.plainKey(settings, key.text()));
      return new SharedKey(account, plain, key.key(), settings.secrets());
    }
    Value variable = environment.key();
    if (variable == null) {
      throw StoreException.invalid(
          "fs.azure.account.key." + settings.address.host(),
          "is needed for SharedKey. Set it, or AZURE_STORAGE_KEY.");
    }
    return new SharedKey(account, variable.text(), variable.key(), settings.secrets());
  }

  private Credentials sas(@Nullable Value token) throws StoreException {
    if (token == null) {
      throw StoreException.invalid(
          "fs.azure.sas.fixed.token",
          "is needed for SAS, since provider classes are not run. Set it, or"
              + " AZURE_STORAGE_SAS_TOKEN.");
    }
    return new SasToken(token.text(), token.key(), settings.secrets());
  }

  private Credentials tokens() throws StoreException {
    Endpoint.requirePrivate(endpoint.origin(), "an OAuth token");
    return new BearerTokens(settings);
  }
}
