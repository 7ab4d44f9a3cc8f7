package dev.barge.acceptance.kerberos;

import static dev.barge.testkit.site.EncryptionZones.ALICES;
import static dev.barge.testkit.site.EncryptionZones.COMMON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.KeyServer;
import dev.barge.testkit.MitRealm;
import dev.barge.testkit.SecuredCluster;
import dev.barge.testkit.site.EncryptionZones;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.SharedMitCluster;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Logins at MIT's KDC, to HDFS and its key server. Each command is launched. */
@Tag(SharedMitCluster.TAG)
@Tag("slow")
class MitKerberosTest extends SiteFixture {
  /** What cluster managers once wrote by default. */
  private static final String ONLY_RC4 =
      """
      allow_weak_crypto = false
      default_tkt_enctypes = rc4-hmac
      default_tgs_enctypes = rc4-hmac
      permitted_enctypes = rc4-hmac
      """;

  private static MitRealm realm;
  private static EncryptionZones zones;
  private static Path alice;
  private static Path bob;
  private static Path legacy;

  private Barge barge;
  private Path cache;
  private Path temporary;

  @BeforeAll
  static void addUsers() throws IOException {
    realm = SharedMitCluster.shared().cluster().realm();
    zones = SharedMitCluster.shared().zones();
    alice = realm.addPrincipals("alice", MitRealm.AES, "alice");
    bob = realm.addPrincipals("bob", MitRealm.AES, "bob");
    legacy = realm.addPrincipals("legacy", MitRealm.RC4, "legacy");
  }

  @BeforeEach
  void configure() throws IOException {
    cache = scratch.resolve("krb5cc");
    temporary = Files.createDirectory(scratch.resolve("tmp"));
    barge =
        barge()
            .with("HADOOP_CONF_DIR", HadoopConfDir.write(scratch, SecuredCluster.SITE))
            .with("KRB5CCNAME", "FILE:" + cache)
            .with("BARGE_OPTS", "-Djava.io.tmpdir=" + temporary);
    use(realm.currentKdc(), "");
  }

  @Test
  void aKeytabAndATicketFromKinitBothOpenAZone() throws IOException {
    Site zone = zones.zone(ALICES);
    Site back = local();

    assertCounts(cp("alice", alice, local().with("f").uri(""), zone.uri("")), 1, 0, 0);
    realm.kinit(krb5Conf(), "alice", alice, cache, "-r", "1h");
    assertCounts(barge.launch(command("cp", zone.uri(""), back.uri(""))), 1, 0, 0);

    assertThat(back.tree("")).isEqualTo(Map.of("f", "f"));
  }

  @Test
  void oneSideDoesNotGetTheOthersRightToAKey() throws IOException {
    Site source = zones.zone(ALICES).with("f");
    Site target = zones.zone(ALICES);

    Run run =
        cp(
            "alice",
            alice,
            "--dst-conf=barge.kerberos.principal=bob",
            "--dst-conf=barge.kerberos.keytab=" + bob,
            source.uri(""),
            target.uri(""));

    assertCounts(run, 0, 0, 1);
    assertThat(run.err()).contains(target.uri("f"), "bob", "DECRYPT_EEK");
    assertThat(target.names()).isEmpty();
  }

  @Test
  void workersWithOnlyTokensCopyBetweenZones() throws IOException {
    Site source = zones.zone(ALICES).with("f");
    source.put("large", Site.noise(33 << 20));
    Site target = zones.zone(COMMON);

    assertCounts(cpByAWorker(source.uri(""), target.uri("")), 2, 0, 0);

    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void workersCopyRawFilesForAUserWithNoRightToTheKey() throws IOException {
    HdfsSite source = zones.zone(ALICES);
    source.with("f");
    HdfsSite target = zones.plain();
    Path admin = realm.addPrincipals("admin", MitRealm.AES, "admin");
    UserGroupInformation.createUserForTesting("admin", new String[] {"supergroup"});
    String raw = zones.cluster().uri() + "/.reserved/raw";
    List<String> words = new ArrayList<>(LoopbackEngine.options("processes", 1));
    words.addAll(List.of(raw + source.absolute(""), raw + target.absolute("")));

    assertCounts(
        barge.launchWithTestEngines(command("cp", withKeytab("admin", admin, words))), 1, 0, 0);

    assertThat(target.tree("")).isEqualTo(source.tree(""));
    assertCounts(cp("admin", admin, target.uri(""), local().uri("")), 0, 0, 1);
  }

  @Test
  void workersNeedNoKeyServerOutsideZones() throws IOException {
    HdfsSite source = zones.plain();
    zones.makeZone(source, "zone", COMMON);
    source.with("open", "zone/f");

    Run run =
        cpByAWorker(
            "-Dbarge.attempts=2",
            "-Ddfs.client.ignore.namenode.default.kms.uri=true",
            "-Dhadoop.security.key.provider.path=" + KeyServer.uriAt(1),
            source.uri(""),
            zones.plain().uri(""));

    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).contains(source.uri("zone/f"), "key server");
  }

