package dev.barge.store.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.http.Origin;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only works out addresses: nothing here connects to one. */
class OciEndpointTest {
  private static final String HOST = "fs.oci.client.hostname";
  private static final String REGION = "fs.oci.client.regionCodeOrId";

  @TempDir Path home;
  private final Map<String, String> side = new HashMap<>();
  private final Map<String, String> shared = new HashMap<>();
  private final Map<String, String> environment = new HashMap<>();

  private Origin origin(String uri) throws StoreException {
    environment.put("HOME", home.toString());
    Secrets secrets = new Secrets();
    OciSettings settings =
        new OciSettings(
            new Settings(side, shared, environment, secrets),
            BucketName.of(Location.parse(uri, secrets)));
    return Endpoint.resolve(settings, new ConfigProfile(settings), null, uri);
  }

  private String host() throws StoreException {
    return origin("oci://b@ns/").host();
  }

  @Test
  void eachSourceOfARegionBeatsTheOneBefore() throws IOException {
    assertThatThrownBy(this::host).hasMessageContaining("region is not known");
    environment.put("OCI_REGION", "xx-future-7");
    assertThat(host()).isEqualTo("objectstorage.xx-future-7.oraclecloud.com");
    Files.writeString(
        Files.createDirectory(home.resolve(".oci")).resolve("config"),
        "[DEFAULT]\nregion=uk-gov-london-1");
    assertThat(host()).isEqualTo("objectstorage.uk-gov-london-1.oraclegovcloud.uk");
    environment.put("OCI_CLI_REGION", "FRA");
    assertThat(host()).contains("eu-frankfurt-1");
    shared.put(REGION, "phx");
    assertThat(host()).contains("us-phoenix-1");
    shared.put("fs.oraclebmc.client.hostname", "old.invalid");
    assertThat(host()).isEqualTo("old.invalid");
    shared.put(HOST, "new.invalid");
    shared.put(HOST + ".b.other", "other.invalid");
    assertThat(host()).isEqualTo("new.invalid");
    shared.put(REGION + ".b.ns", "lhr");
    assertThat(host()).contains("uk-london-1");
    side.put(REGION, "nrt");
    assertThat(host()).contains("ap-tokyo-1");
    assertThat(origin("oci://b@ns.iad/").host()).contains("us-ashburn-1");
  }

  @Test
  void aRegionsDedicatedHostIsKnownToHaveTheSameBuckets() throws IOException {
    shared.put(REGION, "iad");
    Origin usual = origin("oci://b@ns/");
    shared.put("fs.oci.realmspecific.endpoint.template.enabled", "true");
    Origin dedicated = origin("oci://b@ns/");

    assertThat(dedicated.toString())
        .isEqualTo("https://ns.objectstorage.us-ashburn-1.oci.customer-oci.com");
    assertThat(Endpoint.identity(dedicated))
        .isEqualTo(Endpoint.identity(usual))
        .isNotEqualTo(Endpoint.identity(origin("oci://b@ns.phx/")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"b", "b@", "@ns", "..@ns", "b@ns:443", "a b@ns", "id:secret@b@ns"})
  void aUriNeedsABucketAndANamespace(String authority) {
    assertThatThrownBy(() -> origin("oci://" + authority + "/x"))
        .hasMessageContaining("oci://BUCKET@NAMESPACE/PATH")
        .hasMessageNotContaining("secret");
  }

  @ParameterizedTest
  @CsvSource({
    REGION + ", ashburn, is not a region",
    REGION + ", us-ashburn-1.invalid/, is not a region",
    HOST + ", https://host.invalid/n/ns, must be a server alone",
    HOST + ", ftp://host.invalid, is not a valid URL"
  })
  void aBadAddressIsRefusedByName(String key, String value, String reason) {
    shared.put(key, value);

    assertThatThrownBy(this::host).hasMessageStartingWith(key).hasMessageContaining(reason);
  }
}
