package dev.barge.acceptance.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Eventually;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.UnpackedArchive;
import dev.barge.testkit.Hadoop2Cluster;
import dev.barge.testkit.YarnCluster;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** YARN and HDFS of Hadoop 2.7.7, where every process but Barge's own runs on Java 8. */
@Tag("slow")
class Hadoop2YarnTest extends EngineFixture {
  private static Hadoop2Cluster hdfs;
  private static YarnFramework old;

  @BeforeAll
  static void startCluster() throws Exception {
    hdfs = Hadoop2Cluster.start(Servers.directory("hdfs"));
    old =
        YarnFramework.start(
            Servers.directory("yarn"), YarnCluster.Release.HADOOP_2_7, hdfs.fileSystem());
  }

  @AfterAll
  static void stopCluster() throws IOException {
    if (old != null) {
      old.yarn().close();
    }
    if (hdfs != null) {
      hdfs.close();
    }
  }

  private static Path java8() {
    return old.yarn().home().resolve("java");
  }

  private Barge.Started hadoopJar(Barge user, List<String> arguments) {
    return kept(
        user.with("JAVA_HOME", java8().toString())
            .with("LC_ALL", "C.UTF-8")
            .start(old.ownCommand(), arguments));
  }

  @Test
  void aCopyRunsWithNothingInstalledOnTheNodes() throws Exception {
    Map<String, byte[]> tree = tree();
    tree.forEach((name, bytes) -> s3.put(BUCKET, name, bytes));
    HdfsSite target = new HdfsSite(hdfs.fileSystem(), hdfs.uri().toString(), "copied");
    // With this, Java refuses to start unless its class data is valid where YARN unpacked it.
    String sharing =
        "--engine-conf=barge.worker.opts=-Xshare:on -Xlog:class+load:file="
            + scratch
            + "/%p.classes";

    Barge.Started client =
        hadoopJar(
            userOf(old).with("BARGE_JAVA_HOME", ""),
            arguments("cp", 2, sharing, TARGET, target.uri("")));
    Run run = client.await().exits(0);

    assertThat(run.count("copied")).isEqualTo(tree.size());
    for (String name : tree.keySet()) {
      assertSameBytes(target.bytes(name), tree.get(name));
    }
    old.assertSucceeded(application(client));
    assertThat(old.counter(application(client), "FILES_COPIED")).isEqualTo(tree.size());
    assertThat(LeakScanner.find("dev.barge.cli.Main source: shared objects file", List.of(scratch)))
        .isNotEmpty();
    assertThat(old.below("/staging"))
        .filteredOn(file -> file.getPath().getName().startsWith("barge-worker-"))
        .isNotEmpty()
        .allMatch(file -> file.getPermission().toString().equals("rw-------"));
  }

  @Test
  void theArchiveWithARuntimeSendsThatToTheWorkers() throws Exception {
    s3.put(BUCKET, "f", "text");
    HdfsSite target = new HdfsSite(hdfs.fileSystem(), hdfs.uri().toString(), "bundled");
    try (UnpackedArchive installed = UnpackedArchive.withRuntime(scratch)) {
      String jar = installed.home().resolve("barge-cluster.jar").toString();
      Barge.Started client =
          kept(
              userOf(old)
                  .with(UnpackedArchive.onlyJava8())
                  .with("BARGE_OPTS", "-XshowSettings:properties")
                  .start(
                      List.of(old.ownCommand().get(0), "jar", jar),
                      arguments("cp", 1, TARGET, target.uri(""))));

      assertThat(client.await().exits(0).err())
          .contains("java.home = " + installed.home().resolve("runtime"));
      assertThat(target.bytes("f")).asString().isEqualTo("text");
      assertThat(old.counter(application(client), "FILES_COPIED")).isEqualTo(1);
    }
  }

  @Test
  void aRuntimeForAnotherPlatformIsNamedAsTheCause() throws Exception {
    s3.put(BUCKET, "f", "text");
    byte[] machO = {(byte) 0xcf, (byte) 0xfa, (byte) 0xed, (byte) 0xfe, 0x0c, 0, 0, 1};
    assertThat(Path.of(write("jdk/Contents/Home/bin/java", machO)).toFile().setExecutable(true))
        .isTrue();
    assertThat(
            new ProcessBuilder("tar", "-czf", "jdk.tar.gz", "jdk")
                .directory(scratch.toFile())
                .start()
                .waitFor())
        .isZero();

    Barge.Started client =
        start(
            old,
            "cp",
            1,
            "--engine-conf=barge.worker.runtime=jdk.tar.gz",
            TARGET,
            hdfs.uri() + "/never");

    assertThat(client.await().exits(1).err())
        .contains(
            "The Java runtime that Barge sent does not run on ", "(Linux ", "barge.worker.java");
    awaitEnd(old, application(client), List.of());
  }

  @Test
  void genericOptionsAndTheExitCodeAreHandedOver() throws Exception {
    Path conf =
        Path.of(
            HadoopConfDir.write(
                Files.createDirectory(scratch.resolve("conf")),
                Map.of("fs.s3a.endpoint", s3.endpoint().toString(), "fs.s3a.secret.key", "wrong")),
            "core-site.xml");
    s3.put(BUCKET, "é", "text");
    List<String> generic =
        List.of(
            "-D",
            "fs.s3a.secret.key=" + FakeS3.KEY.secret(),
            "-conf",
            conf.toString(),
            "-Dfs.s3a.access.key=" + FakeS3.KEY.id(),
            "-jt",
            "local");
    List<String> arguments = new ArrayList<>(generic);
    arguments.addAll(List.of("verify", TARGET + "é", write("file", "TEXT")));

    Run run = hadoopJar(new Barge(scratch), arguments).await();

    assertThat(run.exits(1).out() + run.err()).contains("different");
  }

  @Test
  void aJavaThatWillNotDoIsRefusedInOneLine() {
    Run run =
        hadoopJar(userOf(old).with("BARGE_JAVA_HOME", java8().toString()), List.of("--version"))
            .await();

    assertThat(run.exits(2).err().lines())
        .singleElement()
        .asString()
        .contains("Java 17", "BARGE_JAVA_HOME");
  }

  @Test
  void theCommandEndsWithHadoopJarHoweverThatIsStopped() throws Exception {
    holdPartsAfter(0);
    for (boolean gently : List.of(true, false)) {
      s3.requests().clear();
      Barge.Started client =
          hadoopJar(userOf(old), List.of("cp", "--engine=local", write("f", SPLIT), TARGET));
      awaitAPart(client);
      List<ProcessHandle> children = client.process().descendants().toList();

      // Not by the Process, which would close its streams.
      assertThat(
              gently
                  ? client.process().toHandle().destroy()
                  : client.process().toHandle().destroyForcibly())
          .isTrue();

      client.await().exits(gently ? 143 : Barge.Started.KILLED);
      Eventually.holds(
          "it has ended",
          () -> children.stream().noneMatch(child -> child.info().command().isPresent()));
      assertThat(client.err()).content().contains("Interrupted");
    }
  }
}
