package dev.barge.acceptance.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.acceptance.support.AzureProxy;
import dev.barge.acceptance.support.AzureTokenMock;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.store.Location;
import dev.barge.store.Providers;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.hadoop.HadoopSite;
import dev.barge.testkit.LoopbackCertificate;
import dev.barge.testkit.TlsFront;
import dev.barge.testkit.objectstore.AccessKey;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.GcsDialect;
import dev.barge.testkit.objectstore.OciUser;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.S3Request;
import dev.barge.testkit.site.AzureSite;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.site.OciSites;
import dev.barge.testkit.site.ThirdPartyFileSystem;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.apache.hadoop.security.ssl.SSLFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Workers have none of the client's files. Those are named by relative paths, which lead nowhere
 * from a worker's directory.
 */
@Tag("slow")
class BareNodesTest extends SiteFixture {
  private Path files;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void makeClientFiles() throws IOException {
    files = Files.createTempDirectory(Path.of("target"), "client");
    assertThat(files).isRelative();
  }

  @AfterEach
  void removeClientFiles() {
    FileUtil.fullyDelete(files.toFile());
  }

  private String write(String name, String text) throws IOException {
    return Files.writeString(files.resolve(name), text).toString();
  }

  private Run copy(String engine, String... arguments) {
    List<String> words = new ArrayList<>(LoopbackEngine.options(engine, 1));
    words.addAll(List.of(arguments));
    Run run = barge().with(environment).run(command("cp", words.toArray(String[]::new)));
    assertCounts(run, 1, 0, 0);
    assertThat(run.json().has("application")).isTrue();
    return run;
  }

