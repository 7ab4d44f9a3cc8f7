package dev.barge.acceptance.stores.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.testkit.site.ThirdPartyFileSystem;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** OSS-HDFS, through a stand-in for JindoSDK that uses no network. */
@Tag("slow")
class OssHdfsTest extends SiteFixture {
  private static final String EAST = "cn-east.oss-dls.example";
  private static final String WEST = "cn-west.oss-dls.example";

  private ThirdPartyFileSystem shelf;
  private Site east;
  private Site west;
  private String jars;

  @BeforeEach
  void makeBuckets() throws IOException {
    shelf = new ThirdPartyFileSystem(scratch);
    east = shelf.bucket("lake." + EAST, "EAST east/secret+1").with("d/f");
    west = shelf.bucket("lake." + WEST, "WEST west/secret+2 west-token");
    jars = "--libjars=" + ThirdPartyFileSystem.jindoJar() + "," + ThirdPartyFileSystem.jar();
  }

  @Test
  void bucketsOfOneNameInTwoRegionsEachGetTheirOwnKeys() throws IOException {
    String site =
        HadoopConfDir.write(
            scratch,
            Map.of(
                "fs.oss.impl", "org.apache.hadoop.fs.aliyun.oss.AliyunOSSFileSystem",
                "fs.oss.bucket.lake.endpoint", "https://" + WEST,
                "fs.oss.bucket.lake.accessKeyId", "WEST",
                "fs.oss.bucket.lake.accessKeySecret", "west/secret+2",
                "fs.oss.bucket.lake.securityToken", "west-token"));

    Run run =
        barge()
            .with("HADOOP_CONF_DIR", site)
            .run(
                command(
                    "mv",
                    jars,
                    shelf.rootSetting(),
                    "--src-conf=fs.oss.endpoint=" + EAST,
                    "--src-conf=fs.oss.accessKeyId=EAST",
                    "--src-conf=fs.oss.accessKeySecret=east/secret+1",
                    "oss://lake/d",
                    "oss://lake/d"));

    assertCounts(run, 1, 0, 0);
    assertThat(west.tree("")).containsExactly(entry("d/f", "d/f"));
    assertThat(east.names()).doesNotContain("d/f");
  }

  @Test
  void theApiTakesJarsAndKeysInTheUri() throws IOException {
    Site target = local();
    Job job =
        Job.copy(List.of("oss://EAST:east%2Fsecret+1@lake." + EAST + "/"), target.uri(""))
            .libjars(List.of(ThirdPartyFileSystem.jindoJar(), ThirdPartyFileSystem.jar()))
            .settings(Map.of("fs.shelf.root", scratch.resolve("shelf").toString()))
            .environment(Map.of("HOME", scratch.toString()))
            .build();

    try (Execution execution = new Execution(job, new Listener() {})) {
      assertThat(execution.run().succeeded()).isTrue();
    }

    assertThat(target.tree("")).isEqualTo(east.tree(""));
  }

  @Test
  void refusedKeysAreExplainedAndHidden() throws IOException {
    String site =
        HadoopConfDir.write(
            scratch,
            Map.of(
                "fs.oss.accessKeyId", "EAST",
                "fs.oss.accessKeySecret", "wrong/secret+3",
                "fs.oss.securityToken", "wrong-token"));

    Run run =
        barge()
            .with("HADOOP_CONF_DIR", site)
            .run("ls", "-v", jars, shelf.rootSetting(), "oss://lake." + EAST + "/");

    assertThat(run.exits(2).err())
        .contains("access denied", "signed with EAST *** ***")
        .doesNotContain("wrong/secret", "wrong-token");
  }

  @Test
  void missingJarsAreNamed() throws IOException {
    String uri = "oss://lake." + EAST + "/";

    assertThat(ls(uri).exits(2).err()).contains("JindoSDK", "--libjars", "jindo-core");
    assertThat(ls("--libjars", ThirdPartyFileSystem.jindoJar(), uri).exits(2).err())
        .contains("cannot be loaded", "ShelfFileSystem", "--libjars");
  }

  @ParameterizedTest
  @CsvSource({
    "oss://lake.cn-east.oss-dls.aliyuncs.com/, oss-cn-east.aliyuncs.com, true",
    "oss://lake/, cn-east.oss-dls.aliyuncs.com, true",
    "oss://lake.oss-cn-east.aliyuncs.com/, cn-east.oss-dls.aliyuncs.com, false",
    "oss://oss-dls/, oss-cn-east.aliyuncs.com, false",
    "s3://lake/, cn-east.oss-dls.aliyuncs.com, false"
  })
  void onlyOssHdfsIsClaimed(String uri, String endpoint, boolean claimed) throws IOException {
    Secrets secrets = new Secrets();
    Settings settings =
        new Settings(Map.of(), Map.of("fs.oss.endpoint", endpoint), Map.of(), secrets);

    assertThat(
            new dev.barge.store.hadoop.fs.FileSystemProvider()
                .claims(Location.parse(uri, secrets), settings))
        .isEqualTo(claimed);
  }
}
