package dev.barge.acceptance.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Eventually;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.SparkCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a user is told when no application can be started. */
@Tag("slow")
class EngineSetupTest extends EngineFixture {
  private String from;

  @BeforeEach
  void writeSource() throws IOException {
    from = write("in/f", "text");
  }

  private Run cp(Barge user, String... options) {
    List<String> all = new ArrayList<>(arguments("cp", 1, "--shared-paths"));
    all.addAll(List.of(options));
    all.addAll(List.of(from, TARGET));
    Run run = user.with("BARGE_HOME", Barge.HOME.toString()).run(all.toArray(String[]::new));
    assertThat(s3.keys(BUCKET)).isEmpty();
    assertThat(run.err()).doesNotContain("\tat ");
    return run;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--engine=mapreduce | | finds no cluster",
        "--engine=spark | | needs spark-submit",
        "--engine=mapreduce | HADOOP_HOME | which has no bin/hadoop",
        "--engine=spark --worker-memory=900MiB | SPARK_HOME | must be at least 1024MiB",
        "--engine=spark --engine-conf=spark.submit.deployMode=cluster | SPARK_HOME | must be client",
        "--engine=mapreduce --engine-conf=barge.worker.jar=a | HADOOP_CONF_DIR | unknown engine setting",
        "--engine=mapreduce --engine-conf=barge.worker.java=jdk | HADOOP_CONF_DIR | must be the absolute path",
        "--engine=mapreduce --engine-conf=barge.worker.runtime=none | HADOOP_CONF_DIR | is neither"
      })
  void whatIsMissingHereIsRefused(String options, String variable, String message)
      throws IOException {
    assertThat(Path.of(write("bin/spark-submit", "")).toFile().setExecutable(true)).isTrue();
    Barge user =
        userOf(null).with(variable == null ? Map.of() : Map.of(variable, scratch.toString()));

    assertThat(cp(user, options.split(" ", -1)).exits(2).err()).contains(message);
  }

  @Test
  void siteFilesThatNameNoClusterDoNotLeadToHadoopsLocalRunner() throws IOException {
    Barge user = userOf(null).with("HADOOP_CONF_DIR", HadoopConfDir.write(scratch, Map.of()));

    assertThat(cp(user, "--engine=mapreduce").exits(1).err())
        .contains("mapreduce.framework.name is not yarn");
  }

  @Test
  void theLauncherMakesAJobsCertificateWithBouncyCastleOffItsClassPath() throws IOException {
    assertThat(Barge.HOME.resolve("lib")).isDirectoryNotContaining("glob:**/bcprov*");
    Barge user = userOf(null).with("HADOOP_CONF_DIR", HadoopConfDir.write(scratch, Map.of()));
    List<String> all = arguments("cp", 1, "--shared-paths", "--engine=mapreduce", from, TARGET);

    // The submitter says this, and it starts only once there is a certificate.
    assertThat(user.launch(all.toArray(String[]::new)).exits(1).err())
        .contains("mapreduce.framework.name is not yarn");
  }

  @Test
  void aLocalSparkMasterIsNoCluster() throws IOException {
    Map<String, String> spark =
        SparkCluster.configure(
            scratch,
            SparkCluster.installed(),
            Path.of(System.getProperty("java.home")),
            "local[2]");

    assertThat(
            cp(userOf(null).with(spark).with("PATH", System.getenv("PATH")), "--engine=spark")
                .exits(2)
                .err())
        .contains("local[2], which is no cluster");
  }

  @Test
  void aStagedArchiveIsReusedUnlessOthersCanWriteIt() throws IOException {
    YarnFramework yarn = YarnFramework.shared();
    // Barge's own client starts sooner.
    Barge user = userOf(null).with("HADOOP_CONF_DIR", yarn.yarn().conf().toString());

    assertThat(cp(user, "--engine=mapreduce", "--queue=missing").exits(1).err())
        .contains("unknown queue: missing");
    var staged =
        yarn.below("/staging").stream()
            .filter(file -> file.getPath().getName().endsWith(".tar"))
            .toList();
    assertThat(staged).hasSize(1);
    var archive = staged.get(0).getPath();

    yarn.files().setPermission(archive, new FsPermission((short) 0620));
    try {
      assertThat(cp(user, "--engine=mapreduce").exits(1).err())
          .contains(archive + " holds the workers' code");
    } finally {
      yarn.files().setPermission(archive, staged.get(0).getPermission());
    }
    assertThat(yarn.files().getFileStatus(archive).getModificationTime())
        .isEqualTo(staged.get(0).getModificationTime());
  }

  @Test
  void sparkIsGivenSiteFilesWithoutSecretsAndTheFirstJobTellsOfTheArchive() throws Exception {
    Path seen = Files.createDirectory(scratch.resolve("seen"));
    String script =
        """
        #!/bin/sh
        cp -RL "$HADOOP_CONF_DIR" SEEN/hadoop
        cp -RL "$YARN_CONF_DIR" SEEN/yarn
        cp -RL "${SPARK_CONF_DIR:-$SPARK_HOME/conf}" SEEN/spark
        echo "$HADOOP_CONF_DIR" > SEEN/path
        exit 9
        """;
    write("spark/bin/spark-submit", script.replace("SEEN", "'" + seen + "'"));
    assertThat(scratch.resolve("spark/bin/spark-submit").toFile().setExecutable(true)).isTrue();
    write("spark/conf/spark-defaults.conf", "spark.master yarn\n");
    String property =
        "<configuration><property><name>%s</name><value>%s</value></property></configuration>";
    write("spark/conf/hive-site.xml", property.formatted("javax.jdo.ConnectionPassword", "hush-1"));
    write("yarn/yarn-site.xml", property.formatted("my.word", "hush-2"));
    write("site/hadoop-env.sh", "export AWS_SECRET_ACCESS_KEY=hush-3\n");
    Map<String, String> core =
        Map.of("fs.azure.account.key.a", "hush-4", "fs.gs.secret", "${my.word}", "k", "<${a}&>");
    Barge user =
        userOf(null)
            .with("XDG_CACHE_HOME", scratch.resolve("cache").toString())
            .with("SPARK_HOME", scratch.resolve("spark").toString())
            .with("YARN_CONF_DIR", scratch.resolve("yarn").toString())
            .with("HADOOP_CONF_DIR", HadoopConfDir.write(scratch.resolve("site"), core));
    String[] options = {"--engine=spark", "--engine-conf=barge.worker.java=/bin/false"};

    Run first = cp(user, options).exits(1);

    assertThat(LeakScanner.find("hush", List.of(seen))).isEmpty();
    assertThat(seen.resolve("hadoop/core-site.xml")).content().contains("&lt;${a}&amp;&gt;");
    assertThat(seen.resolve("spark/spark-defaults.conf")).hasContent("spark.master yarn");
    Path given = Path.of(Files.readString(seen.resolve("path")).strip());
    Eventually.holds("the copies are removed", () -> Files.notExists(given));
    assertThat(first.err()).contains("Making the workers' archive");
    assertThat(cp(user, options).exits(1).err()).doesNotContain("archive");
  }
}
