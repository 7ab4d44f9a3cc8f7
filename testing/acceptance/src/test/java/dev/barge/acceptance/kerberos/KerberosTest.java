package dev.barge.acceptance.kerberos;

import static dev.barge.acceptance.support.Noise.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.acceptance.support.UnpackedArchive;
import dev.barge.testkit.FaultProxy;
import dev.barge.testkit.SecuredCluster;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.apache.kerby.kerberos.kerb.crypto.EncryptionHandler;
import org.apache.kerby.kerberos.kerb.keytab.Keytab;
import org.apache.kerby.kerberos.kerb.keytab.KeytabEntry;
import org.apache.kerby.kerberos.kerb.type.KerberosTime;
import org.apache.kerby.kerberos.kerb.type.base.EncryptionType;
import org.apache.kerby.kerberos.kerb.type.base.PrincipalName;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A secured cluster. Each command is launched, since Hadoop's login is static. */
@Tag("slow")
class KerberosTest extends SiteFixture {
  private static final Duration LONG = Duration.ofMinutes(30);
  private static final Duration SHORT = Duration.ofSeconds(5);

  /** Two parts. */
  private static final byte[] LARGE = Site.noise(19 * MIB);

  private static SecuredCluster cluster;

  private final String directory = "/" + UUID.randomUUID();
  private String address = cluster.uri();
  private Path cache;
  private Path tokens;
  private Barge barge;

  private interface Step {
    void take() throws Exception;
  }

  /** Leaves a credential that lasts this long, and returns its end. */
  private interface Issuer {
    Instant issue(Duration life) throws Exception;
  }

  @BeforeAll
  static void startCluster(@TempDir Path dir) throws IOException {
    cluster = SecuredCluster.start(dir);
  }

  @AfterAll
  static void stopCluster() throws IOException {
    cluster.close();
  }

  @BeforeEach
  void configure() throws IOException {
    cluster.makePrivateDirectory(directory, "alice");
    cache = scratch.resolve("krb5cc");
    tokens = scratch.resolve("tokens");
    Map<String, String> site = new HashMap<>(SecuredCluster.SITE);
    site.put("dfs.ha.namenodes.ns", "only");
    site.put("dfs.namenode.rpc-address.ns.only", address.replace("hdfs://", ""));
    // Every pause ends the connection, so the next call must prove again who it is from.
    site.put("ipc.client.connection.maxidletime", "300");
    barge =
        barge()
            .with("HADOOP_CONF_DIR", HadoopConfDir.write(scratch, site))
            .with("KRB5CCNAME", "FILE:" + cache);
    useKdc(cluster.kdcPort(), LONG);
  }

