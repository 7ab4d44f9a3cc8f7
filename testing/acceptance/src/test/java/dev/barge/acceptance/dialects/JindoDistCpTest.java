package dev.barge.acceptance.dialects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.OssDialect;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.OssCosSites;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.site.ThirdPartyFileSystem;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class JindoDistCpTest extends DialectFixture {
  private HdfsSite hdfs;

  @Override
  String tool() {
    return "jindo-distcp";
  }

  @BeforeEach
  void makeSource() throws IOException {
    hdfs = hdfs();
    hdfs.with("data/p/x", "data/y");
  }

  private Run copy(String... options) {
    return run(
        words(List.of("--src", hdfs.absolute("data"), "--dest", hdfs.absolute("out")), options));
  }

  /** The stand-in for JindoSDK keeps each bucket on local disk, and uses no network. */
  @Test
  void betweenTwoRegionsOfOssHdfsWithKeysForEachBucketAndThenAnUpdate() throws IOException {
    ThirdPartyFileSystem shelf = new ThirdPartyFileSystem(scratch);
    Site a = shelf.bucket("a.cn-hangzhou.oss-dls.aliyuncs.com", "A secret-of-a").with("t/f", "g");
    Site b = shelf.bucket("b.cn-shanghai.oss-dls.aliyuncs.com", "B secret-of-b");
    variables.put("HADOOP_CLASSPATH", ThirdPartyFileSystem.jars() + "/*");
    List<String> line =
        List.of(
            shelf.rootSetting(),
            "--src",
            "oss://a.cn-hangzhou.oss-dls.aliyuncs.com/",
            "--dest",
            "oss://b.cn-shanghai.oss-dls.aliyuncs.com/",
            "--hadoopConf",
            "fs.oss.bucket.a.accessKeyId=A",
            "--hadoopConf",
            "fs.oss.bucket.a.accessKeySecret=secret-of-a",
            "--hadoopConf",
            "--hadoopConf",
            "fs.oss.bucket.b.accessKeyId=B",
            "--hadoopConf=fs.oss.bucket.b.accessKeySecret=secret-of-b",
            "--parallelism",
            "10");

    assertThat(launch("jindo-distcp", words(line)).exits(0).err())
        .contains("FILES_COPIED=2", "BYTES_COPIED=4");
    a.put("g", "edited");
    assertThat(run(words(line, "--update")).exits(0).err())
        .contains("FILES_EXPECTED=2", "FILES_COPIED=1", "FILES_SKIPPED=1", "BYTES_SKIPPED=3");

    assertThat(b.tree("")).containsExactly(entry("g", "edited"), entry("t/f", "t/f"));
    assertThat(explain(words(line)))
        .contains("-Dbarge.concurrency.max=10")
        .doesNotContain("secret-of");
    assertThat(run(words(line, "--policy", "ia")).exits(2).err()).contains("--policy", "OSS-HDFS");
  }

  @Test
  void theTargetIsAlwaysADirectoryAndOverwritingDeletesNothing() throws IOException {
    hdfs.with("out/mine");
    copy().exits(0);
    assertThat(copy("--overwrite").exits(0).err()).contains("FILES_COPIED=2");
    run("--src", hdfs.absolute("data/y"), "--dest", hdfs.absolute("one"), "--deleteOnSuccess")
        .exits(0);

    assertThat(hdfs.leaves(""))
        .containsExactly("data/p/x", "one/y", "out/mine", "out/p/x", "out/y");
  }

  @Test
  void filtersLeaveOutAndPrefixesAreExpressionsToTake() throws IOException {
    hdfs.with("data/p/test", "data/q/z");
    hdfs.put("take", hdfs.absolute("data/[pq]/.*") + "\r\n");

    copy(
            "--filters",
            save("filter.txt", ".*test.*\n"),
            "--srcPrefixesFile",
            hdfs.absolute("take"),
            "--codec",
            "gz")
        .exits(0);

    assertThat(hdfs.leaves("out/")).containsExactly(".barge-layout/gzip", "p/x.gz", "q/z.gz");
  }

  @Test
  void aPolicyIsAStorageClassAndIgnoredFailuresStillCount() throws IOException {
    try (FakeS3 cloud = FakeS3.start(new OssDialect())) {
      FakeSite oss = adopt(OssCosSites.oss(cloud, "lake"));
      cloud
          .faults()
          .on(dev.barge.testkit.objectstore.Operation.PUT_OBJECT)
          .key("y")
          .inject(dev.barge.testkit.objectstore.Fault.accessDenied());

      Run run =
          run(
              "--src",
              hdfs.absolute("data"),
              "--dest",
              oss.uri(""),
              "--policy",
              "coldarchive",
              "--ignore");

      assertThat(run.exits(1).err()).contains("COPY_FAILED=1", "FILES_COPIED=1");
      assertThat(cloud.headers("lake", "p/x")).containsValue("ColdArchive");
    }
  }

  @Test
  void aDiffCountsEachKindListsThemInAFileAndChangesNothing() throws IOException {
    hdfs.with("data/longer", "data/missing", "data/mode", "data/skipped");
    copy("--preserveMeta", "--enableTransaction").exits(0);
    assertThat(copy("--diff", "--preserveMeta").exits(0).err())
        .contains("SAME_FILES=6", "DIFF_FILES=0");
    hdfs.put("data/y", "DATA/Y");
    hdfs.put("data/longer", "of another length");
    hdfs.put("data/skipped", "filtered out");
    hdfs.setMode("data/mode", "600");
    Servers.hdfs()
        .fileSystem()
        .delete(new org.apache.hadoop.fs.Path(hdfs.absolute("out/missing")), false);
    hdfs.with("out/extra");
    Map<String, String> before = hdfs.tree("out/");

    Run run = copy("--diff", "--preserveMeta", "--filters", save("filters", ".*/skipped")).exits(1);

    assertThat(run.err())
        .contains(
            "SAME_FILES=1",
            "DIFF_FILES=4",
            "DST_MISS=1",
            "LENGTH_DIFF=1",
            "CHECKSUM_DIFF=1",
            "META_DIFF=1",
            "DIFF_FAILED=0");
    assertThat(
            Files.readAllLines(
                Path.of(run.err().replaceFirst("(?s).*The differences are in ", "").strip())))
        .hasSize(4)
        .anyMatch(line -> line.contains("\"DST_MISS\"") && line.contains(hdfs.uri("data/missing")));
    assertThat(hdfs.tree("out/")).isEqualTo(before);
    assertThat(hdfs.mode("out/mode")).isEqualTo("644");
  }

  @Test
  void deletionsAreMirroredOnlyInTheSourcesSubdirectories() throws IOException {
    hdfs.with("out/p/gone", "out/p/deeper/gone", "out/top", "out/other-table/z");

    copy("--update", "--syncSourceDelete").exits(0);

    assertThat(hdfs.leaves("out/")).containsExactly("other-table/z", "p/x", "top", "y");
  }

  @Test
  void optionsThatCannotBeHonouredAreRefusedByName() throws IOException {
    assertThat(copy("--ossSecret=hidden-secret").exits(2).err())
        .contains("--ossSecret", "3.x")
        .doesNotContain("hidden");
    assertThat(copy("--enableCMS").exits(2).err()).contains("--enableCMS");
    assertThat(copy("--srcPrefixesFile", save("empty", "")).exits(2).err())
        .contains("names no pattern");
    copy("--update", "--overwrite").exits(2);
    assertThat(hdfs.leaves("out/")).isEmpty();
    assertThat(explain("--src=/a", "--dest=/b", "--bandWidth=6")).contains("--bandwidth=6MiB");
    assertThat(explain("--src=/a", "--dest=/b", "--bandWidth=6", "--engine=mapreduce"))
        .contains("--worker-bandwidth=6MiB");
  }
}