  @Test
  void aKeytabWithOnlyRc4WorksAndLeavesNothingBehind() throws IOException {
    for (String settings : List.of("", ONLY_RC4)) {
      use(realm.oldKdc(), settings);

      assertCounts(copyIntoAZone("legacy", legacy), 1, 0, 0);
    }
    assertNoKerberosFileIsLeft();
  }

  @Test
  void aKrb5ConfThatListsOnlyRc4WorksWithAKeytabThatHasAesToo() throws IOException {
    use(realm.oldKdc(), ONLY_RC4);
    Path keytab = realm.addPrincipals("both", MitRealm.AES_AND_RC4, "both");

    assertCounts(copyIntoAZone("both", keytab), 1, 0, 0);
  }

  @Test
  void aKeytabWithOnlyRc4WorksThroughKinitWhereSessionsMustBeStronger() throws IOException {
    barge.with("PATH", realm.programs() + ":" + System.getenv("PATH"));

    assertCounts(copyIntoAZone("legacy", legacy), 1, 0, 0);

    assertThat(cache).doesNotExist();
    assertNoKerberosFileIsLeft();
    assertThat(refusal("legacy", legacy, "-Dhadoop.kerberos.kinit.command=" + scratch + "/absent"))
        .contains("only RC4 or 3DES keys", "kinit", "AES");
  }

  @Test
  void aTicketWithAnRc4SessionKeyWorks() throws IOException {
    use(realm.oldKdc(), ONLY_RC4 + "allow_rc4 = true");
    realm.kinit(krb5Conf(), "legacy", legacy, cache);

    Run run = barge.launch(command("cp", local().with("f").uri(""), zones.zone(COMMON).uri("")));

    assertCounts(run, 1, 0, 0);
  }

  @Test
  void aUserWithAnAesKeyIsNeverGivenRc4() throws IOException {
    use(realm.oldKdc(), "");
    realm.allowSessions(SecuredCluster.SERVICE, MitRealm.RC4);
    try {
      assertThat(refusal("alice", alice))
          .contains(krb5Conf().toString(), "encryption type", "allow_weak_crypto = true");
    } finally {
      realm.allowSessions(SecuredCluster.SERVICE, MitRealm.AES_AND_RC4);
    }
  }

  @Test
  void aKrb5ConfThatForbidsRc4IsObeyed() throws IOException {
    use(realm.oldKdc(), "permitted_enctypes = " + MitRealm.AES);
    barge.with("PATH", realm.programs() + ":" + System.getenv("PATH"));

    assertThat(refusal("legacy", legacy))
        .contains("only RC4 or 3DES keys", "permitted_enctypes", krb5Conf().toString());
  }

  private void assertNoKerberosFileIsLeft() throws IOException {
    try (Stream<Path> files = Files.list(temporary)) {
      assertThat(files).noneMatch(file -> file.toString().contains("krb5"));
    }
  }

  private Path krb5Conf() {
    return scratch.resolve("krb5.conf");
  }

  private void use(MitRealm.Kdc kdc, String defaults) throws IOException {
    Files.writeString(
        krb5Conf(), Files.readString(kdc.krb5Conf()) + "[libdefaults]\n" + defaults + "\n");
    barge.with("KRB5_CONFIG", krb5Conf().toString());
  }

  private Run copyIntoAZone(String user, Path keytab) throws IOException {
    return cp(user, keytab, local().with("f").uri(""), zones.zone(COMMON).uri(""));
  }

  private Run cp(String user, Path keytab, String... arguments) {
    return barge.launch(command("cp", withKeytab(user, keytab, List.of(arguments))));
  }

  private Run cpByAWorker(String... arguments) {
    List<String> words = new ArrayList<>(LoopbackEngine.options("processes", 1));
    words.addAll(List.of(arguments));
    return barge.launchWithTestEngines(command("cp", withKeytab("alice", alice, words)));
  }

  private String refusal(String user, Path keytab, String... options) {
    List<String> words = new ArrayList<>(List.of(options));
    words.add(zones.cluster().uri() + "/");
    return barge.launch(command("ls", withKeytab(user, keytab, words))).exits(2).err();
  }

  private static String[] withKeytab(String user, Path keytab, List<String> more) {
    return Stream.concat(Stream.of("--principal=" + user, "--keytab=" + keytab), more.stream())
        .toArray(String[]::new);
  }
}
