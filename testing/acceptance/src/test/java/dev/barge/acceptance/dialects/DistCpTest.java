package dev.barge.acceptance.dialects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.GcsDialect;
import dev.barge.testkit.objectstore.GcsServiceKey;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.LocalSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code barge distcp} with buckets, files and settings, and what all dialects share. */
@Tag("slow")
class DistCpTest extends DialectFixture {
  private HdfsSite hdfs;
  private String data;

  @Override
  String tool() {
    return "distcp";
  }

  @BeforeEach
  void makeSource() throws IOException {
    hdfs = hdfs();
    hdfs.with("data/x", "data/sub/y");
    data = hdfs.absolute("data");
  }

  @Test
  void toTheTopOfAGoogleBucketWithAP12KeyInCoreSite() throws Exception {
    GcsDialect dialect = new GcsDialect();
    try (FakeS3 cloud = FakeS3.start(dialect)) {
      GcsServiceKey key = GcsServiceKey.generateP12("old", scratch.resolve("key.p12"));
      dialect.accounts().add(key);
      cloud.createBucket("bkt");
      coreSite.putAll(GcsSites.endpoints(cloud));
      coreSite.put("fs.gs.auth.service.account.email", key.email());
      coreSite.put("fs.gs.auth.service.account.keyfile", scratch.resolve("key.p12").toString());

      barge().launch("distcp", hdfs.uri("data"), "gs://bkt").exits(0);

      assertThat(cloud.keys("bkt")).containsExactly("data/sub/y", "data/x");
    }
  }

  @Test
  void keysInTheUriWorkAndAreNeverShown() throws IOException {
    fake().createBucket("bkt");
    coreSite.put("fs.s3n.endpoint", fake().endpoint().toString());
    String bucket = "s3n://" + FakeS3.KEY.id() + ":fake%2Fsecret+key@bkt";

    Run up = run("-p", "-v", "-log", hdfs.absolute("log"), data, bucket + "/out");
    Run down = run(bucket, hdfs.absolute("data/sub"));

    assertThat(fake().text("bkt", "out/sub/y")).isEqualTo("data/sub/y");
    assertThat(hdfs.leaves("data/sub/"))
        .as("a root gives its contents")
        .containsExactly("out/sub/y", "out/x", "y");
    assertThat(
            up.exits(0).err()
                + down.exits(0).err()
                + new String(hdfs.bytes("log/part-m-00000"), UTF_8)
                + explain(data, bucket + "/out"))
        .contains("s3n://" + FakeS3.KEY.id() + ":***@bkt/out")
        .doesNotContain("secret+key");
  }

  @Test
  void explainPrintsACommandThatAShellRunsToTheSameEffect() throws Exception {
    String odd = "it's a\\b $x\ny";
    hdfs.with(odd + "/f", odd + "/f.tmp");
    String line =
        explain(
            "-update",
            "-m",
            "3",
            "-bandwidth",
            "2",
            "-filters",
            save("filters", ".*\\.tmp"),
            hdfs.absolute(odd),
            hdfs.absolute("out"));

    assertThat(line).contains("-Dbarge.concurrency.max=3", "--bandwidth=6MiB", "--engine=local");
    assertThat(hdfs.leaves("out/")).isEmpty();
    String script = "barge() { printf '%s\\0' \"$@\"; }; " + line;
    barge()
        .run(
            barge()
                .start(List.of("bash", "-c"), List.of(script))
                .await()
                .out()
                .replaceFirst("\0$", "")
                .split("\0", -1))
        .exits(0);
    assertThat(hdfs.leaves("out/")).containsExactly("f");
  }

  @Test
  void theLogHasALineForEachFileAndFailuresCountEvenWhenIgnored() throws IOException {
    FakeSite bucket = bucket();
    bucket.put("x", "data/x");
    hdfs.with("data/z");
    refuseUpload("z");

    Run run =
        run("-update", "-i", "-v", "-log", hdfs.absolute("log"), data, bucket.uri("")).exits(25);

    assertThat(run.err()).contains("Files Copied=1", "Files Skipped=1", "Files Failed=1");
    assertThat(new String(hdfs.bytes("log/part-m-00000"), UTF_8).lines())
        .hasSize(4)
        .contains(
            "SKIP: " + hdfs.uri("data/x"),
            "FILE_SKIPPED: source=%s, size=6 --> target=%s, size=6"
                .formatted(hdfs.uri("data/x"), bucket.uri("x")),
            "FILE_COPIED: source=%s, size=10 --> target=%s, size=10"
                .formatted(hdfs.uri("data/sub/y"), bucket.uri("sub/y")))
        .anyMatch(line -> line.startsWith("FAIL: " + hdfs.uri("data/z") + " - "));
    assertThat(hdfs.leaves("log/")).containsExactly("part-m-00000");
  }

  @Test
  void theNumberOfMapsLimitsWhatIsInFlight() throws IOException {
    FakeSite bucket = bucket();
    hdfs.with("data/", serialNames("f", 12));
    fake().faults().on(Operation.PUT_OBJECT).inject(Fault.before(request -> Thread.sleep(30)));

    run("-update", "-m2", data, bucket.uri("")).exits(0);

    assertThat(bucket.names()).hasSize(14);
    assertThat(fake().requests().peakInFlight()).isLessThanOrEqualTo(2);
  }

