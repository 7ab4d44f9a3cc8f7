package dev.barge.acceptance.stores.hadoop;

import static dev.barge.acceptance.support.Noise.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.acceptance.support.SnapshotDirectory;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.hadoop.hdfs.HdfsProvider;
import dev.barge.testkit.FaultProxy;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.server.namenode.AuditLogger;
import org.apache.hadoop.security.AccessControlException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A nameservice of two NameNodes, and a second cluster that goes by the same name. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class FailoverTest extends SiteFixture {
  private static final byte[] LARGE = Site.noise(33 * MIB + 5);
  private static final int CLOSED_PORT = 1;

  private static MiniDFSCluster cluster;
  private static FileSystem files;
  private static volatile Consumer<String> afterOperation = command -> {};

  private HdfsSite site;

  /** Is told of an operation when it is done, and before its reply is sent. */
  public static final class Hook implements AuditLogger {
    @Override
    public void initialize(Configuration configuration) {}

    @Override
    public void logAuditEvent(
        boolean succeeded,
        String user,
        InetAddress address,
        String command,
        String source,
        String target,
        FileStatus status) {
      if (succeeded) {
        afterOperation.accept(command);
      }
    }
  }

  @BeforeAll
  static void startCluster(@TempDir Path dir) throws IOException {
    Configuration server = new HdfsConfiguration();
    server.set("hadoop.tmp.dir", dir.resolve("tmp").toString());
    server.set("dfs.datanode.hostname", "127.0.0.1");
    server.set("dfs.blocksize", "4m");
    server.set("dfs.replication", "1");
    server.set("dfs.heartbeat.interval", "1");
    server.set("dfs.namenode.audit.loggers", Hook.class.getName());
    cluster =
        new MiniDFSCluster.Builder(server, dir.toFile())
            .nnTopology(MiniDFSNNTopology.simpleHATopology())
            .build();
    cluster.waitActive();
    Configuration client = new Configuration();
    nameservice(port(0), port(1)).forEach(client::set);
    client.set("dfs.nameservices", "ns");
    client.set(
        "dfs.client.failover.proxy.provider.ns",
        "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
    client.set("dfs.replication", "1");
    client.set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10");
    client.set("dfs.client.block.write.locateFollowingBlock.retries", "12");
    files = FileSystem.newInstance(URI.create("hdfs://ns"), client);
  }

  @AfterAll
  static void stopCluster() throws IOException {
    files.close();
    cluster.shutdown();
  }

  @BeforeEach
  void makeSite() throws IOException {
    activate(0);
    site = new HdfsSite(files, "hdfs://ns", "s" + UUID.randomUUID());
  }

  @AfterEach
  void removeHook() {
    afterOperation = command -> {};
  }

  @Test
  void theFirstNameNodeMayBeOnStandbyOrDown() throws IOException {
    activate(1);
    Site source = local().with("a", "d/b");
    Site back = local();

    assertCounts(run(nameservice(port(0), port(1)), "cp", source.uri(""), site.uri("")), 2, 0, 0);
    assertCounts(run(nameservice(CLOSED_PORT, port(1)), "cp", site.uri(""), back.uri("")), 2, 0, 0);

    assertThat(back.tree("")).isEqualTo(source.tree(""));
    assertThat(ls("hdfs://127.0.0.1:" + port(0) + "/").exits(2).err())
        .contains("is on standby", "nameservice");
  }

  @Test
  void aFrozenNameNodeIsLeft() throws IOException {
    site.with("found");
    try (FaultProxy frozen = FaultProxy.start(port(1))) {
      frozen.goSilent();
      Map<String, String> settings = nameservice(frozen.port(), port(0));

      Run run = run(settings, "ls", "-Dipc.client.rpc-timeout.ms=1000", site.uri(""));

      assertThat(run.exits(0).out()).contains("found");
    }
  }

  @Test
  void aNameNodeIsSparedTheChecksThatARouterNeeds() throws IOException {
    List<String> operations = new CopyOnWriteArrayList<>();
    afterOperation = operations::add;

    run(nameservice(port(1), port(0)), "cp", local().with("f").uri(""), site.uri("")).exits(0);

    assertThat(operations).contains("create").doesNotContain("open", "isFileClosed");
  }

  @Test
  void theSizeOfASnapshotMayTakeLongerThanAFrozenNameNodeIsGiven() throws IOException {
    SnapshotDirectory source = new SnapshotDirectory(site, (DistributedFileSystem) files).with("f");
    AtomicInteger walks = new AtomicInteger();
    afterOperation =
        command -> {
          if (command.equals("contentSummary") && walks.incrementAndGet() == 1) {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(4));
          }
        };

    Run run =
        run(
            nameservice(port(1), port(0)),
            "mirror",
            "-Dipc.client.rpc-timeout.ms=2000",
            "--snapshot",
            source.uri(),
            local().uri(""));

    assertCounts(run, 1, 0, 0);
    assertThat(walks).hasValue(1);
  }

  /** Older NameNodes tell a client this class, which it cannot make. */
  private static final class RangerAccessControlException extends AccessControlException {
    private static final long serialVersionUID = 1;

    RangerAccessControlException() {
      super("Permission denied: user=etl, access=WRITE");
    }
  }

  @SuppressWarnings("unchecked")
  private static <E extends Exception> void raise(Exception checked) throws E {
    throw (E) checked;
  }

  @Test
  void aPluginsRefusalToSetATimeDoesNotKeepAFileOut() throws IOException {
    afterOperation =
        command -> {
          if (command.equals("setTimes")) {
            raise(new RangerAccessControlException());
          }
        };

    Run run = run(nameservice(port(0), port(1)), "cp", local().with("f").uri(""), site.uri(""));

    assertCounts(run, 1, 0, 0);
  }

  @Test
  @Order(Integer.MAX_VALUE) // It leaves a NameNode dead.
  void aMoveSurvivesFailoversAndTheDeathOfTheActiveNameNode() throws Exception {
    site.with("in/", serialNames("f", 60)).put("in/large", LARGE);
    Map<String, String> expected = site.tree("in/");
    AtomicInteger renames = new AtomicInteger();
    FutureTask<Boolean> death =
        new FutureTask<>(
            () -> {
              cluster.shutdownNameNode(0);
              cluster.transitionToActive(1);
              return true;
            });
    afterOperation =
        command -> {
          int count = command.startsWith("rename") ? renames.incrementAndGet() : 0;
          if (count == 10 || count == 25) {
            elsewhere(() -> activate(count == 10 ? 1 : 0));
          } else if (count == 40) {
            new Thread(death).start();
          }
        };
    Map<String, String> settings = nameservice(port(0), port(1));

    Run run = run(settings, "mv", "-Dbarge.concurrency.max=8", site.uri("in"), site.uri("out"));

    assertCounts(run, 61, 0, 0);
    assertDeleted(run, 61);
    assertThat(death.get(1, TimeUnit.MINUTES)).isTrue();
    assertThat(site.tree("out/")).isEqualTo(expected);
    assertThat(site.tree("in/")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "concat", "rename"})
  void anOperationWhoseReplyIsLostInAFailoverIsDoneOnce(String operation) throws IOException {
    try (FaultProxy first = FaultProxy.start(port(0))) {
      Run run =
          copyLosingReply(
              operation,
              first,
              nameservice(first.port(), port(1)),
              site.uri(""),
              () -> activate(1));

      assertThat(run.count("bytesSent")).isEqualTo(LARGE.length);
    }
  }

  /** Then it is Barge that tries again, with calls that the NameNode takes for new ones. */
  @ParameterizedTest
  @ValueSource(strings = {"create", "concat", "rename"})
  void norIsItDoneTwiceWhenHadoopsClientGivesUp(String operation) throws IOException {
    try (FaultProxy only = FaultProxy.start(port(0))) {
      String target = "hdfs://127.0.0.1:" + only.port() + site.absolute("");
      copyLosingReply(operation, only, Map.of(), target, () -> true);
    }
  }

  @Test
  void aWorkFileThatCouldNotBeRemovedAtOnceIsRemovedLater() throws IOException {
    try (FaultProxy only = FaultProxy.start(port(0))) {
      String target = "hdfs://127.0.0.1:" + only.port() + site.absolute("");
      Callable<Boolean> noActiveNameNodeForAWhile =
          () -> {
            cluster.transitionToStandby(0);
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS)
                .execute(() -> elsewhere(() -> activate(0)));
            return true;
          };
      copyLosingReply("create", only, Map.of(), target, noActiveNameNodeForAWhile);
    }
  }

  private Run copyLosingReply(
      String operation,
      FaultProxy proxy,
      Map<String, String> settings,
      String target,
      Callable<Boolean> meanwhile)
      throws IOException {
    Site source = local();
    source.put("large", LARGE);
    site.put("large", "old");
    AtomicInteger seen = new AtomicInteger();
    afterOperation =
        command -> {
          if (command.startsWith(operation) && seen.incrementAndGet() == 1) {
            proxy.cutDownload(0, 1);
            elsewhere(meanwhile);
          }
        };

    Run run = run(settings, "cp", "-Dbarge.concurrency.max=1", source.uri(""), target);

    assertCounts(run, 1, 0, 0);
    assertThat(proxy.faultsInjected()).isOne();
    assertThat(site.tree("")).isEqualTo(source.tree(""));
    return run;
  }

  @Test
  void twoClustersWithOneNameAndOnePathAreTwoStores() throws IOException {
    HdfsSite twin = new HdfsSite(site.absolute("").replace("/", ""));
    site.with("a", "d/b").put("same", "AAAA");
    twin.with("stale").put("same", "BBBB");
    Map<String, String> expected = site.tree("");
    String from = "--src-conf-dir=" + siteFiles(nameservice(port(0), port(1)));
    String to = "--dst-conf-dir=" + siteFiles(nameservice(Servers.hdfs().uri().getPort()));

    Run run = mirror(from, to, site.uri(""), site.uri(""));

    assertCounts(run, 3, 0, 0);
    assertDeleted(run, 1);
    assertThat(twin.tree("")).isEqualTo(expected).isEqualTo(site.tree(""));

    // The same by single settings, over site files for both.
    twin.with("new");
    Run back =
        run(
            nameservice(port(0), port(1)),
            "cp",
            "--src-conf=dfs.ha.namenodes.ns=only",
            "--src-conf=dfs.namenode.rpc-address.ns.only=" + Servers.hdfs().uri().getAuthority(),
            site.uri(""),
            site.uri(""));
    assertCounts(back, 1, 3, 0);
    assertThat(site.tree("")).isEqualTo(twin.tree(""));
  }

  @Test
  void oneClusterIsOneStoreWhateverTheOrderOfItsNameNodes() throws IOException {
    site.with("a");
    String from = "--src-conf-dir=" + siteFiles(nameservice(port(0), port(1)));
    String to = "--dst-conf-dir=" + siteFiles(nameservice(port(1), port(0)));

    assertThat(cp(from, to, site.uri(""), site.uri("")).exits(2).err())
        .contains("is the source itself");
  }

  @Test
  void ledgersOfAHostAndPortKeepTheirKey() throws IOException {
    assertThat(identity("hdfs://LocalHost:1/a")).isEqualTo("hdfs://localhost:1");
    // Opening a store makes no connection.
    assertThat(identity("hdfs://localhost/a")).isEqualTo("hdfs://localhost:8020");
  }

  @Test
  void incompleteSettingsAreNamed() throws IOException {
    assertThat(ls("-Ddfs.ha.namenodes.ns=a", "hdfs://ns/").exits(2).err())
        .contains("dfs.namenode.rpc-address.ns.a: is not set");
    String source = local().with("f").uri("");
    String target = hdfs().uri("");
    assertThat(cp("--dst-conf-dir", scratch + "/absent", source, target).exits(2).err())
        .contains("absent: is not a directory");
    assertThat(cp("--dst-conf-dir", "", source, target).exits(2).err())
        .contains("--dst-conf-dir: cannot be empty");
  }

  private static String identity(String uri) throws IOException {
    Secrets secrets = new Secrets();
    Settings none = new Settings(Map.of(), Map.of(), Map.of(), secrets);
    try (Store store = new HdfsProvider().open(Location.parse(uri, secrets), none)) {
      return store.identity();
    }
  }

  private Run run(Map<String, String> settings, String name, String... arguments)
      throws IOException {
    return barge().with("HADOOP_CONF_DIR", siteFiles(settings)).run(command(name, arguments));
  }

  private String siteFiles(Map<String, String> settings) throws IOException {
    return HadoopConfDir.write(Files.createTempDirectory(scratch, "conf"), settings);
  }

  private static Map<String, String> nameservice(int... ports) {
    Map<String, String> settings = new HashMap<>();
    for (int i = 0; i < ports.length; i++) {
      settings.merge("dfs.ha.namenodes.ns", "nn" + i, (ids, id) -> ids + "," + id);
      settings.put("dfs.namenode.rpc-address.ns.nn" + i, "127.0.0.1:" + ports[i]);
    }
    return settings;
  }

  private static int port(int nameNode) {
    return cluster.getNameNodePort(nameNode);
  }

  private static boolean activate(int nameNode) throws IOException {
    cluster.transitionToStandby(1 - nameNode);
    cluster.transitionToActive(nameNode);
    return true;
  }

  /** A handler's thread would take what is done for part of its call. */
  private static void elsewhere(Callable<Boolean> step) {
    FutureTask<Boolean> task = new FutureTask<>(step);
    new Thread(task).start();
    try {
      task.get();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
