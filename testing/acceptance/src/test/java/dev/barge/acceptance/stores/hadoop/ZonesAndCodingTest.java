package dev.barge.acceptance.stores.hadoop;

import static dev.barge.acceptance.support.Noise.MIB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.LimitedLauncher;
import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.store.Attributes;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Upload;
import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.LoopbackCertificate;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.MeteredStore;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedStripedBlock;
import org.apache.hadoop.security.authorize.AuthorizationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** One cluster of five DataNodes, with encryption zones, erasure coding and a trash. */
@Tag("slow")
class ZonesAndCodingTest extends SiteFixture {
  private static final String CODING = "RS-3-2-1024k";
  private static final String QUICK = "-Ddfs.client.retry.window.base=1";
  private static final String OWN_KEY_SERVER = "-Ddfs.client.ignore.namenode.default.kms.uri=true";

  /** Three block groups, the last with a short stripe. */
  private static final byte[] LARGE = Site.noise(26 * MIB + 12345);

  private static HdfsCluster cluster;
  private static MiniDFSCluster nodes;
  private static DistributedFileSystem files;

  private final List<MiniDFSCluster.DataNodeProperties> stopped = new ArrayList<>();

  @BeforeAll
  static void startCluster(@TempDir Path dir) throws Exception {
    cluster =
        HdfsCluster.start(
            dir,
            Map.of(
                "hadoop.security.key.provider.path", "jceks://file" + dir.resolve("zones.jks"),
                "dfs.blocksize", "4m",
                "dfs.heartbeat.interval", "1",
                "dfs.namenode.redundancy.considerLoad", "false",
                // What a test breaks stays broken.
                "dfs.namenode.redundancy.interval.seconds", "3600",
                "fs.trash.interval", "60"));
    nodes = cluster.cluster();
    nodes.startDataNodes(nodes.getConfiguration(0), 4, true, null, null);
    nodes.waitActive();
    files = cluster.fileSystem();
    files.enableErasureCodingPolicy(CODING);
    KeyProvider keys = nodes.getNamesystem().getProvider();
    keys.createKey("one", new KeyProvider.Options(new Configuration()));
    keys.createKey("two", new KeyProvider.Options(new Configuration()));
    keys.flush();
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @AfterEach
  void restartDataNodes() throws IOException {
    for (MiniDFSCluster.DataNodeProperties node : stopped) {
      nodes.restartDataNode(node, true);
    }
    if (!stopped.isEmpty()) {
      nodes.waitActive();
      nodes.triggerBlockReports();
    }
  }

  @Test
  void appendsInAZoneArePublishedOnlyOverWhatWasListed() throws IOException {
    HdfsSite zone = zone("one");
    String path = zone.absolute("f").substring(1);
    try (MeteredStore metered = new MeteredStore(zone.uri(""), Map.of())) {
      Upload upload =
          metered.store.begin(
              new NewFile(
                  path, 9, Attributes.of(null), "0".repeat(16), false, Precondition.ABSENT));
      Part part = upload.write(0, Payload.of(Site.noise(9)));
      zone.put("f", "theirs");

      assertThat(upload.inSequence()).isTrue();
      assertThatThrownBy(() -> upload.publish(List.of(part), part.crc32c()))
          .hasMessageContaining("is not replaced");

      metered.store.delete(path);
      for (int i = 0; i < 2; i++) {
        assertThat(upload.publish(List.of(part), part.crc32c()).version())
            .isEqualTo(metered.store.stat(path).version());
      }
    }
  }

  @Test
  void codedFilesAreExactWithADataNodeDownAndFailWithThree() throws IOException {
    HdfsSite coded = coded(plain());
    Site original = local();
    for (Site site : List.of(original, coded)) {
      site.put("large", LARGE);
      site.put("medium", Site.noise(4 * MIB + 1));
      site.with("small");
    }
    DatanodeInfo[] holders = firstBlock(coded, "large").getLocations();
    byte[] cells = ((LocatedStripedBlock) firstBlock(coded, "large")).getBlockIndices();
    assertThat(cells).containsExactly(0, 1, 2, 3, 4);

    // The NameNode has not noticed yet, and this one holds data, not parity.
    stop(holders[1]);
    Site disk = local();
    Site bucket = bucket();
    HdfsSite again = coded(plain());
    assertCounts(cp(coded.uri(""), disk.uri("")), 3, 0, 0);
    assertCounts(cp(coded.uri(""), bucket.uri("")), 3, 0, 0);
    assertCounts(cp(original.uri(""), again.uri("")), 3, 0, 0);

    assertThat(original.tree(""))
        .isEqualTo(disk.tree(""))
        .isEqualTo(bucket.tree(""))
        .isEqualTo(again.tree(""));
    assertThat(verify(coded.uri(""), bucket.uri("")).exits(0).count("matched")).isEqualTo(3);

    stop(holders[0]);
    stop(holders[4]);
    Site nothing = local();
    assertThat(cp(QUICK, coded.uri("large"), nothing.uri("")).exits(1).err())
        .contains(coded.uri("large") + ": no DataNode has a sound copy");
    assertThat(nothing.names()).isEmpty();

    for (int i : List.of(0, 1, 4)) {
      nodes.setDataNodeDead(holders[i]);
    }
    Run lost = verify(QUICK, original.uri("large"), coded.uri("large")).exits(1);
    assertThat(lost.count("different")).as(lost.err()).isOne();
  }

  @Test
  void codedFilesKeepTheirChecksumType() throws IOException {
    Site original = local().with("small");
    original.put("large", LARGE);
    HdfsSite source = coded(plain());
    HdfsSite target = coded(plain());
    cp("-Ddfs.checksum.type=CRC32", original.uri(""), source.uri("")).exits(0);

    assertCounts(cp("--preserve=checksum", source.uri(""), target.uri("")), 2, 0, 0);

    for (String name : original.names()) {
      assertThat(files.getFileChecksum(path(target, name)))
          .isEqualTo(files.getFileChecksum(path(source, name)));
    }
  }

  @Test
  void aFileWithALostBlockFailsAloneAndLeavesTheOldCopy() throws IOException {
    HdfsSite source = plain();
    source.with("a", "z");
    Site original = local();
    original.put("large", LARGE);
    cp("-Ddfs.replication=2", original.uri(""), source.uri("")).exits(0);
    LocatedBlock block =
        files.getClient().getLocatedBlocks(source.absolute("large"), 20L * MIB, 1).get(0);
    assertThat(nodes.corruptBlockOnDataNodesByDeletingBlockFile(block.getBlock())).isEqualTo(2);
    Site target = local().with("large");

    Run run = mv(QUICK, "--skip-trash", "--replace-conflicts", source.uri(""), target.uri(""));

    assertCounts(run, 2, 0, 1);
    assertThat(run.err()).contains(source.uri("large") + ": no DataNode has a sound copy");
    assertThat(target.tree("")).isEqualTo(Map.of("a", "a", "large", "large", "z", "z"));
    assertThat(source.names()).containsExactly("large");
  }

  @Test
  void workersTakeTurnsAtAFileInAZone() throws IOException {
    Site source = local();
    source.put("one-append", LARGE);
    source.put("two-appends", Site.noise(33 << 20));
    HdfsSite target = zone("one");
    List<String> words = new ArrayList<>(LoopbackEngine.options("threads", 2));
    words.addAll(List.of(source.uri(""), target.uri("")));

    assertCounts(cp(words.toArray(String[]::new)), 2, 0, 0);

    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void plaintextGoesIntoBetweenAndOutOfZones() throws IOException {
    Site source = local().with("a", "d/b");
    source.put("empty", "");
    source.put("large", LARGE);
    HdfsSite first = zone("one");
    HdfsSite second = coded(zone("two"));
    HdfsSite outside = plain();

    Site from = source;
    for (Site to : List.of(first, second, outside)) {
      assertCounts(cp(from.uri(""), to.uri("")), 4, 0, 0);
      assertThat(to.tree("")).isEqualTo(source.tree(""));
      assertThat(verify(from.uri(""), to.uri("")).exits(0).count("matched")).isEqualTo(4);
      from = to;
    }

    assertThat(files.getFileStatus(path(first, "large")).isEncrypted()).isTrue();
    assertThat(files.getFileStatus(path(second, "large")).isEncrypted()).isTrue();
    second.put("a", "A");
    assertThat(verify(first.uri(""), second.uri("")).exits(1).count("different")).isOne();
  }

  @Test
  void withoutTheKeyNothingIsReadOrReplaced() throws IOException {
    assertNoAccess("No KeyProvider", "-Dhadoop.security.key.provider.path=");
    String emptyStore = "jceks://file" + scratch.resolve("empty.jks");
    assertNoAccess("one@0", "-Ddfs.encryption.key.provider.uri=" + emptyStore);
  }

  @Test
  void aKeyServerIsTrustedByTheSiteFilesAndItsRefusalIsShown() throws Exception {
    LoopbackCertificate certificate = LoopbackCertificate.create(scratch);
    Path written =
        Path.of(
            HadoopConfDir.write(
                scratch,
                Map.of(
                    "ssl.client.truststore.location",
                    certificate.trustStore().toString(),
                    "ssl.client.truststore.password",
                    LoopbackCertificate.STORE_PASSWORD)));
    Files.move(written.resolve("core-site.xml"), written.resolve("ssl-client.xml"));
    HttpsServer kms = HttpsServer.create(new InetSocketAddress(LoopbackServer.address(), 0), 0);
    kms.setHttpsConfigurator(new HttpsConfigurator(serverTls(scratch.resolve("keys.p12"))));
    byte[] refusal =
        """
        {"RemoteException": {"exception": "AuthorizationException", "javaClassName": "%s",
         "message": "User:someone not allowed to do 'DECRYPT_EEK' on 'one'"}}"""
            .formatted(AuthorizationException.class.getName())
            .getBytes(UTF_8);
    kms.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            boolean greeting = exchange.getRequestMethod().equals("OPTIONS");
            exchange.sendResponseHeaders(greeting ? 200 : 403, refusal.length);
            exchange.getResponseBody().write(refusal);
          }
        });
    kms.start();
    try {
      String uri = "kms://https@localhost:" + kms.getAddress().getPort() + "/kms";
      assertNoAccess(
          "not allowed",
          "-Dbarge.hadoop.conf.dir=" + written,
          "-Dhadoop.security.key.provider.path=" + uri);
      // By another name, since a process keeps its connection to each.
      assertNoAccess(
          "ssl-client.xml trusts",
          "-Dhadoop.security.key.provider.path=" + uri.replace("localhost", "127.0.0.1"));
    } finally {
      kms.stop(0);
    }
  }

  private static SSLContext serverTls(Path keyStore) throws Exception {
    char[] password = LoopbackCertificate.STORE_PASSWORD.toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(keyStore.toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    return tls;
  }

  private void assertNoAccess(String cause, String... options) throws IOException {
    Site zone = zone("one").with("f");
    Site other = local();

    Run out = mv(arguments(options, zone, other));
    assertThat(other.names()).isEmpty();
    other.put("f", "F");
    Run in = cp(arguments(options, other, zone));

    for (Run run : List.of(out, in)) {
      assertCounts(run, 0, 0, 1);
      assertThat(run.err()).contains(zone.uri("f"), "zone's key \"one\" cannot be used", cause);
    }
    assertThat(zone.tree("")).isEqualTo(Map.of("f", "f"));
  }

  private static String[] arguments(String[] options, Site from, Site to) {
    return Stream.concat(Stream.of(options), Stream.of(OWN_KEY_SERVER, from.uri(""), to.uri("")))
        .toArray(String[]::new);
  }

  @Test
  void ciphertextIsNeverReachedFromAnOrdinaryPath() throws IOException {
    HdfsSite zone = zone("one");
    zone.with("f");
    String root = cluster.uri() + "/";
    String raw = ".reserved/raw" + zone.absolute("");
    Site disk = local();

    for (String source : List.of(raw, "x/../" + raw + "f", ".reserved/*", ".reserved")) {
      assertThat(cp(root + source, disk.uri("")).exits(2).err()).contains("ciphertext");
    }
    Path list = Files.writeString(scratch.resolve("list"), raw + "f\n");
    Run listed = cp("--files-from", list.toString(), root, disk.uri(""));
    assertThat(listed.exit()).isNotZero();
    assertThat(listed.err()).contains("ciphertext");
    assertThat(disk.leaves("")).noneMatch(name -> name.endsWith("/f"));

    Site plain = local().with(raw + "g");
    assertThat(cp(plain.uri(raw), root + raw).exits(2).err()).contains("ciphertext");
    assertThat(cp(plain.uri(""), root).exits(1).err()).contains("ciphertext");
    assertThat(zone.names()).containsExactly("f");
  }

  @Test
  void theServersTrashTakesWhatIsDeletedAndAZoneKeepsItsOwn() throws IOException {
    String user = System.getProperty("user.name");
    Site source = local().with("kept");
    HdfsSite outside = plain();
    HdfsSite zone = zone("one");
    outside.with("d/stale");
    zone.with("d/stale");

    assertDeleted(mirror(source.uri(""), outside.uri("")).exits(0), 1);
    assertDeleted(mirror(source.uri(""), zone.uri("")).exits(0), 1);
    assertDeleted(mirror(source.uri(""), zone.uri("")).exits(0), 0);

    Site home = new HdfsSite(files, cluster.uri().toString(), "user/" + user);
    assertThat(outside.names()).containsExactly("kept");
    assertThat(home.tree(""))
        .containsEntry(".Trash/Current" + outside.absolute("d/stale"), "d/stale");
    String inZone = ".Trash/" + user + "/Current" + zone.absolute("d/stale");
    assertThat(zone.tree("")).isEqualTo(Map.of("kept", "kept", inZone, "d/stale"));
  }

  private static HdfsSite plain() throws IOException {
    return new HdfsSite(files, cluster.uri().toString(), "s" + UUID.randomUUID());
  }

  private static HdfsSite zone(String key) throws IOException {
    HdfsSite site = plain();
    files.createEncryptionZone(path(site, ""), key);
    return site;
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void codedFilesAreWholeUnderLowLimits() throws IOException {
    Site source = local().with("", serialNames("f", 30));
    source.put("large", LARGE);
    source.put("larger", Site.noise(27 * MIB));
    HdfsSite target = coded(adopt(new HdfsSite(files, cluster.uri().toString(), "limited")));
    Site back = local();
    LimitedLauncher barge = new LimitedLauncher(barge(), scratch).to(200, 60);

    assertCounts(barge.run(command("cp", source.uri(""), target.uri(""))), 32, 0, 0);
    assertCounts(barge.run(command("cp", target.uri(""), back.uri(""))), 32, 0, 0);

    assertThat(back.tree("")).isEqualTo(source.tree(""));
    // A streamer that finds no socket is dropped in silence, with its share of the parity.
    assertThat(files.getClient().getLocatedBlocks(target.absolute("large"), 0).getLocatedBlocks())
        .allSatisfy(group -> assertThat(group.getLocations()).hasSize(5));
  }

  private static HdfsSite coded(HdfsSite site) throws IOException {
    files.setErasureCodingPolicy(path(site, ""), CODING);
    return site;
  }

  private static org.apache.hadoop.fs.Path path(HdfsSite site, String name) {
    return new org.apache.hadoop.fs.Path(site.absolute(name));
  }

  private static LocatedBlock firstBlock(HdfsSite site, String name) throws IOException {
    return files.getClient().getLocatedBlocks(site.absolute(name), 0).get(0);
  }

  private void stop(DatanodeInfo node) {
    stopped.add(nodes.stopDataNode(node.getXferAddr()));
  }
}
