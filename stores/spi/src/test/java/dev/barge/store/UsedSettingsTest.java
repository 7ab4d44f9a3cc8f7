package dev.barge.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class UsedSettingsTest {
  private static String shown(String name, String value) {
    UsedSettings used = new UsedSettings();
    used.add(name, value, "here");
    return used.lines().get(0);
  }

  @Test
  void filesPrincipalsAndPlainAddressesAreShown() {
    Map.of(
            Settings.PRINCIPAL,
            "etl/host@EXAMPLE.COM",
            Settings.KEYTAB,
            "/etc/etl@EXAMPLE.COM.keytab",
            "GOOGLE_APPLICATION_CREDENTIALS",
            "key.json",
            "fs.gs.auth.service.account.json.keyfile",
            "key.json",
            "key_file",
            "~/.oci/key.pem",
            "fs.gs.token.server.url",
            "https://tokens.invalid/token",
            "https_proxy",
            "http://proxy.invalid:3128")
        .forEach((name, value) -> assertThat(shown(name, value)).contains(value));
  }

  @Test
  void aSecretInSuchASettingIsNot() {
    Map.of(
            "GOOGLE_APPLICATION_CREDENTIALS", "{\"private_key\": \"sesame\"}",
            "AZURE_FEDERATED_TOKEN_FILE", "sesame".repeat(100),
            "key_file", "s3://id:sesame@bucket/key.pem",
            "fs.gs.token.server.url", "https://tokens.invalid/token?key=sesame",
            "https_proxy", "http://user:sesame@proxy.invalid:3128",
            "http_proxy", "proxy.invalid:3128:user:sesame",
            "fs.s3a.proxy.password", "sesame")
        .forEach(
            (name, value) ->
                assertThat(shown(name, value)).contains("***").doesNotContain("sesame"));
  }
}