  /** A worker's home holds its output and its temporary directory too. */
  private void assertNodeHoldsNone(String... secrets) throws IOException {
    try (Stream<Path> all = Files.walk(LoopbackEngine.Processes.WORKERS.get(0).out().getParent())) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain(secrets);
      }
    }
  }

  @Test
  void anAwsProfileWithItsProgramAndBundleAndAnOciProfile() throws Exception {
    new FakeSite(fake(), "data").with("f");
    AccessKey key = fake().accounts().addTemporaryKey();
    String keys =
        write(
            "keys.json",
            """
        {"Version": 1, "AccessKeyId": "%s", "SecretAccessKey": "%s", "SessionToken": "%s"}
        """
                .formatted(key.id(), key.secret(), key.sessionToken()));
    try (TlsFront front = TlsFront.start(files, fake().port());
        FakeS3 oci = FakeS3.start(OciSites.dialect())) {
      Site target = OciSites.site(oci, scratch);
      environment.put("AWS_ENDPOINT_URL", "");
      environment.put("AWS_PROFILE", "job");
      environment.put(
          "AWS_CONFIG_FILE",
          write(
              "aws",
              """
          [profile job]
          endpoint_url = %s
          ca_bundle = %s
          credential_process = cat %s
          """
                  .formatted(
                      front.endpoint(), files.resolve(front.pemFile().getFileName()), keys)));
      // With no proxy that answers, a worker that missed the profile's endpoint still stays on
      // loopback.
      environment.put("HTTPS_PROXY", "http://127.0.0.1:1");
      environment.put("NO_PROXY", "127.0.0.1,localhost");
      environment.put(
          "OCI_CONFIG_FILE",
          write(
              "oci",
              """
          [DEFAULT]
          tenancy = %s
          user = %s
          key_file = %s
          """
                  .formatted(
                      OciUser.TENANCY, OciSites.USER.id(), write("oci.pem", OciSites.USER.pem()))));

      copy(
          "processes",
          "-Dfs.oci.client.hostname=" + oci.endpoint(),
          "s3://data/f",
          target.uri("f"));

      assertThat(target.tree("")).containsExactly(Map.entry("f", "f"));
      assertNodeHoldsNone(key.secret(), key.sessionToken(), "PRIVATE KEY");
    }
  }

  @Test
  void aGoogleKeyFileAndAnAzureKeyScript() throws IOException {
    AzureSite azure = AzureSite.create();
    String key = AzureSite.azurite().key();
    try (FakeS3 google = GcsSites.start(new GcsDialect())) {
      adopt(new FakeSite(google, "data", "gs://data", GcsSites.endpoints(google))).with("f");
      environment.put(
          "GOOGLE_APPLICATION_CREDENTIALS",
          write("key.json", GcsSites.KEY.json(google.endpoint())));

      copy(
          "processes",
          "-Dfs.azure.endpoint=" + AzureSite.azurite().endpoint(),
          "-Dfs.azure.account.key=sealed",
          "-Dfs.azure.account.keyprovider=org.apache.hadoop.fs.azure.ShellDecryptionKeyProvider",
          "-Dfs.azure.shellkeyprovider.script=/bin/sh " + write("decrypt.sh", "echo " + key),
          "gs://data/f",
          azure.uri("f"));
    }

    assertThat(azure.tree("")).containsExactly(Map.entry("f", "f"));
    assertNodeHoldsNone(key, "PRIVATE KEY");
  }

  @Test
  void siteFilesWithIncludesACredentialProviderAndJars() throws IOException {
    Site source = hdfs().with("f");
    ThirdPartyFileSystem shelf = new ThirdPartyFileSystem(scratch);
    Site target = shelf.bucket("lake.cn-test.oss-dls.example", "ID the-secret");
    String nameNode = URI.create(source.uri("")).getAuthority();
    Path included = Files.createDirectory(files.resolve("included"));
    HadoopConfDir.write(
        included,
        Map.of(
            "dfs.ha.namenodes.ns",
            "only",
            "dfs.namenode.rpc-address.ns.only",
            nameNode,
            "fs.oss.accessKeyId",
            "ID",
            CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH,
            keyStore("fs.oss.accessKeySecret", "the-secret")));
    write(
        "core-site.xml",
        """
        <configuration xmlns:xi="http://www.w3.org/2001/XInclude">
          <xi:include href="included/core-site.xml"/>
        </configuration>
        """);
    environment.put("HADOOP_CONF_DIR", files.toString());
    // A provider's path is absolute, so the file goes once the client has opened its stores.
    LoopbackEngine.Processes.beforeNextStart(() -> FileUtil.fullyDelete(files.toFile()));
    Path jars = Path.of("").toAbsolutePath().relativize(ThirdPartyFileSystem.jars());

    copy(
        "processes",
        "--libjars=" + jars + "/*",
        shelf.rootSetting(),
        source.uri("f").replace(nameNode, "ns"),
        "oss://lake.cn-test.oss-dls.example/f");

    assertThat(files).doesNotExist();
    assertThat(target.tree("")).containsExactly(Map.entry("f", "f"));
    assertNodeHoldsNone("the-secret");
  }

  @Test
  void theTrustStoreOfTheClientsJvmServesBargeAndConnectors() throws Exception {
    new FakeSite(fake(), "data").with("f");
    Site target = adopt(new ThirdPartyFileSystem(scratch).site("concat"));
    List<Path> forConnectors = new CopyOnWriteArrayList<>();
    fake()
        .faults()
        .on(Operation.GET_OBJECT)
        .inject(
            Fault.before(
                request -> {
                  try (Stream<Path> all = Files.walk(scratch)) {
                    all.filter(file -> file.endsWith("authorities.jks"))
                        .forEach(forConnectors::add);
                  }
                }));
    try (TlsFront front = TlsFront.start(files, fake().port())) {
      List<String> words = new ArrayList<>(LoopbackEngine.options("processes", 1));
      words.addAll(List.of("s3://data/f", target.uri("f")));

      Run run =
          barge()
              .with(FakeS3Fixture.variables(FakeS3.KEY))
              .with("AWS_ENDPOINT_URL", front.endpoint().toString())
              .with(
                  "JAVA_TOOL_OPTIONS",
                  "-Djavax.net.ssl.trustStore=%s -Djavax.net.ssl.trustStorePassword=%s"
                      .formatted(files.resolve("trust.p12"), LoopbackCertificate.STORE_PASSWORD))
              .launchWithTestEngines(command("cp", words.toArray(String[]::new)));

      assertCounts(run, 1, 0, 0);
    }
    assertThat(target.tree("")).containsExactly(Map.entry("f", "f"));
    assertThat(forConnectors).hasSize(1);
  }

  private String keyStore(String alias, String secret) throws IOException {
    String uri = "jceks://file" + files.toAbsolutePath().resolve("keys.jceks");
    Configuration making = new Configuration(false);
    making.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, uri);
    CredentialProvider provider = CredentialProviderFactory.getProviders(making).get(0);
    provider.createCredentialEntry(alias, secret.toCharArray());
    provider.flush();
    return uri;
  }

  @Test
  void keysThatExpireOnAWorkerAreRenewedByTheClientAlone() throws IOException {
    Site source = local();
    source.put("large", Site.noise(17 << 20));
    Site target = bucket();
    String role = "-Dfs.s3a.assumed.role.arn=arn:aws:iam::123456789012:role/copier";
    fake()
        .faults()
        .on(Operation.UPLOAD_PART)
        .times(1)
        .inject(Fault.before(request -> fake().accounts().expireTemporaryKeys()));

    copy(
        "threads",
        role,
        "-Dfs.s3a.assumed.role.sts.endpoint=" + fake().endpoint(),
        "-Dbarge.concurrency.max=1",
        source.uri("large"),
        target.uri("large"));

    assertThat(
            fake().requests().of(Operation.UPLOAD_PART).stream()
                .map(S3Request::accessKeyId)
                .distinct())
        .hasSize(2);
    assertThat(fake().accounts().assumedRoles()).hasSize(2);
  }

  @Test
  void aFederatedTokenIsReadAgainOnTheClientWhenAWorkerIsRefused() throws IOException {
    AzureSite azure = AzureSite.create();
    try (AzureProxy proxy = new AzureProxy();
        AzureTokenMock entra = new AzureTokenMock(azure)) {
      proxy.add(entra);
      environment.put("AZURE_AUTHORITY_HOST", entra.url("/"));
      environment.put("AZURE_TENANT_ID", "tenant");
      environment.put("AZURE_CLIENT_ID", AzureTokenMock.CLIENT);
      environment.put("AZURE_FEDERATED_TOKEN_FILE", write("token", entra.assertion));
      Site source = bucket();
      source.put("large", Site.noise(17 << 20));
      // The worker has written one block by then.
      fake()
          .faults()
          .on(Operation.GET_OBJECT)
          .after(1)
          .times(1)
          .inject(
              Fault.before(
                  request -> {
                    entra.assertion = "rotated-assertion";
                    write("token", entra.assertion);
                    entra.expireAll();
                  }));

      copy(
          "threads",
          "-Dfs.azure.endpoint=" + proxy.endpoint(),
          "-Dbarge.concurrency.max=1",
          source.uri("large"),
          azure.uri("large"));

      assertThat(entra.issued).hasSize(2);
    }
  }

  @Test
  void aWorkerIsToldOnlyWhatTheClientsStoresRead() throws IOException {
    HadoopConfDir.write(
        files,
        Map.of(
            "fs.x.secret", "read",
            "fs.s3a.late", "plain",
            "fs.azure.account.key.other", "unread",
            "my.pw", "unread"));
    Secrets secrets = new Secrets();
    Settings client =
        new Settings(
            Map.of(),
            Map.of(),
            Map.of(
                "HADOOP_CONF_DIR", files.toString(),
                "AWS_ENDPOINT_URL", fake().endpoint().toString(),
                "AWS_EC2_METADATA_DISABLED", "true",
                "AWS_REGION", "us-east-1",
                "AWS_ACCESS_KEY_ID", FakeS3.KEY.id(),
                "AWS_SECRET_ACCESS_KEY", FakeS3.KEY.secret(),
                "HOME", scratch.toString(),
                "https_proxy", "http://127.0.0.1:1",
                "DEPLOY_TOKEN", "unread"),
            secrets);
    List<String> read = List.of("fs.x.secret");
    Location bucket = Location.parse("s3://data/", secrets);
    Settings worker = client.portable().open(new Secrets(), client::answerWorker);

    try (var unused = Providers.of(bucket, client).open(bucket, client)) {
      assertThat(client.findCredential(read)).isNotNull();
      worker.borrowEnvironment();

      assertThat(worker.environment("AWS_ENDPOINT_URL")).isNotNull();
      assertThat(worker.environment("https_proxy")).isNotNull();
      assertThat(worker.environment("DEPLOY_TOKEN", "AWS_SECRET_ACCESS_KEY")).isNull();
      assertThat(worker.findCredential(read).text()).isEqualTo("read");
      assertThat(worker.find(List.of("fs.s3a.late")).text()).isEqualTo("plain");
      assertThat(worker.findCredential(List.of("fs.s3a.unset"))).isNull();
      for (String key : List.of("fs.azure.account.key.other", "my.pw")) {
        assertThatThrownBy(() -> worker.find(List.of(key))).hasMessageContaining("not given");
        assertThatThrownBy(() -> worker.findCredential(List.of(key)))
            .hasMessageContaining("not given");
      }
      secrets.add("in-a-setting");
      assertThat(secrets.hideIn(FakeS3.KEY.secret())).isEqualTo("***");
      assertThat(secrets.within(List.of("a=in-a-setting;"))).containsExactly("in-a-setting");
    }
  }

  @Test
  void aWorkersHadoopHasTheClientsSecretsAndTrustButNotItsMachine() throws Exception {
    LoopbackCertificate certificate = LoopbackCertificate.create(files);
    HadoopConfDir.write(
        files,
        Map.of(
            "dfs.client.read.shortcircuit", "true",
            "dfs.client.local.interfaces", "eth7",
            "hadoop.tmp.dir", "/client/tmp",
            "fs.shelf.buffer.dir", "${hadoop.tmp.dir}/shelf",
            "fs.shelf.owner", "${user.name}",
            "fs.shelf.security.credential.provider.path",
                keyStore("fs.shelf.password", "shelved-secret"),
            "ssl.client.truststore.location", certificate.trustStore().toString(),
            "ssl.client.truststore.password", LoopbackCertificate.STORE_PASSWORD));
    Settings client =
        new Settings(
            Map.of(),
            Map.of(
                Settings.LIBJARS, ThirdPartyFileSystem.jar(), "fs.shelf.root", scratch.toString()),
            Map.of("HADOOP_CONF_DIR", files.toString()),
            new Secrets());
    List<String> asked = new ArrayList<>();
    Settings worker =
        client
            .portable()
            .open(
                new Secrets(),
                (name, detail) -> {
                  asked.add(name);
                  return client.answerWorker(name, detail);
                });
    Location shelf = Location.parse("shelf://one/", new Secrets());
    new ThirdPartyFileSystem(scratch).files("one");

    try (var unused = Providers.of(shelf, client).open(shelf, client)) {
      Configuration site = HadoopSite.read(worker);

      assertThat(site.get("dfs.client.read.shortcircuit")).isNull();
      assertThat(site.get("dfs.client.local.interfaces")).isNull();
      assertThat(site.get("fs.shelf.buffer.dir")).matches(".*/barge-worker-\\d+/shelf");
      assertThat(site.getRaw("fs.shelf.owner")).isEqualTo(System.getProperty("user.name"));
      // As connectors do it.
      Configuration copy = new Configuration(site);
      copy.set(
          CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH,
          site.get("fs.shelf.security.credential.provider.path"));
      assertThat(copy.getPassword("fs.shelf.password")).isEqualTo("shelved-secret".toCharArray());
      assertThat(asked).contains("the connector's credential providers");
      SSLFactory tls = new SSLFactory(SSLFactory.Mode.CLIENT, site);
      tls.init();
      assertThat(
              ((X509TrustManager) tls.getKeystoresFactory().getTrustManagers()[0])
                  .getAcceptedIssuers())
          .containsExactly(
              ((X509TrustManager) certificate.trustManagers()[0]).getAcceptedIssuers());
      assertThatThrownBy(
              () -> client.answerWorker("the certificates in " + certificate.pemFile(), ""))
          .hasMessageContaining("is not given to workers");
    }
  }
}
