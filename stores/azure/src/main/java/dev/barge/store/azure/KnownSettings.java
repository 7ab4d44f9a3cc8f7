package dev.barge.store.azure;

import dev.barge.store.ConnectorKeys;
import dev.barge.store.StoreException;

/** What Barge reads and what it refuses of the keys of ABFS and WASB. */
final class KnownSettings {
  private static final String NAME_SERVER = "Name the server in fs.azure.endpoint.";
  private static final String LOG_IN = "Use a key, a SAS token or OAuth.";

  private KnownSettings() {}

  static void check(AzureSettings settings) throws StoreException {
    ConnectorKeys keys = new ConnectorKeys(settings);
    boolean wasb = settings.address().scheme().startsWith("wasb");
    if (settings.find("endpoint") == null) {
      String otherAccount = "(?!" + settings.address().account() + "\\b).*";
      keys.refusing(
          wasb ? "storage.emulator.account.name=" + otherAccount : "abfs.endpoint", NAME_SERVER);
    }
    keys.refusing(
            wasb
                ? "secure.mode=false authorization=false"
                : "enable.delegation.token=false account.oauth2.client.assertion.provider.type",
            LOG_IN)
        .refusing(
            """
            encryption.encoded.client-provided-key encryption.context.provider.type
            client-provided-encryption-key
            """,
            "Barge does not use customer-provided keys.")
        .reading(
            """
            endpoint access.tier metadata.escape replace.by.rename ca.bundle account.auth.type sas
            sas.fixed.token sas.token.provider.type account.key account.keyprovider
            shellkeyprovider.script account.oauth.provider.type account.oauth2.client.id
            account.oauth2.client.secret account.oauth2.client.endpoint account.oauth2.token.file
            account.oauth2.msi.tenant account.oauth2.msi.authority account.oauth2.msi.endpoint
            """);
  }
}
