package dev.barge.acceptance.dialects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import dev.barge.acceptance.engines.EngineFixture;
import dev.barge.acceptance.engines.SparkFramework;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.NginxServer;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.OciSites;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class OdcpTest extends DialectFixture {
  private static final int PART = 16 << 20;

  private HdfsSite hdfs;

  @Override
  String tool() {
    return "odcp";
  }

  @BeforeEach
  void makeSource() throws IOException {
    hdfs = hdfs();
    hdfs.with("a/x.log", "a/sub/y.log", "a/z.txt", "b/x.log");
  }

  private Run odcp(String line) {
    return run(line.replace("@", hdfs.absolute("")).split(" ", -1));
  }

  @Test
  void fromHttpAndOciOnSparkKilledThenRetriedThenItsRates() throws Exception {
    byte[] large = Site.noise(2 * PART + 5);
    CountDownLatch killed = new CountDownLatch(1);
    try (FakeS3 cloud = FakeS3.start(OciSites.dialect());
        NginxServer web = new NginxServer(Files.createDirectories(scratch.resolve("nginx")), "")) {
      FakeSite oci = OciSites.site(cloud, scratch);
      oci.put("large", large);
      Files.writeString(web.files().resolve("page"), "from the web");
      coreSite.putAll(oci.settings());
      coreSite.put("dfs.blocksize", Long.toString(Servers.HDFS_BLOCK_BYTES));
      variables.putAll(SparkFramework.shared().environment());
      variables.put("XDG_CACHE_HOME", EngineFixture.CACHE.toString());
      List<String> line =
          List.of(
              "--num-executors",
              "1",
              "--executor-cores",
              "1",
              "--executor-memory",
              "1",
              "--barge=--client-address=localhost",
              oci.uri("large"),
              web.url("page"),
              hdfs.absolute("out"));
      FaultRule held =
          cloud
              .faults()
              .on(Operation.GET_OBJECT)
              .after(1)
              .inject(Fault.before(request -> killed.await()));

      try {
        start("odcp", words(line)).killWhen(() -> held.hits() > 0 && recordedParts() > 0);
      } finally {
        killed.countDown();
      }
      held.remove();
      Run retry = launch("odcp", words(List.of("--retry"), words(line))).exits(0);

      assertThat(retry.err()).contains("Resumed: 16.0 MiB");
      FakeS3Fixture.assertSameBytes(hdfs.bytes("out/large"), large);
      assertThat(hdfs.tree("out/")).containsEntry("page", "from the web").hasSize(2);
      String application = retry.err().replaceFirst("(?s).*Running as (app-[\\w-]+).*", "$1");
      List<String> rows =
          launch("get-transfer-rates.sh", application).exits(0).out().lines().toList();
      assertThat(rows.get(0))
          .isEqualTo("Action,Speed [MBps],Start time,End time,Duration [s],Size [B]");
      for (String action : List.of("Download from OSS", "Write to HDFS")) {
        assertThat(rows).anyMatch(row -> row.startsWith(action + ",") && row.endsWith("," + PART));
      }
    }
  }

  /** Those of the large file, which the client has then put in its ledger too. */
  private long recordedParts() {
    return barge()
        .run("transfer-rates", "last")
        .out()
        .lines()
        .filter(row -> row.endsWith("," + PART))
        .count();
  }

  @Test
  void ratesAreSizeOverDurationAndGoByJobId() throws IOException {
    hdfs.put("f", Site.noise(1 << 20));
    run(hdfs.absolute("f"), bucket().uri("")).exits(0);
    String id = barge().run("jobs", "--json").json().get("id").asText();

    List<String> rows = barge().run("transfer-rates", id).exits(0).out().lines().skip(1).toList();

    assertThat(rows)
        .map(row -> row.split(",", -1)[0])
        .containsExactly("Read from HDFS", "Upload to OSS");
    for (String row : rows) {
      String[] cells = row.split(",", -1);
      assertThat(Double.parseDouble(cells[1]))
          .isCloseTo(1 / Double.parseDouble(cells[4]), within(0.001));
      assertThat(List.of(cells[2], cells[3]))
          .allMatch(time -> time.matches("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d"));
      assertThat(cells[5]).isEqualTo("1048576");
    }
    String explained = barge().run("transfer-rates", "--explain", id).exits(0).out().strip();
    assertThat(barge().run(explained.replaceFirst("^barge ", "").split(" ", -1)).exits(0).out())
        .contains("readStart");
    assertThat(barge().run("transfer-rates", "application_9_9").exits(2).err())
        .contains("is not recorded");
  }

  @Test
  void placement() throws IOException {
    odcp("@a/z.txt @out/named").exits(0);
    odcp("@a/z.txt @out").exits(0);
    odcp("@a/z.txt @out/new/").exits(0);
    odcp("@a/sub @out/contents").exits(0);
    odcp("@a/s* @b @out/several").exits(0);
    odcp("@?/z* @out/glob").exits(0);
    assertThat(odcp("@a/x.log @b/x.log @out/clash").exits(2).err())
        .contains("a/x.log and", "b/x.log");

    assertThat(hdfs.leaves("out/"))
        .containsExactly(
            "contents/y.log",
            "glob/z.txt",
            "named",
            "new/z.txt",
            "several/b/x.log",
            "several/sub/y.log",
            "z.txt");
  }

  @Test
  void aSyncReplacesAndNeverDeletesAndNoClobberKeeps() throws IOException {
    hdfs.with("out/x.log", "out/mine");
    odcp("--no-clobber @b @out").exits(0);
    assertThat(hdfs.tree("out/")).containsEntry("x.log", "out/x.log");

    odcp("--sync -b 1048576 -s 2097152 -c @b @out").exits(0);

    assertThat(hdfs.tree("out/"))
        .containsExactly(entry("mine", "out/mine"), entry("x.log", "b/x.log"));
    assertThat(
            Servers.hdfs()
                .fileSystem()
                .getFileStatus(new org.apache.hadoop.fs.Path(hdfs.absolute("out/x.log")))
                .getBlockSize())
        .isEqualTo(1 << 20);
  }

  @Test
  void patternsMatchNamesOrPathsAndAGroupIsOneFile() throws IOException {
    odcp("--srcPattern ^[xy]\\.log @a @out/name").exits(0);
    odcp("--srcPattern @a/sub/.* @a @out/path").exits(0);
    odcp("--non-recursive @a @out/top").exits(0);
    odcp("--srcPattern ignored --groupBy .*\\.log --groupName all.txt @a @out/group").exits(0);

    assertThat(hdfs.leaves("out/"))
        .filteredOn(name -> !name.contains("/."))
        .containsExactly(
            "group/all.txt",
            "name/sub/y.log",
            "name/x.log",
            "path/sub/y.log",
            "top/x.log",
            "top/z.txt");
    assertThat(hdfs.tree("out/").get("group/all.txt").lines())
        .containsExactly("a/sub/y.log", "a/x.log");
    assertThat(odcp("--groupBy .* --groupName all @a " + bucket().uri("")).exits(2).err())
        .contains("needs a target in HDFS");
  }

  @Test
  void sparkIsUsedWhereItsConfigurationNamesACluster() throws IOException {
    assertThat(explain("--num-executors=2", "--executor-cores=3", "/a", "/b"))
        .contains("--engine=local -Dbarge.concurrency.max=6");
    save("spark/conf/spark-defaults.conf", "\uFEFFspark.master   yarn\r\n");

    assertThat(
            explain(
                "--spark-home",
                scratch + "/spark",
                "--num-executors=2",
                "--executor-memory=4G",
                "--extra-conf",
                "spark.yarn.queue=q",
                "/a",
                "/b"))
        .contains(
            "SPARK_HOME=",
            "--engine=spark",
            "--workers=2",
            "--worker-memory=4GiB",
            "--engine-conf=spark.yarn.queue=q");
    assertThat(
            explain(
                "--spark-home",
                scratch + "/spark",
                "--extra-conf",
                "spark.master=local[2]",
                "/a",
                "/b"))
        .contains("--engine=local");
  }

  @Test
  void sparksSettingsAreNamedWhereTheyHaveNoEffect() {
    String line = "--explain --executor-memory=4 --extra-conf spark.yarn.queue=hush @a @to";

    assertThat(odcp("--engine=local " + line).exits(0).err())
        .contains("no effect: --executor-memory, spark.yarn.queue")
        .doesNotContain("hush");
    assertThat(odcp("--engine=spark " + line).exits(0).err()).isEmpty();
  }
}
