package dev.barge.store.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Opening a store sends nothing, so these can name Azure's own hosts. */
class AzureSettingsTest {
  private static final String ABFS = "abfss://data@acct.dfs.core.windows.net/";
  private static final String WASB = "wasbs://data@acct.blob.core.windows.net/";
  private static final String KEY = Base64.getEncoder().encodeToString(new byte[64]);

  private final Map<String, String> side = new HashMap<>();
  private final Map<String, String> shared = new HashMap<>();
  private final Map<String, String> environment = new HashMap<>();

  @ParameterizedTest
  @CsvSource({
    "abfs://data@acct.dfs.core.windows.net/, , https://acct.blob.core.windows.net/data",
    "wasb://data@acct/, , https://acct.blob.core.windows.net/data",
    "abfss://$web@Acct.dfs.core.chinacloudapi.cn/, , https://acct.blob.core.chinacloudapi.cn/$web",
    "wasb://data@acct/, http://127.0.0.1:1, http://127.0.0.1:1/acct/data",
    "wasb://data@acct/, http://emulator:1/acct/, http://emulator:1/acct/data",
    "wasb://data@acct/, blobs.example.com, https://blobs.example.com/data"
  })
  void everySchemeGoesToTheBlobEndpointOverTls(String uri, String set, String expected)
      throws StoreException {
    if (set != null) {
      shared.put("fs.azure.endpoint", set);
    }
    Endpoint endpoint = endpoint(settings(uri));

    assertThat(endpoint.origin() + endpoint.path()).isEqualTo(expected);
  }

  @Test
  void theSideThenTheAccountThenAGeneralSettingDecides() throws StoreException {
    shared.put("fs.azure.access.tier", "Hot");
    assertThat(settings(ABFS).find("access.tier").text()).isEqualTo("Hot");
    shared.put("fs.azure.access.tier.acct.blob.core.windows.net", "Cool");
    assertThat(settings(ABFS).find("access.tier").text()).isEqualTo("Cool");
    assertThat(settings("wasb://data@other/").find("access.tier").text()).isEqualTo("Hot");
    side.put("fs.azure.access.tier", "Cold");
    assertThat(settings(ABFS).find("access.tier").text()).isEqualTo("Cold");
  }

  @Test
  void credentialsAreChosenAsHadoopChoosesThem() throws StoreException {
    assertThat(credentials(ABFS)).isSameAs(Credentials.NONE);
    environment.put("AZURE_STORAGE_SAS_TOKEN", "sig=abc");
    assertThat(credentials(ABFS)).isInstanceOf(SasToken.class);
    environment.put("AZURE_STORAGE_ACCOUNT", "other");
    assertThat(credentials(ABFS)).isSameAs(Credentials.NONE);

    shared.put("fs.azure.account.key.acct.blob.core.windows.net", KEY);
    assertThat(credentials(ABFS)).isInstanceOf(SharedKey.class);
    shared.put("fs.azure.account.auth.type", "OAuth");
    shared.put("fs.azure.account.oauth.provider.type", "MsiTokenProvider");
    shared.put("fs.azure.account.oauth2.msi.endpoint", "http://127.0.0.1:1/token");
    assertThat(credentials(ABFS)).isInstanceOf(BearerTokens.class);
    assertThat(credentials(WASB)).isInstanceOf(SharedKey.class);
    side.put("fs.azure.sas.fixed.token", "sig=abc");
    assertThat(credentials(ABFS)).isInstanceOf(SasToken.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "account.key | not base64! | does not hold an account key",
        "sas.fixed.token | sv=1&sp=r | does not hold a SAS token",
        "sas.fixed.token | sig=a b#c | does not hold a SAS token",
        "account.auth.type | Custom | must be one of SharedKey, SAS, OAuth",
        "account.auth.type | SharedKey | account.key.acct.dfs.core.windows.net: is needed",
        "account.auth.type | OAuth | client.secret: is needed",
        "account.oauth.provider.type | com.example.Tokens | com.example.Tokens is not supported",
        "access.tier | Glacier | must be one of Hot, Cool, Cold, Archive",
        "endpoint | https://127.0.0.1:1/?sig=abc | no login and no query",
        "encryption.encoded.client-provided-key | abcdefgh | customer-provided keys"
      })
  void aBadSettingIsRefusedByName(String name, String value, String reason) {
    shared.put("fs.azure." + name, value);

    assertThatThrownBy(() -> open(ABFS)).hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "abfs://data/x, CONTAINER@ACCOUNT.dfs",
    "wasb://Data@acct/x, CONTAINER@ACCOUNT.blob",
    "wasb://data:hunter22@acct/x, CONTAINER@ACCOUNT.blob",
    "wasb://data@acct/x?sv=1&sig=hunter22, cannot be part of the URI"
  })
  void aBadUriIsRefusedWithoutBeingQuoted(String uri, String reason) {
    assertThatThrownBy(() -> open(uri))
        .hasMessageContaining(reason)
        .hasMessageNotContaining("hunter22");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fs.azure.endpoint", "fs.azure.account.oauth2.client.endpoint"})
  void tokensAndClientSecretsNeverCrossANetworkInTheClear(String setting) {
    shared.put("fs.azure.account.oauth2.client.id", "id");
    shared.put("fs.azure.account.oauth2.client.secret", "secret");
    shared.put("fs.azure.account.oauth2.client.endpoint", "http://127.0.0.1:1/token");
    shared.put(setting, "http://server.invalid/");

    assertThatThrownBy(() -> open(ABFS)).hasMessageContaining("is not sent in the clear");
  }

  private AzureSettings settings(String uri) throws StoreException {
    Secrets secrets = new Secrets();
    return new AzureSettings(
        new Settings(side, shared, environment, secrets), Address.of(Location.parse(uri, secrets)));
  }

  private static Endpoint endpoint(AzureSettings settings) throws StoreException {
    return Endpoint.resolve(settings, variables(settings));
  }

  private static AzureEnvironment variables(AzureSettings settings) {
    return AzureEnvironment.of(settings.settings(), settings.address.account());
  }

  private Credentials credentials(String uri) throws StoreException {
    AzureSettings settings = settings(uri);
    return new CredentialChoice(settings, variables(settings), endpoint(settings)).choose();
  }

  private void open(String uri) throws StoreException {
    new AzureProvider().open(Location.parse(uri, new Secrets()), settings(uri).settings()).close();
  }
}
