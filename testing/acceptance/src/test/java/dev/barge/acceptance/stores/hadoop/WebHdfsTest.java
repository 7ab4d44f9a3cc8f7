package dev.barge.acceptance.stores.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.store.ByteRange;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.testkit.FaultProxy;
import dev.barge.testkit.HdfsRouter.Release;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.Federation;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.site.WebGateway;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.MeteredStore;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** WebHDFS on the real HDFS, beyond the contracts. */
@Tag("slow")
class WebHdfsTest extends SiteFixture {
  private static final byte[] LARGE = Site.noise((33 << 20) + 5);

  private HdfsSite hdfs;
  private LocalSite disk;
  private WebGateway gateway;

  @BeforeEach
  void start() throws IOException {
    hdfs = hdfs();
    disk = local();
    gateway = new WebGateway();
  }

  @AfterEach
  void stop() {
    gateway.close();
  }

  private String web(String name) {
    return "webhdfs://" + gateway.authority() + hdfs.absolute(name);
  }

  private List<String> asked(String op) {
    return gateway.queries.stream().filter(query -> query.startsWith("op=" + op + "&")).toList();
  }

  @Test
  void largeFilesGoUpInPartsUnreadAndComeDownInBoundedRanges() throws IOException {
    disk.put("a;b+c %41/large", LARGE);
    Site back = local();

    assertThat(cp(disk.uri(""), web("")).exits(0).err()).contains("server-md5");
    assertThat(asked("OPEN")).isEmpty();
    cp(web(""), back.uri("")).exits(0);

    assertThat(asked("CONCAT")).isNotEmpty();
    assertThat(hdfs.tree("")).isEqualTo(disk.tree(""));
    assertThat(back.tree("")).isEqualTo(disk.tree(""));
    assertThat(asked("OPEN")).hasSizeGreaterThan(2);
    assertThat(
            asked("OPEN").stream()
                .mapToLong(query -> Long.parseLong(query.replaceFirst(".*&length=(\\d+).*", "$1")))
                .sum())
        .as("two reads, since there is no TLS")
        .isEqualTo(2L * (LARGE.length + 1));
  }

  @ParameterizedTest
  @CsvSource({"'', 17000000", "GETFILECHECKSUM, 100000"})
  void aFlippedBitIsCaughtWhereNoChecksumCoversTheRead(String unknown, int size)
      throws IOException {
    int port = Servers.hdfs().cluster().getDataNodes().get(0).getInfoPort();
    gateway.unknown = List.of(unknown);
    hdfs.put("f", Site.noise(size));
    try (FaultProxy proxy = FaultProxy.start(port)) {
      gateway.location = url -> url.replace(":" + port + "/", ":" + proxy.port() + "/");
      proxy.flipDownloadBit(50_000, 1);

      cp(web(""), disk.uri("")).exits(0);

      assertThat(proxy.faultsInjected()).isOne();
    }
    assertThat(disk.tree("")).isEqualTo(hdfs.tree(""));
  }

  @Test
  void smallFilesShareTheNameNodesRedirects() throws IOException {
    disk.with("", serialNames("f", 20));
    Site back = local();

    Run up = cp(disk.uri(""), web("")).exits(0);
    Run down = cp(web(""), back.uri("")).exits(0);

    assertThat(asked("CREATE")).hasSize(1);
    assertThat(asked("OPEN")).hasSize(1);
    assertThat(up.count("targetRequests") / 20).isEqualTo(5);
    assertThat(down.count("sourceRequests") / 20).isEqualTo(4);
    assertThat(back.tree("")).isEqualTo(disk.tree(""));
  }

  @Test
  void aPathWithACommaIsAppendedToAndReplacedInOneStep() throws IOException {
    disk.put("a,b/large", LARGE);
    hdfs.put("a,b/large", "old");

    cp(disk.uri(""), web("")).exits(0);

    assertThat(asked("CONCAT")).isEmpty();
    assertThat(asked("RENAME")).last().asString().contains("renameoptions=OVERWRITE");
    assertThat(hdfs.tree("")).isEqualTo(disk.tree(""));
  }

