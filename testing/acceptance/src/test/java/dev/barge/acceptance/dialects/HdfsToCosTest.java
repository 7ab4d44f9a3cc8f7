package dev.barge.acceptance.dialects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.stores.hadoop.HarTest;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.CosDialect;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.OssCosSites;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class HdfsToCosTest extends DialectFixture {
  private final FakeS3 cloud = FakeS3.start(new CosDialect());
  private final FakeSite cos = OssCosSites.cos(cloud, "lake");
  private HdfsSite hdfs;
  private String info;

  @Override
  String tool() {
    return "hdfs-to-cos";
  }

  /** Only conf/core-site.xml names the cluster. The site's leads the bucket's host to the fake. */
  @BeforeEach
  void install() throws IOException {
    hdfs = hdfs();
    hdfs.with("hive/p/q/x", "hive/y", "hive/empty/");
    HadoopConfDir.write(Files.createDirectories(scratch.resolve("conf")), coreSite);
    coreSite.clear();
    coreSite.putAll(cos.settings());
    coreSite.keySet().removeIf(key -> key.contains("userinfo") || key.contains("endpoint_suffix"));
    info =
        "# \u5bc6\u94a5\nak=%s\nsk=%s\nbucket=%s\nappid=\nregion=ap-guangzhou\nendpoint_suffix=.%s\n"
            .formatted(
                FakeS3.KEY.id(), FakeS3.KEY.secret(), cos.bucket, OssCosSites.cosHost(cloud));
    save("conf/cos_info.conf", info);
  }

  @AfterEach
  void stopCloud() {
    cloud.close();
  }

  private String[] line(String... options) {
    return words(
        List.of("--hdfs_path=" + hdfs.absolute("hive"), "--cos_path=/hdfs/20170224/"), options);
  }

  @Test
  void theLauncherCopiesAndRerunsGoByLengthOnlyIfAsked() throws IOException {
    Run first = launch("hdfs_to_cos_cmd", line()).exits(0);

    assertThat(cos.names())
        .map(key -> key.replace("hdfs/20170224/", ""))
        .containsExactly("empty/", "p/", "p/q/", "p/q/x", "y");
    assertThat(first.out())
        .contains(
            "[success] [file path: " + hdfs.uri("hive/y") + "]\n",
            "[Folder Operation Result: [3(sum)/ 3(ok) / 0(fail)]\n[File Operation Result: [2(sum)/ 2(ok) / 0(fail) / 0(skip)]\n[Used Time: ");
    assertThat(scratch.resolve("log/info.log")).content().contains("hive/y");

    hdfs.put("hive/y", "HIVE/Y");
    hdfs.put("hive/p/q/x", "longer than it was");
    assertThat(run(line("-skip_if_len_match")).exits(0).out())
        .contains("[2(sum)/ 1(ok) / 0(fail) / 1(skip)]");
    assertThat(cos.tree("hdfs/20170224/"))
        .containsEntry("y", "hive/y")
        .containsEntry("p/q/x", "longer than it was");
    assertThat(run(line()).exits(0).out()).contains("[2(sum)/ 2(ok) / 0(fail) / 0(skip)]");
    assertThat(cos.tree("hdfs/20170224/")).containsEntry("y", "HIVE/Y");
  }

  @Test
  void archivesAreUnpackedUnderTheirNames() throws Exception {
    HarTest.archive(scratch, hdfs.uri("hive/p"), hdfs.uri("hive"), "n.har");

    run(line("--decompress_har")).exits(0);
    run(
            "-hdfs_path",
            "har://hdfs-" + hdfs.uri("hive/n.har").substring("hdfs://".length()),
            "-cos_path",
            "direct")
        .exits(0);

    assertThat(cos.leaves("hdfs/20170224/n.har/")).containsExactly("q/x");
    assertThat(cos.tree("direct/")).isEqualTo(Map.of("q/x", "hive/p/q/x"));
  }

  @Test
  void aFileGoesInsideAndTheCommandLineBeatsAFileSavedOnWindows() throws IOException {
    hdfs.with("a+(b)");
    save(
        "conf/cos_info.conf",
        "\uFEFF"
            + info.replace("\n", " \r\n").replace("=", " = ")
            + "cos_path : unused\r\nhdfs_path="
            + hdfs.absolute("a+\\\r\n  (b)"));

    run("--cos_path", "one", "--storage_class=Standard_IA").exits(0);

    assertThat(cos.names()).containsExactly("one/a+(b)");
    assertThat(cloud.headers(cos.bucket, "one/a+(b)")).containsValue("STANDARD_IA");
  }

  @Test
  void failuresAreNamedAndTheExitCodeShowsThem() throws IOException {
    cloud.faults().on(Operation.PUT_OBJECT).key("hdfs/20170224/y").inject(Fault.accessDenied());

    Run run = run(line()).exits(1);

    assertThat(run.err()).contains("[failure] [file path: " + hdfs.uri("hive/y") + "]");
    assertThat(run.out()).contains("[2(sum)/ 1(ok) / 1(fail) / 0(skip)]");
    assertThat(scratch.resolve("log/error.log"))
        .content()
        .contains("hive/y")
        .doesNotContain("[success]");
  }

  @Test
  void aBadFileKeyOrOptionIsRefusedAndNothingIsWritten() throws IOException {
    for (String bad :
        List.of(
            "sk=\"quoted-secret\"",
            "sk\uff1dquoted-secret",
            "quoted-secret",
            "region=ap-beijing # near",
            "hdfs_path=C:\\users")) {
      save("bad.conf", info + bad);
      assertThat(run(line("--cos_info_file=bad.conf")).exits(2).err())
          .contains("bad.conf, line 8")
          .doesNotContain("quoted-secret");
    }
    assertThat(run(line("--sk", "wrong-secret")).exits(2).err()).doesNotContain("wrong-secret");
    assertThat(run(line("--sk", "=", "stray-secret")).exits(2).err())
        .doesNotContain("stray-secret");
    assertThat(run(line("--hdfs_conf_file=none.xml")).exits(2).err())
        .contains("none.xml: no such file");
    assertThat(cos.names()).isEmpty();
    assertThat(scratch.resolve("log")).doesNotExist();
  }

  @Test
  void limitsCarryOver() {
    assertThat(explain(line("--max_task_num=3", "--TRAFFIC_LIMIT=8388608", "--max_retry_num=2")))
        .contains("-Dbarge.concurrency.max=3", "--bandwidth=1MiB", "-Dbarge.attempts=2")
        .doesNotContain(FakeS3.KEY.secret());
  }
}
