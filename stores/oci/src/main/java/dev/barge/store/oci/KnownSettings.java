package dev.barge.store.oci;

import dev.barge.store.ConnectorKeys;
import dev.barge.store.StoreException;

/** What Barge reads and what it refuses of the keys of Oracle's connector. */
final class KnownSettings {
  private KnownSettings() {}

  static void check(OciSettings settings) throws StoreException {
    ConnectorKeys keys = new ConnectorKeys(settings);
    if (settings.find("client.hostname") == null) {
      keys.refusing("OCI_CLI_ENDPOINT", "Name the server in fs.oci.client.hostname.");
    }
    keys.refusing(
            "client.custom.client delegation.token.filepath OCI_DELEGATION_TOKEN_FILE",
            "Use an API key, a session or the instance principal.")
        .reading(
            """
            client.hostname client.regionCodeOrId realmspecific.endpoint.template.enabled
            client.proxy.uri client.proxy.username client.proxy.password storage.tier config.profile
            client.custom.authenticator client.auth.tenantId client.auth.userId
            client.auth.fingerprint client.auth.pemfilepath client.auth.passphrase
            client.auth.sessiontoken client.auth.sessiontoken.enable
            """);
  }
}