  @Test
  void aFlippedBitIsCaughtEachWay() throws IOException {
    int port = Servers.hdfs().cluster().getDataNodes().get(0).getInfoPort();
    disk.put("f", Site.noise(100_000));
    Site back = local();
    try (FaultProxy proxy = FaultProxy.start(port)) {
      gateway.location = url -> url.replace(":" + port + "/", ":" + proxy.port() + "/");

      proxy.flipUploadBit(50_000, 1);
      cp(disk.uri(""), web("")).exits(0);
      proxy.flipDownloadBit(50_000, 1);
      cp(web(""), back.uri("")).exits(0);

      assertThat(proxy.faultsInjected()).isEqualTo(2);
    }
    assertThat(hdfs.tree("")).isEqualTo(disk.tree(""));
    assertThat(back.tree("")).isEqualTo(disk.tree(""));
  }

  @Test
  void anOlderServerOrAGatewayIsMirroredWithItsTrash() throws IOException {
    gateway.unknown =
        List.of("LISTSTATUS_BATCH", "GETSERVERDEFAULTS", "GETTRASHROOT", "GET_BLOCK_LOCATIONS");
    gateway.query = query -> query.replaceFirst("&renameoptions=\\w+", "");
    hdfs.with("t/f", "t/stale");
    disk.with("f", "d/g");

    assertDeleted(mirror("-Dfs.trash.interval=60", disk.uri(""), web("t")).exits(0), 1);

    assertThat(hdfs.tree("t/")).isEqualTo(disk.tree(""));
    String trashed =
        "/user/" + System.getProperty("user.name") + "/.Trash/Current" + hdfs.absolute("t/stale");
    assertThat(Servers.hdfs().fileSystem().exists(new org.apache.hadoop.fs.Path(trashed))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"'', 0", "GET_BLOCK_LOCATIONS, 0", "GET_BLOCK_LOCATIONS GETFILECHECKSUM, 2"})
  void anOpenFileIsNotCopiedShort(String unknown, int flushes) throws IOException {
    gateway.unknown = List.of(unknown.split(" ", -1));
    hdfs.with("f");
    try (FSDataOutputStream open =
        Servers.hdfs().fileSystem().append(new org.apache.hadoop.fs.Path(hdfs.absolute("f")))) {
      // Only the first flush tells the NameNode the length.
      for (int i = 0; i < flushes; i++) {
        open.write(1);
        open.hflush();
      }

      assertThat(mv(web(""), disk.uri("")).exits(1).count("changed")).isOne();
    }
    assertThat(disk.names()).isEmpty();
    assertThat(hdfs.names()).containsExactly("f");
  }

  @ParameterizedTest
  @CsvSource({"0, false", "0, true", "5, true"})
  void aLogThatOutgrewItsListedLengthStaysWhereNoServerSaysItIsOpen(int listed, boolean chunked)
      throws IOException {
    gateway.unknown = List.of("GET_BLOCK_LOCATIONS", "GETFILECHECKSUM");
    gateway.relays = chunked;
    hdfs.with("closed").put("empty", "");
    org.apache.hadoop.fs.Path log = new org.apache.hadoop.fs.Path(hdfs.absolute("log"));
    try (FSDataOutputStream open = Servers.hdfs().fileSystem().create(log)) {
      // Only the first flush tells the NameNode the length.
      if (listed > 0) {
        open.write(new byte[listed]);
        open.hflush();
      }
      // This much sends packets with no flush.
      open.write(new byte[1 << 20]);
      awaitVisibleBeyond(log, listed);
      assertThat(Servers.hdfs().fileSystem().getFileStatus(log).getLen()).isEqualTo(listed);

      assertThat(mv(web(""), disk.uri("")).exits(1).count("changed")).isOne();

      try (MeteredStore metered = new MeteredStore(web(""), Map.of())) {
        Entry file = metered.store.children(hdfs.absolute("").substring(1)).nextPage().get(0);
        assertThat(metered.store.stat(file.path()).isOpen()).isTrue();
        assertThatThrownBy(() -> readWhole(metered.store, file)).hasMessageContaining("changed");
      }
    }
    assertThat(disk.names()).containsExactlyInAnyOrder("closed", "empty");
    assertThat(hdfs.names()).containsExactly("log");
  }

