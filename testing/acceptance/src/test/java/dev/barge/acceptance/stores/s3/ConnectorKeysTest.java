package dev.barge.acceptance.stores.s3;

import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.objectstore.FakeS3;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A setting that chooses the destination, the identity or the encryption is never dropped. */
class ConnectorKeysTest extends FakeS3Fixture {
  private static final String NOWHERE = "http://127.0.0.1:1";
  private static final Map<String, String> URIS =
      Map.of(
          "s3", "s3://data/",
          "oss", "oss://data/",
          "cos", "cosn://data-1250000000/",
          "gcs", "gs://data/",
          "oci", "oci://data@space/",
          "abfs", "abfs://data@account.dfs.core.windows.net/",
          "wasb", "wasb://data@account.blob.core.windows.net/");

  /**
   * Among the words, names in upper case are variables. Whatever is not refused ends on loopback.
   */
  private Run ls(String store, String words) {
    barge
        .with("http_proxy", NOWHERE)
        .with("https_proxy", NOWHERE)
        .with("no_proxy", "127.0.0.1")
        .with("GCE_METADATA_HOST", "127.0.0.1:1");
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "ls",
                "-Dbarge.attempts=1",
                "-Dfs.oss.region=cn-hangzhou",
                "-Dfs.oss.metadata.endpoint=" + NOWHERE,
                "-Dfs.cosn.bucket.region=ap-beijing",
                "-Dfs.cosn.metadata.endpoint=" + NOWHERE,
                URIS.get(store)));
    for (String word : words.split(" +", -1)) {
      String[] pair = word.split("=", 2);
      if (Character.isUpperCase(word.charAt(0))) {
        barge.with(pair[0], pair[1]);
      } else {
        arguments.add("-D" + word);
      }
    }
    return barge.run(arguments.toArray(String[]::new));
  }

  private void site(Map<String, String> settings) throws IOException {
    barge.with("HADOOP_CONF_DIR", HadoopConfDir.write(scratch, settings));
  }

  @ParameterizedTest
  @CsvSource({
    "s3, fs.s3a.bucket.data.accesspoint.arn=arn:aws:s3:eu-west-1:123456789012:accesspoint/a",
    "s3, fs.s3a.accesspoint.required=true",
    "s3, fs.s3a.delegation.token.binding=org.example.Binding",
    "s3, fs.s3a.access.grants.enabled=true",
    "s3, fs.s3a.s3.signing-algorithm=RazSigner",
    "s3, fs.s3a.bucket.data.security.credential.provider.path=jceks://file/absent",
    "s3, fs.s3a.endpoint.fips=true",
    "s3, AWS_USE_FIPS_ENDPOINT=true",
    "s3, fs.s3a.encryption.key=alias/mine",
    "s3, fs.s3a.encryption.context=a=b",
    "s3, fs.s3.cse.enabled=true",
    "s3, fs.s3.authorization.roleMapping=analysts",
    "s3, fs.s3a.authorization.roleMapping=analysts",
    "s3, fs.s3.credentialsResolverClass=my.Own",
    "s3, fs.s3a.aws.credentials.provider.mapping=com.amazonaws.auth.EnvironmentVariableCredentialsProvider=my.Own",
    "s3, fs.s3.enableServerSideEncryption=true",
    "s3, 'fs.s3a.aws.credentials.provider=my.Own,com.amazonaws.auth.EnvironmentVariableCredentialsProvider'",
    "s3, fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.auth.AssumedRoleCredentialProvider",
    "s3, fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
    "oss, fs.oss.bucket.data.authorization.method=ranger",
    "oss, fs.oss.provider.endpoint=secrets:///keys OSS_ACCESS_KEY_ID=a OSS_ACCESS_KEY_SECRET=b",
    "oss, fs.oss.credentials.provider=my.Own OSS_ACCESS_KEY_ID=a OSS_ACCESS_KEY_SECRET=b",
    "oss, fs.oss.server-side-data-encryption=SM4",
    "oss, ALIBABA_CLOUD_ROLE_ARN=acs:ram::1:role/pod ALIBABA_CLOUD_ECS_METADATA=node",
    "cos, fs.cosn.use.l5.enable=true",
    "cos, fs.cosn.bucket.data-1250000000.client-side-encryption.enabled=true",
    "cos, fs.cosn.server-side-encryption.key=mine",
    "cos, 'fs.cosn.credentials.provider=a.RangerCredentialsProvider,a.CVMInstanceCredentialsProvider'",
    "cos, TKE_ROLE_ARN=qcs::cam::uin/1:roleName/pod",
    "gcs, fs.gs.delegation.token.binding=org.example.Binding",
    "gcs, google.cloud.auth.impersonation.service.account.for.group.staff=a@example.com fs.gs.auth.type=COMPUTE_ENGINE",
    "gcs, fs.gs.storage.http.headers.x-goog-encryption-kms-key-name=mine",
    "gcs, fs.gs.storage.http.headers.Authorization=mine",
    "gcs, fs.gs.auth.access.token.provider=my.Own",
    "gcs, fs.gs.encryption.key.hash=abc fs.gs.auth.type=UNAUTHENTICATED",
    "gcs, STORAGE_EMULATOR_HOST=127.0.0.1:1",
    "gcs, GOOGLE_CLOUD_UNIVERSE_DOMAIN=example.com",
    "gcs, CLOUDSDK_AUTH_ACCESS_TOKEN_FILE=token",
    "oci, fs.oci.client.custom.client.data.space=my.Own",
    "oci, fs.oci.delegation.token.filepath=token",
    "oci, OCI_DELEGATION_TOKEN_FILE=token",
    "oci, OCI_CLI_USER=ocid1.user.oc1..other",
    "oci, OCI_CLI_ENDPOINT=http://127.0.0.1:1",
    "abfs, fs.azure.abfs.endpoint=127.0.0.1:1",
    "abfs, fs.azure.client-provided-encryption-key.account.dfs.core.windows.net=mine",
    "abfs, fs.azure.enable.delegation.token=true",
    "abfs, fs.azure.sas.token.provider.type=my.Own AZURE_STORAGE_SAS_TOKEN=sv=1&sig=a",
    "abfs, AZURE_CLIENT_CERTIFICATE_PATH=cert.pem",
    "wasb, fs.azure.secure.mode=true",
    "wasb, fs.azure.storage.emulator.account.name=account.blob.core.windows.net"
  })
  void whatBargeCannotHonourIsRefusedByName(String store, String words) {
    assertThat(ls(store, words).exits(2).err()).contains(words.split("=", 2)[0]);
    assertThat(s3.requests().count()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "s3, fs.s3a.create.storage.clas, fs.s3a.create.storage.class",
    "s3, fs.s3a.bucket.data.endpiont, fs.s3a.bucket.data.endpoint",
    "s3, fs.s3a.buckets.data.endpoint, fs.s3a.bucket.data.endpoint",
    "s3, fs.s3.access.key, fs.s3a.access.key",
    "s3, fs.s3a.accesspoint.requierd, fs.s3a.accesspoint.required",
    "s3, fs.barge.tag, fs.barge.tags",
    "oss, fs.oss.accesskeyid, fs.oss.accessKeyId",
    "cos, fs.cosn.server-side-encryption-algorithm, fs.cosn.server-side-encryption.algorithm",
    "gcs, fs.gcs.auth.type, fs.gs.auth.type",
    "oci, fs.oci.client.hostnam.data.space, fs.oci.client.hostname.data.space",
    "abfs, fs.azure.acount.key.account.dfs.core.windows.net, fs.azure.account.key.account.dfs.core.windows.net"
  })
  void aTypoGetsASuggestion(String store, String typed, String meant) {
    assertThat(ls(store, typed + "=hidden").exits(2).err())
        .contains(typed + ": unknown setting. Did you mean " + meant + "?")
        .doesNotContain("hidden");
  }

  @Test
  void aTypoInTheFilesIsOnlyMentioned() throws IOException {
    site(Map.of("fs.s3a.acl.defaults", "Private"));

    assertThat(cp(write("f", "x"), "s3://data/f").exits(0).err())
        .containsOnlyOnce("Did you mean fs.s3a.acl.default?");
  }

  @Test
  void otherBucketsAndOtherConnectorsKeysAreNoTypos() {
    ls(
            "s3",
            "fs.s3a.bucket.data2.endpoint=x fs.s3a.bucket.date.accesspoint.arn=x"
                + " fs.s3n.multipart.uploads.enabled=true fs.s3a.threads.max=1")
        .exits(0);
    assertThat(ls("oss", "fs.obs.endpoint=x").err()).contains("no keys are set");
  }

  @ParameterizedTest
  @CsvSource({
    "s3, 0, ''",
    "oss, 2, no keys are set",
    "cos, 2, no keys are set",
    "gcs, 2, 127.0.0.1:1",
    "oci, 2, no credentials",
    "abfs, 2, 127.0.0.1:1",
    "wasb, 2, 127.0.0.1:1"
  })
  void hadoopsOwnDefaultsRefuseNothing(String store, int exit, String message) throws IOException {
    Map<String, String> defaults = new HashMap<>();
    new Configuration()
        .getPropsWithPrefix("fs.")
        .forEach((name, value) -> defaults.put("fs." + name, value));
    // These would have Hadoop's connectors loaded.
    defaults.keySet().removeIf(key -> key.endsWith(".impl"));
    site(defaults);

    assertThat(defaults).containsKey("fs.s3a.accesspoint.required");
    assertThat(ls(store, "UNUSED=1").exits(exit).err())
        .contains(message)
        .doesNotContain("Did you mean", "not supported");
  }

  @Test
  void whatClustersSetForThemselvesRefusesNothing() throws IOException {
    site(
        Map.of(
            "fs.s3.buffer.dir", "/mnt/s3",
            "fs.s3bfs.awsAccessKeyId", "unused",
            "fs.s3a.emrfs.compatibility.enable", "true",
            "fs.s3a.ext.cab.address", "https://broker.example.com/gateway",
            "fs.s3a.ssl.channel.mode", "openssl",
            "fs.s3a.committer.name", "directory",
            "fs.gs.working.dir", "/",
            "fs.gs.system.bucket", "staging",
            "fs.s3a.aws.credentials.provider",
                "com.amazonaws.auth.DefaultAWSCredentialsProviderChain",
            "fs.s3a.aws.credentials.provider.mapping",
                "com.amazonaws.auth.DefaultAWSCredentialsProviderChain="
                    + "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider,\n"
                    + " com.amazonaws.auth.WebIdentityTokenCredentialsProvider = "
                    + "software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider"));

    assertThat(ls("s3", "UNUSED=1").exits(0).err()).doesNotContain("Did you mean");
    assertThat(ls("gcs", "UNUSED=1").exits(2).err())
        .contains("no credentials were found")
        .doesNotContain("Did you mean", "not supported");
  }

  @Test
  void aRefusedKeyInTheFilesCanBeTakenBack() throws IOException {
    site(Map.of("fs.s3a.delegation.token.binding", "org.example.Binding"));

    assertThat(ls("s3", "UNUSED=1").exits(2).err()).contains("-D fs.s3a.delegation.token.binding=");
    ls("s3", "fs.s3a.delegation.token.binding=").exits(0);
  }

  @Test
  void providersAreAskedInTheirOrderButAStrongerKeyComesFirst() throws IOException {
    s3.accounts().addKey("SITE", "site-secret");
    s3.accounts().addKey("TYPED", "typed-secret");
    site(
        Map.of(
            "fs.s3a.access.key", "SITE",
            "fs.s3a.secret.key", "site-secret",
            "fs.s3a.aws.credentials.provider",
                "com.amazonaws.auth.EnvironmentVariableCredentialsProvider,\n"
                    + " org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider, my.NeverReached"));
    String file = write("f", "x");

    cp(file, "s3://data/1").exits(0);
    cp("-Dfs.s3a.access.key=TYPED", "-Dfs.s3a.secret.key=typed-secret", file, "s3://data/2")
        .exits(0);
    barge.with("AWS_ACCESS_KEY_ID", "");
    cp(file, "s3://data/3").exits(0);

    assertThat(s3.requests().of(PUT_OBJECT))
        .extracting(request -> request.accessKeyId())
        .containsExactly(FakeS3.KEY.id(), "TYPED", "SITE");
  }

  @Test
  void aSideCanHaveAProfileOfItsOwn() throws IOException {
    s3.accounts().addKey("NEW", "new-secret");
    s3.put(BUCKET, "f", "x");
    String file = write("keys", "[new]\naws_access_key_id=NEW\naws_secret_access_key=new-secret\n");

    cp(
            "--dst-conf=fs.s3a.auth.profile.name=new",
            "--dst-conf=fs.s3a.auth.profile.file=" + file,
            "s3://data/f",
            "s3://data/g")
        .exits(0);

    assertThat(s3.requests().all())
        .filteredOn(request -> request.key().equals("g"))
        .extracting(request -> request.accessKeyId())
        .containsOnly("NEW");
  }

  @Test
  void anEncryptionContextIsSent() throws IOException {
    cp(
            "-Dfs.s3a.encryption.algorithm=SSE-KMS",
            "-Dfs.s3a.encryption.context=team=sales, \"x\" = 1",
            write("f", "x"),
            "s3://data/f")
        .exits(0);

    String header =
        s3.requests().of(PUT_OBJECT).get(0).header("x-amz-server-side-encryption-context");
    assertThat(new String(Base64.getDecoder().decode(header), UTF_8))
        .isEqualTo("{\"\\\"x\\\"\":\"1\",\"team\":\"sales\"}");
  }

  @Test
  void aRegionThatWasOnlyGuessedIsNamedWhenAmazonIsOutOfReach() {
    assertThat(ls("s3", "AWS_ENDPOINT_URL=").exits(2).err()).contains("set AWS_REGION");
    assertThat(ls("s3", "AWS_REGION=eu-west-1").exits(2).err()).doesNotContain("AWS_REGION");
  }

  @Test
  void aRegionThatWasOnlyGuessedIsNamedWhenAmazonIsSilent() {
    try (LoopbackServer silent =
        LoopbackServer.start(
            "silent",
            (owner, socket) ->
                socket.getInputStream().transferTo(OutputStream.nullOutputStream()))) {
      barge.with("AWS_ENDPOINT_URL", "").with("https_proxy", silent.endpoint().toString());

      Run run = barge.run("ls", "-Dbarge.stall.seconds=1", "-Dbarge.attempts=1", "s3://data/");

      assertThat(run.exits(2).err()).contains("no progress", "set AWS_REGION");
    }
  }

  @Test
  void aJobCanBeKeptToItsRegion() throws IOException {
    s3.createBucket("far", "eu-west-1");

    cp("-Dfs.s3a.cross.region.access.enabled=false", write("f", "x"), "s3://far/f").exits(2);

    assertThat(s3.keys("far")).isEmpty();
  }

  @Test
  void emrfsOwnSiteFileCountsToo() throws IOException {
    site(Map.of("fs.s3.cse.enabled", "true"));
    Path directory = Path.of(barge.environment().get("HADOOP_CONF_DIR"));
    Files.move(directory.resolve("core-site.xml"), directory.resolve("emrfs-site.xml"));

    assertThat(ls("s3", "UNUSED=1").exits(2).err()).contains("fs.s3.cse.enabled");
  }
}