  @Test
  void aKeytabOutlastsItsTicketsAndAnAbsentKdcAndIgnoresTokens() throws Exception {
    Site source = source();
    cluster.fetchToken("alice", tokens, Duration.ofMillis(1));
    barge.with("HADOOP_TOKEN_FILE_LOCATION", tokens.toString());
    try (FaultProxy kdc = FaultProxy.start(cluster.kdcPort())) {
      useKdc(kdc.port(), SHORT);
      AtomicBoolean held =
          atSecondPart(
              () -> {
                kdc.cutDownload(0, 3);
                sleepUntil(Instant.now().plus(SHORT));
              });

      Run run = copy(source, withKeytab("alice"));

      assertCounts(run, 2, 0, 0);
      assertThat(held).isTrue();
      assertThat(kdc.faultsInjected()).isPositive();
    }
    assertThat(target().tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void aWorkerOutlastsItsFirstTokens() throws Exception {
    Site source = source();
    // From here on, the NameNode gives all tokens this life.
    cluster.fetchToken("alice", tokens, SHORT);
    AtomicBoolean held = atSecondPart(() -> sleepUntil(Instant.now().plus(SHORT)));
    List<String> options = new ArrayList<>(LoopbackEngine.options("processes", 1));
    options.addAll(List.of(withKeytab("alice", "-Dbarge.concurrency.max=1")));
    options.addAll(List.of(source.uri(""), "hdfs://ns" + directory));

    try {
      Run run = barge.launchWithTestEngines(command("cp", options.toArray(String[]::new)));

      assertCounts(run, 2, 0, 0);
      assertThat(run.json().has("application")).isTrue();
    } finally {
      cluster.fetchToken("alice", tokens, LONG);
    }
    assertThat(held).isTrue();
    assertThat(target().tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void aRenewableTicketIsRenewedEvenAfterItsCacheIsGone() throws Exception {
    Site source = source();

    Run run =
        copyPastExpiry(
            source, life -> cluster.kinit("alice", cache, life, true), () -> Files.delete(cache));

    assertCounts(run, 2, 0, 0);
    assertThat(target().tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void aKinitDuringTheJobIsTakenUp() throws Exception {
    Run run =
        copyPastExpiry(
            source(),
            life -> cluster.kinit("alice", cache, life, false),
            () -> cluster.kinit("alice", cache, LONG, false));

    assertCounts(run, 2, 0, 0);
  }

  @Test
  void anExpiredTicketStopsTheJobWhichResumesAfterKinit() throws Exception {
    Site source = source().with("", serialNames("z", 20));

    Run run = copyPastExpiry(source, life -> cluster.kinit("alice", cache, life, false), () -> {});

    assertThat(run.exits(1).err())
        .contains("alice@EXAMPLE.COM: the Kerberos ticket expired at 2", "kinit", "was stopped")
        .doesNotContain("Exception");
    assertThat(run.count("failed")).as("files tried after the expiry").isOne();
    assertThat(copy(source).exits(2).err()).contains(cache.toString(), "has expired");

    cluster.kinit("alice", cache, LONG, false);
    assertResumes(source);
  }

  @Test
  void anExpiredTokenStopsTheJobWhichResumesWithANewOne() throws Exception {
    Site source = source();
    useOnlyTokens();

    Run run = copyPastExpiry(source, life -> cluster.fetchToken("alice", tokens, life), () -> {});

    assertThat(run.exits(1).err()).contains(tokens + ": the delegation token expired at 2");
    cluster.fetchToken("alice", tokens, LONG);
    assertResumes(source);
  }

  @Test
  void aNewTokenForANameserviceIsTakenUp() throws Exception {
    useOnlyTokens();
    address = "hdfs://ns";

    Run run =
        copyPastExpiry(
            source(),
            life -> cluster.fetchToken("alice", tokens, life, "ha-hdfs:ns"),
            () -> cluster.fetchToken("alice", tokens, LONG, "ha-hdfs:ns"));

    assertCounts(run, 2, 0, 0);
  }

  @Test
  void aTokenThatTheNameNodeHasDroppedStopsTheJob() throws Exception {
    Site source = source();
    useOnlyTokens();
    cluster.fetchToken("alice", tokens, LONG);
    atSecondPart(
        () -> {
          cluster.cancelToken(tokens);
          sleepUntil(Instant.now());
        });

    assertThat(copy(source).exits(1).err())
        .contains("the delegation token has expired or was cancelled", "was stopped");
  }

  @Test
  void aSecuredAndASimpleClusterShareAJobInBothDirections() throws Exception {
    Site simple = hdfs().with("in/a", "in/d/b");
    String none = local().uri("");

    // With site files for each side, and then with one set for both.
    String[] there = withKeytab("alice", "--src-conf-dir", none, simple.uri("in"), uri());
    assertCounts(barge.launch(command("cp", there)), 2, 0, 0);
    cluster.kinit("alice", cache, LONG, false);
    assertThat(barge.launch(command("cp", uri(), simple.uri("back"))).exits(2).err())
        .contains("has no Kerberos", "hadoop.security.authentication=simple");
    String setting = "--dst-conf=hadoop.security.authentication=simple";
    assertCounts(barge.launch(command("mirror", setting, uri(), simple.uri("back"))), 2, 0, 0);

    assertThat(target().tree("")).isEqualTo(simple.tree("in/")).isEqualTo(simple.tree("back/"));
  }

  @Test
  void aKeytabWorksOnJava25WithNoWarning() throws Exception {
    barge.with("JAVA_HOME", UnpackedArchive.javaHome(25));

    Run run = barge.launch(command("cp", withKeytab("alice", local().with("f").uri(""), uri())));

    assertCounts(run, 1, 0, 0);
    assertThat(run.err()).doesNotContainIgnoringCase("warn");
  }

  @Test
  void eachSideMayBeAnotherPrincipalAndNeedsNoSiteFiles() throws Exception {
    cluster.makePrivateDirectory(directory + "-bob", "bob");
    barge.with("HADOOP_CONF_DIR", "");
    Site source = local().with("f");
    barge.launch(command("cp", withKeytab("alice", source.uri(""), uri()))).exits(0);

    String[] arguments =
        withKeytab(
            "alice",
            "--dst-conf=barge.kerberos.principal=bob",
            "--dst-conf=barge.kerberos.keytab=" + cluster.keytab("bob"),
            uri(),
            uri() + "-bob");
    assertCounts(barge.launch(command("cp", arguments)), 1, 0, 0);

    assertThat(refusal(withKeytab("bob", "-R"))).contains("Permission denied: user=bob");
  }

  @Test
  void aCredentialStoreInTheClusterIsReadWithTheLogin() throws Exception {
    LocalSite keys = local();
    Configuration making = new Configuration();
    making.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, "jceks://file" + keys.uri("k"));
    CredentialProvider provider = CredentialProviderFactory.getProviders(making).get(0);
    provider.createCredentialEntry("fs.s3a.access.key", FakeS3.KEY.id().toCharArray());
    provider.createCredentialEntry("fs.s3a.secret.key", FakeS3.KEY.secret().toCharArray());
    provider.flush();
    barge.launch(command("cp", withKeytab("alice", keys.uri("k"), uri() + "/k"))).exits(0);
    Site bucket = bucket().with("found");
    String path = uri().replace("hdfs://", "jceks://hdfs@") + "/k";

    Run run =
        barge.launch(
            "ls",
            "--principal=alice",
            "--keytab=" + cluster.keytab("alice"),
            "-Dfs.s3a.endpoint=" + fake().endpoint(),
            "-Dhadoop.security.credential.provider.path=" + path,
            bucket.uri(""));

    assertThat(run.exits(0).out()).contains("found");
  }

  /** Logs in by itself, runs a command, and prints how that ended and who it is afterwards. */
  static final class Host {
    private Host() {}

    public static void main(String[] arguments) throws IOException {
      Configuration own = new Configuration();
      SecuredCluster.SITE.forEach(own::set);
      UserGroupInformation.setConfiguration(own);
      UserGroupInformation.loginUserFromKeytab("alice", arguments[0]);
      Barge barge = new Barge(Path.of(arguments[1])).with("HADOOP_CONF_DIR", arguments[1]);
      int asHost = barge.run("ls", arguments[2]).exit();
      int asBob = barge.run("ls", "--principal=bob", arguments[3], arguments[2]).exit();
      System.out.println(asHost + " " + asBob + " " + UserGroupInformation.getLoginUser());
    }
  }

  @Test
  void aProgramThatHasLoggedInLendsItsLoginAndKeepsIt() throws Exception {
    Process host =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.security.krb5.conf=" + scratch.resolve("krb5.conf"),
                "-cp",
                System.getProperty("java.class.path"),
                Host.class.getName(),
                cluster.keytab("alice").toString(),
                scratch.toString(),
                uri(),
                "--keytab=" + cluster.keytab("bob"))
            .redirectErrorStream(true)
            .start();

    assertThat(new String(host.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .containsPattern("0 [12] alice@EXAMPLE.COM");
  }

  @Test
  void aWorkerWithNoTicketActsOnTokensUntilTheClientCancelsThem() throws Exception {
    String[] site = {
      "HADOOP_CONF_DIR=" + scratch,
      "KRB5CCNAME=" + cache,
      "barge.kerberos.principal=alice",
      "fs.viewfs.mounttable.t.link./m=" + uri()
    };
    String keytab = "barge.kerberos.keytab=";
    for (String file : List.of("hdfs://ns" + directory + "/f", "viewfs://t/m/g")) {
      try (DelegatedWorker client =
              new DelegatedWorker(
                  scratch.resolve("krb5.conf"), join(site, keytab + cluster.keytab("alice")));
          DelegatedWorker worker =
              new DelegatedWorker(scratch.resolve("absent"), join(site, keytab + "absent"))) {
        String first = client.ask("delegate", file);
        assertThat(Duration.parse(first.split("\t", -1)[2]))
            .isPositive()
            .isLessThan(Duration.ofHours(9));
        worker.ask("accept", first);
        assertThat(worker.ask("write", file, "text")).isEqualTo("done");

        client.ask("close", file);
        sleepUntil(Instant.now());
        assertThat(worker.ask("read", file)).contains("was cancelled");

        worker.ask("accept", client.ask("delegate", file));
        assertThat(worker.ask("read", file)).isEqualTo("text");
      }
    }
    assertThat(target().tree("")).containsOnlyKeys("f", "g");
  }

  @Test
  void aMissingLoginIsNamed() throws IOException {
    assertThat(refusal()).contains(cache.toString(), "no Kerberos ticket", "kinit");
    barge.with("KRB5CCNAME", "KEYRING:persistent:1000");
    assertThat(refusal()).contains("KRB5CCNAME", "FILE:");
    assertThat(refusal("-Dhadoop.security.authentication=simple"))
        .contains("wants a Kerberos login");
    barge.with("HADOOP_TOKEN_FILE_LOCATION", Files.writeString(tokens, "text").toString());
    assertThat(refusal()).contains(tokens.toString(), "not a file of delegation tokens");
  }

  @Test
  void aWrongKeytabIsNamed() throws Exception {
    assertThat(refusal("--keytab=" + cluster.keytab("alice"))).contains("needs --principal");
    assertThat(refusal("--principal=alice", "--keytab=absent")).contains("absent", "is missing");
    assertThat(refusal("--principal=alice", "--keytab=" + cluster.keytab("bob")))
        .contains("bob.keytab: holds no key for alice@EXAMPLE.COM");
    assertThat(refusal("--principal=eve", "--keytab=" + madeUpKeytab("eve")))
        .contains("the KDC does not know this principal");
    assertThat(refusal("--principal=alice", "--keytab=" + madeUpKeytab("alice")))
        .contains("the KDC refused the key", "out of date");
  }

  @Test
  void troubleWithTheKdcOrItsAddressIsNamed() throws Exception {
    try (LoopbackServer skewed = SecuredCluster.skewedKdc()) {
      useKdc(skewed.port(), LONG);
      assertThat(refusal(withKeytab("alice"))).contains("clock skew", "NTP");
    }
    Path file = useKdc(1, LONG);
    assertThat(refusal(withKeytab("alice"))).contains("KDC cannot be reached", file.toString());
    Files.writeString(file, "\uFEFF" + Files.readString(file));
    assertThat(refusal(withKeytab("alice"))).contains(file + ": starts with a byte-order mark");
    Files.writeString(file, "[libdefaults]\ndns_lookup_realm = false\ndns_lookup_kdc = false\n");
    assertThat(refusal(withKeytab("alice"))).contains(file + ": gives no Kerberos realm");
    Files.delete(file);
    assertThat(refusal(withKeytab("alice"))).contains(file + ": is missing", "KRB5_CONFIG");
  }

  private Path useKdc(int port, Duration ticketLife) throws IOException {
    Path file = scratch.resolve("krb5.conf");
    barge.with("KRB5_CONFIG", file.toString());
    return Files.writeString(file, SecuredCluster.krb5Conf(port, ticketLife).replace("\n", "\r\n"));
  }

  /** As in a container, which has neither a ticket nor a krb5.conf. */
  private void useOnlyTokens() throws IOException {
    Files.delete(scratch.resolve("krb5.conf"));
    barge.with("HADOOP_TOKEN_FILE_LOCATION", tokens.toString());
  }

  private String uri() {
    return address + directory;
  }

  private Site source() throws IOException {
    Site source = bucket().with("a");
    source.put("large", LARGE);
    return source;
  }

  private Site target() throws IOException {
    Path copy = scratch.resolve("target-" + UUID.randomUUID());
    cluster.download(directory, copy);
    return new LocalSite(copy);
  }

  private static String[] withKeytab(String user, String... more) {
    return join(more, "--principal=" + user, "--keytab=" + cluster.keytab(user));
  }

  private static String[] join(String[] first, String... second) {
    List<String> words = new ArrayList<>(List.of(first));
    words.addAll(List.of(second));
    return words.toArray(String[]::new);
  }

  private Run copy(Site source, String... options) {
    return barge.launch(
        command("cp", join(options, "-Dbarge.concurrency.max=1", source.uri(""), uri())));
  }

  private String refusal(String... options) {
    Run run = barge.launch(command("ls", join(options, uri() + "/d")));
    assertThat(run.exits(2).err()).doesNotContain("Exception");
    return run.err();
  }

  /** Holds the job, once, when the large file's first part is written. */
  private AtomicBoolean atSecondPart(Step step) {
    AtomicBoolean reached = new AtomicBoolean();
    fake()
        .faults()
        .on(Operation.GET_OBJECT)
        .key("large")
        .inject(
            Fault.before(
                request -> {
                  if (request.header("range").startsWith("bytes=" + 16 * MIB + "-")
                      && !reached.getAndSet(true)) {
                    step.take();
                  }
                }));
    return reached;
  }

  /** On a slow machine, a credential that ends before the job is under way is given longer. */
  private Run copyPastExpiry(Site source, Issuer issuer, Step meanwhile) throws Exception {
    Instant[] end = new Instant[1];
    AtomicBoolean reached =
        atSecondPart(
            () -> {
              meanwhile.take();
              sleepUntil(end[0]);
            });
    for (Duration life = SHORT; life.toSeconds() < 60; life = life.multipliedBy(3)) {
      end[0] = issuer.issue(life);
      Run run = copy(source, "--overwrite");
      if (reached.get()) {
        return run;
      }
      assertThat(run.err()).contains("expired");
    }
    throw new AssertionError("The job never got to its second part");
  }

  /** And then for long enough that an idle connection is closed. */
  private static void sleepUntil(Instant end) throws InterruptedException {
    Thread.sleep(Math.max(0, Duration.between(Instant.now(), end).toMillis()) + 1000);
  }

  private void assertResumes(Site source) throws IOException {
    assertThat(copy(source).exits(0).count("bytesResumed")).isEqualTo(16 * MIB);
    assertThat(target().tree("")).isEqualTo(source.tree(""));
  }

  /** A well-formed keytab, with keys that the KDC never gave out. */
  private Path madeUpKeytab(String user) throws Exception {
    Keytab keytab = new Keytab();
    for (EncryptionType type :
        List.of(EncryptionType.AES128_CTS_HMAC_SHA1_96, EncryptionType.AES256_CTS_HMAC_SHA1_96)) {
      keytab.addEntry(
          new KeytabEntry(
              new PrincipalName(user + "@" + SecuredCluster.REALM),
              KerberosTime.now(),
              1,
              EncryptionHandler.random2Key(type)));
    }
    Path file = scratch.resolve(user + ".keytab");
    keytab.store(file.toFile());
    return file;
  }
}
