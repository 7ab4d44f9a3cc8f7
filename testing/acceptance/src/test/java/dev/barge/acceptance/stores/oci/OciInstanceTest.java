package dev.barge.acceptance.stores.oci;

import static dev.barge.testkit.objectstore.Operation.CREATE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.acceptance.support.Run;
import dev.barge.store.Location;
import dev.barge.store.Providers;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.testkit.HttpProxy;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.S3Request;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Instance principals, against a mock of the metadata and federation services. */
@Tag("slow")
class OciInstanceTest extends OciFixture {
  private static final String AUTHENTICATOR =
      "-Dfs.oci.client.custom.authenticator="
          + "com.oracle.bmc.hdfs.auth.InstancePrincipalsCustomAuthenticator";
  private static final String ONE_AT_A_TIME = "-Dbarge.concurrency.max=1";

  @Override
  boolean givesKey() {
    return false;
  }

  @Test
  void aTokenThatExpiresMidUploadIsRenewedWithTheNewCertificate() throws IOException {
    Site source = local().with("a", "b", "c");
    source.put("large", CommandContract.LARGE);
    Fault.Callback expire =
        request -> {
          instance.rotateCertificate();
          dialect.identities().expireTokens();
        };
    cloud.faults().on(UPLOAD_PART).after(2).times(1).inject(Fault.before(expire));

    Run run = cp("-v", AUTHENTICATOR, source.uri(""), site.uri(""));

    assertCounts(run, 4, 0, 0);
    assertThat(site.tree("")).isEqualTo(source.tree(""));
    assertThat(instance.tokens()).hasSize(2);
    assertThat(cloud.requests().count(CREATE_MULTIPART_UPLOAD)).isOne();
    assertThat(run.out() + run.err()).doesNotContain(instance.tokens());
  }

  @Test
  void aTokenIsRenewedWhenItsTimeIsUpWithoutBeingRefusedFirst() throws IOException {
    environment.put("OCI_CLI_AUTH", "instance_principal");
    instance.reportLifetime(Duration.ZERO);

    assertCounts(cp(ONE_AT_A_TIME, local().with("a", "b").uri(""), site.uri("")), 2, 0, 0);

    assertThat(cloud.requests().of(PUT_OBJECT))
        .extracting(S3Request::accessKeyId)
        .hasSize(2)
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLaunchedCommandSignsWithOrWithoutTheNativeLibrary(boolean jdkAlone) throws IOException {
    environment.put("BARGE_OPTS", "-Dbarge.jdkTls=" + jdkAlone);
    Site source = local().with("f");

    barge().launch(command("cp", AUTHENTICATOR, source.uri(""), site.uri(""))).exits(0);

    assertThat(site.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void tokensThatAreNeverAcceptedAreNotFetchedForEver() {
    cloud.faults().onAnything().inject(Fault.error(401, "NotAuthenticated"));

    assertThat(ls(AUTHENTICATOR, site.uri("")).exits(2).err()).contains("credentials were refused");

    assertThat(instance.tokens()).hasSize(3);
  }

  @Test
  void aRefusalOrAWrongClockAtTheFederationServiceIsNamed() {
    dialect.identities().setClockAhead(Duration.ofMinutes(10));
    assertThat(ls(AUTHENTICATOR, site.uri("")).exits(2).err()).contains("clock differs");

    dialect.identities().setClockAhead(Duration.ZERO);
    instance.answerFederationWith(401);
    assertThat(ls(AUTHENTICATOR, site.uri("")).exits(2).err())
        .contains(instance.federationUrl() + "/v1/x509", "certificate got no token");

    environment.put("OCI_METADATA_BASE_URL", instance.federationUrl() + "/another/cloud");
    assertThat(ls(AUTHENTICATOR, site.uri("")).exits(2).err())
        .contains("answered 404", "only on an OCI compute instance");
  }

  @Test
  void theProxyCarriesEverythingButTheInstancesKey() throws IOException {
    Files.writeString(
        Files.createDirectory(scratch.resolve(".oci")).resolve("config"),
        "[DEFAULT]\nauthentication_type=instance_principal");
    try (HttpProxy proxy = HttpProxy.start("me", "pro/xy+word")) {
      ls(
              "-Dfs.oci.client.proxy.uri=" + proxy.endpoint(),
              "-Dfs.oci.client.proxy.username=me",
              "-Dfs.oci.client.proxy.password=pro/xy+word",
              site.uri(""))
          .exits(0);

      assertThat(proxy.requestCount()).isEqualTo(cloud.requests().count() + 1);
    }
  }

  /** The store is only opened, which connects to nothing but the mock. */
  @Test
  void theRegionIsTheInstancesUnlessOneIsSet() throws IOException {
    environment.put("OCI_CLI_AUTH", "instance_principal");
    environment.put("HOME", scratch.toString());
    Secrets secrets = new Secrets();
    Location location = Location.parse("oci://b@ns", secrets);
    Settings settings = new Settings(Map.of(), Map.of(), environment, secrets);

    try (Store store = Providers.ofScheme(location.scheme()).open(location, settings)) {
      assertThat(store.identity())
          .isEqualTo("oci://objectstorage.eu-frankfurt-2.oraclecloud.invalid/ns/b");
    }
  }
}