  @Test
  void listsAndFiltersWorkAsPeopleSaveThem() throws IOException {
    hdfs.with("data/a.tmp", "data/logs/today", "more/z", "out/keep/mine", "out/surplus");
    hdfs.put("list", "\uFEFF" + data + "/ \r\n\r\n" + hdfs.uri("mo*"));
    save("filters", "\uFEFF# work files (old\r\n.*\\.tmp \r\n\r\n.*/logs\r\n.*/out/keep/.*");

    run(
            "-update",
            "-delete",
            "-filters",
            "filters",
            "-f",
            hdfs.absolute("list"),
            hdfs.absolute("out"))
        .exits(0);

    assertThat(hdfs.leaves("out/")).containsExactly("keep/mine", "logs/today", "sub/y", "x", "z");
  }

  @Test
  void whatCannotBeDoneAsAskedIsRefusedByNameWithNothingWritten() throws IOException {
    String out = hdfs.absolute("out");
    Map<String, String> cases =
        Map.of(
            "-filters " + save("glob", ".*\\.bak\n*.tmp\n"),
            "glob, line 2: *.tmp is not a valid regular expression",
            "-filters " + save("quoted", "\".*\\.bak\""),
            "quoted, line 1",
            "-filters missing",
            "missing: no such file",
            "-conf " + save("bad.xml", "<configuration>\n<property>\n</configuration>"),
            "bad.xml: is not valid Hadoop configuration XML at line 3",
            "-update -diff a b -xtrack /t",
            "-xtrack",
            "-xtrak /t",
            "Did you mean -xtrack?",
            "-Ddistcp.filters.class=com.example.Mine",
            "distcp.filters.class",
            "-bandwidth 0",
            "-bandwidth: must be",
            "-log -update",
            "-log: lacks a value",
            "--barge=--nonesuch",
            "unknown option --nonesuch");
    cases.forEach(
        (options, message) ->
            assertThat(run(words(List.of(options.split(" ", -1)), data, out)).exits(255).err())
                .contains(message));
    assertThat(run(data, out, "-update").exits(255).err()).contains("-update: comes after a path");
    run("-pa", data, "file://" + scratch.resolve("out")).exits(253);
    run("-blocksperchunk", "2", data, bucket().uri("out")).exits(255);
    assertThat(hdfs.leaves("out/")).isEmpty();
    assertThat(scratch.resolve("out")).doesNotExist();
  }

  @Test
  void aPathWithNoSchemeIsInTheDefaultFileSystemAndTheUsersHome() throws IOException {
    // Another test's trash may have made it, for its own user alone.
    var homes = new org.apache.hadoop.fs.Path("/user");
    Servers.hdfs().fileSystem().mkdirs(homes);
    Servers.hdfs().fileSystem().setPermission(homes, new FsPermission("755"));
    variables.put("HADOOP_USER_NAME", "etl");
    variables.put("HADOOP_CONF_DIR", "");
    variables.put("HADOOP_HOME", scratch.toString());
    HadoopConfDir.write(Files.createDirectories(scratch.resolve("etc/hadoop")), coreSite);

    assertThat(explain(data + "//sub/", "backup/../out/"))
        .startsWith("HADOOP_CONF_DIR=" + scratch + "/etc/hadoop barge cp")
        .endsWith(hdfs.uri("data/sub") + " " + Servers.hdfs().uri() + "/user/etl/out");

    run("-prbt", data, "file:" + scratch.resolve("plain")).exits(0);
    assertThat(new LocalSite(scratch.resolve("plain")).tree(""))
        .contains(entry("sub/y", "data/sub/y"));
  }

  @Test
  void theClusterIsUsedWhereTheConfigurationNamesOne() throws IOException {
    String out = hdfs.absolute("out");
    Path conf = Files.createDirectories(scratch.resolve("yarn"));
    HadoopConfDir.write(conf, Map.of("mapreduce.framework.name", "yarn"));
    variables.putAll(Map.of("BARGE_ENGINE", "mapreduce", "BARGE_SETTINGS", ""));
    assertThat(explain(data, out))
        .as("under hadoop jar, with no cluster")
        .contains("--engine=local");
    variables.clear();
    assertThat(explain("-conf", "yarn/core-site.xml", data, out)).contains("--engine=mapreduce");

    Files.copy(conf.resolve("core-site.xml"), siteDirectory().resolve("mapred-site.xml"));
    assertThat(explain("-m", "22", data, out))
        .contains("--engine=mapreduce --workers=5 -Dbarge.concurrency.max=4");
    assertThat(explain("-jt", "local", data, out)).contains("--engine=local");
    assertThat(explain(data, "file://" + scratch)).contains("--engine=local");

    Run run =
        run("--engine", "threads", "--barge=--client-address=127.0.0.1", "-m", "8", data, out);
    assertThat(run.exits(0).err()).contains("Running as application_");
    assertThat(hdfs.tree("out/")).isEqualTo(hdfs.tree("data/"));
  }
}