  @ParameterizedTest
  @CsvSource({"false", "true"})
  void aQuietLogIsNotDeletedWhereNoServerSaysItIsOpen(boolean wrapsErrors) throws IOException {
    gateway.wrapsErrors = wrapsErrors;
    gateway.unknown = List.of("GET_BLOCK_LOCATIONS", "GETFILECHECKSUM");
    hdfs.with("closed", "log");
    try (FSDataOutputStream open =
        Servers.hdfs().fileSystem().append(new org.apache.hadoop.fs.Path(hdfs.absolute("log")))) {
      assertThat(mv(web(""), disk.uri("")).exits(1).err()).contains("still open");
      open.write('!');
    }
    assertThat(hdfs.tree("")).isEqualTo(Map.of("log", "log!"));
  }

  private static void awaitVisibleBeyond(org.apache.hadoop.fs.Path file, long length)
      throws IOException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    for (long visible = 0; visible <= length; ) {
      assertThat(deadline - System.nanoTime()).as("time left for the bytes to arrive").isPositive();
      try (FSDataInputStream in = Servers.hdfs().fileSystem().open(file)) {
        visible = ((HdfsDataInputStream) in).getVisibleLength();
      }
    }
  }

  private static void readWhole(Store store, Entry file) throws IOException {
    byte[] buffer = new byte[(int) file.size()];
    try (Download download = store.read(file, ByteRange.whole(file))) {
      for (int left = buffer.length; left > 0; ) {
        int count = download.read(buffer, 0, left);
        assertThat(count).isPositive();
        left -= count;
      }
    }
  }

  @Test
  void aFailureToTellWhetherAFileIsOpenIsNotTakenForNo() throws IOException {
    gateway.unknown = List.of("GET_BLOCK_LOCATIONS");
    gateway.failing = Map.of("GETFILECHECKSUM", "java.io.IOException");
    hdfs.with("f");

    assertCounts(mv("-Dbarge.attempts=1", web(""), disk.uri("")), 0, 0, 1);

    assertThat(hdfs.names()).containsExactly("f");
  }

  @Test
  void aSecondReadCountsAsProgress() throws IOException {
    int port = Servers.hdfs().cluster().getDataNodes().get(0).getInfoPort();
    hdfs.put("f", Site.noise(100_000));
    try (FaultProxy proxy = FaultProxy.start(port);
        MeteredStore metered = new MeteredStore(web(""), Map.of())) {
      gateway.location = url -> url.replace(":" + port + "/", ":" + proxy.port() + "/");
      proxy.flipDownloadBit(50_000, 1);
      Entry file = metered.store.stat(hdfs.absolute("f").substring(1));

      assertThatThrownBy(() -> readWhole(metered.store, file)).hasMessageContaining("mismatch");

      assertThat(metered.received).hasValue(100_000);
    }
  }

  @Test
  void aGivenTokenThatHasExpiredStopsTheJob() throws IOException {
    gateway.failing =
        Map.of("CREATE", "org.apache.hadoop.security.token.SecretManager$InvalidToken");
    gateway.query =
        query ->
            query.replaceFirst("delegation=\\w+", "user.name=" + System.getProperty("user.name"));

    Run run = cp("-Dfs.webhdfs.delegation.token=stale_token", disk.with("f").uri(""), web(""));

    assertThat(run.exits(1).err()).contains("token was refused", "since a login expired");
  }

  @Test
  void theDoctorShowsTheDecidingSettingsAndTriesTheWay() throws IOException {
    String address = "dfs.namenode.http-address.ns.";
    String site =
        HadoopConfDir.write(
            scratch,
            Map.of(
                "fs.defaultFS",
                "webhdfs://ns",
                "hadoop.security.authentication",
                "simple",
                "dfs.ha.namenodes.ns",
                "a,b",
                address + "a",
                "127.0.0.1:1"));
    String live = address + "b=" + gateway.authority();

    Run run =
        barge()
            .with("HADOOP_CONF_DIR", site)
            .run("doctor", "-D" + live, "webhdfs://" + hdfs.absolute(""));

    assertThat(run.exits(0).out())
        .containsPattern("fs.defaultFS = webhdfs://ns, from .*core-site.xml")
        .containsPattern("hadoop.security.authentication = simple, from .*core-site.xml")
        .containsPattern(address + "a = 127.0.0.1:1, from .*core-site.xml")
        .contains(
            live.replace("=", " = ") + ", from the command line", gateway.authority() + " answers");
    assertThat(barge().run("doctor", "-Dbarge.attempts=1", "webhdfs://127.0.0.1:1/").exits(1).out())
        .contains("FAIL  connection");
  }

  @Test
  void anOlderServerListsADirectoryWhoseFilesComeAndGo() throws IOException {
    hdfs.with("goes", "stays");
    gateway.unknown = List.of("LISTSTATUS_BATCH", "GETFILELINKSTATUS");
    gateway.before(
        "op=LISTSTATUS&",
        () ->
            Servers.hdfs()
                .fileSystem()
                .delete(new org.apache.hadoop.fs.Path(hdfs.absolute("goes")), false));
    gateway.before("op=GETFILESTATUS&", () -> hdfs.with("comes"));

    assertThat(ls(web("")).exits(0).out()).contains("comes", "stays").doesNotContain("goes");
  }

  @Test
  void aChangeBetweenPagesIsNotTakenForADroppedName() throws IOException {
    HdfsSite paged = Federation.part(Federation.site(Release.V3_4, "single"), 0);
    // One entry remains after the first page, which is what HttpFS always says.
    paged.with("", serialNames("f", Federation.PAGE)).with("goes");
    gateway.port = Federation.subcluster(0).cluster().getNameNode().getHttpAddress().getPort();
    gateway.before(
        "startafter=f",
        () -> {
          Federation.subcluster(0)
              .fileSystem()
              .delete(new org.apache.hadoop.fs.Path(paged.absolute("goes")), false);
          paged.with("comes");
        });

    Run run = ls("webhdfs://" + gateway.authority() + paged.absolute(""));

    assertThat(run.exits(0).out())
        .contains(serialNames("f", Federation.PAGE))
        .doesNotContain("goes");
  }

  @Test
  void namesSurviveServersThatDecodeThemTwice() throws IOException {
    disk.with("ts=00%3A00/a+b", "100%");
    Site back = local();
    try (WebGateway dataNode = new WebGateway()) {
      dataNode.port = Servers.hdfs().cluster().getDataNodes().get(0).getInfoPort();
      dataNode.decodesTwice = List.of("GET", "PUT", "POST");
      gateway.decodesTwice = List.of("GET");
      gateway.location = url -> url.replaceFirst("//[^/]+", "//" + dataNode.authority());

      assertCounts(cp("-Dbarge.attempts=1", disk.uri(""), web("")), 2, 0, 0);
      assertCounts(cp(web(""), back.uri("")), 2, 0, 0);
    }

    assertThat(hdfs.tree("")).isEqualTo(disk.tree("")).isEqualTo(back.tree(""));
  }

  @Test
  void aNameserviceIsFoundPastADeadNameNodeAndAStandby() throws IOException {
    gateway.standby = true;
    hdfs.with("f");
    String address = "-Ddfs.namenode.http-address.ns.";

    Run run =
        cp(
            "-Ddfs.ha.namenodes.ns=a,b,c",
            address + "a=127.0.0.1:1",
            address + "b=" + gateway.authority(),
            address + "c=127.0.0.1:" + AliasSite.webPort(),
            "webhdfs://ns" + hdfs.absolute(""),
            disk.uri(""));

    assertCounts(run, 1, 0, 0);
    assertThat(gateway.queries).hasSize(1);
  }

  @Test
  void theUserIsNamedAndAnOverlapWithHdfsIsRefused() throws IOException {
    hdfs.with("d/f");

    Run denied =
        barge().with("HADOOP_USER_NAME", "guest").run("cp", disk.with("g").uri(""), web("d"));

    assertThat(denied.exits(1).err()).contains("user=guest", "Check the permissions");
    assertThat(mv(web("d"), hdfs.uri("d")).exits(2).err()).contains("overlap");
    assertThat(hdfs.leaves("")).containsExactly("d/f");
  }

  @Test
  void wrongPortsAndRedirectsAreExplained() throws IOException {
    hdfs.with("f");
    gateway.location = url -> url.replace("http:", "https:");

    assertThat(cp(web(""), disk.uri("")).exits(1).err()).contains("dfs.http.policy");
    assertThat(ls("webhdfs://" + Servers.hdfs().uri().getAuthority() + "/").exits(2).err())
        .contains("HTTP port");
    assertThat(ls(web("").replace("/site-", "/.reserved/raw/site-")).exits(2).err())
        .contains("ciphertext");
    assertThat(ls("webhdfs:///data").exits(2).err()).contains("names no NameNode");
  }
}
