package dev.barge.acceptance.kerberos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.engines.EngineFixture;
import dev.barge.acceptance.engines.YarnFramework;
import dev.barge.acceptance.support.Barge;
import dev.barge.testkit.SecuredCluster;
import dev.barge.testkit.YarnCluster;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.GcsDialect;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** MapReduce with Kerberos. Containers have no ticket and no keytab. */
@Tag("slow")
class SecuredYarnTest extends EngineFixture {
  private static final Duration RENEWAL_PERIOD = Duration.ofSeconds(12);

  private static SecuredCluster hdfs;
  private static YarnCluster yarn;

  @BeforeAll
  static void startCluster() throws IOException {
    hdfs = SecuredCluster.start(Servers.directory("hdfs"));
    yarn = hdfs.startYarn(Servers.directory("yarn"));
    hdfs.makePrivateDirectory("/alice", "alice");
    hdfs.makePrivateDirectory("/staging/alice", "alice");
  }

  @AfterAll
  static void stopCluster() throws IOException {
    if (yarn != null) {
      yarn.close();
    }
    hdfs.close();
  }

  private Barge alice() throws IOException {
    return userOf(null)
        .with("BARGE_ENGINE", "mapreduce")
        .with("HADOOP_CONF_DIR", yarn.conf().toString())
        .with("KRB5_CONFIG", hdfs.krb5Conf().toString())
        .with("KRB5CCNAME", "FILE:" + scratch.resolve("krb5cc"));
  }

  private Barge.Started start(Barge user, String command, String... more) {
    return kept(user.start(arguments(command, 1, more).toArray(String[]::new)));
  }

  /** With no hadoop command, so Barge's own client submits. */
  @Test
  void withAKeytabAJobAndItsApplicationOutliveTheirTokensRenewalPeriod() throws Exception {
    hdfs.renewTokensEvery(RENEWAL_PERIOD);
    String file = hdfs.uri() + "/alice/split";
    String[] login = {"--principal=alice", "--keytab=" + hdfs.keytab("alice")};
    alice()
        .launch("cp", "--engine=local", login[0], login[1], write("split", SPLIT), file)
        .exits(0);
    holdPartsAfter(0);

    Barge.Started client = start(alice(), "cp", login[0], login[1], file, TARGET);
    awaitWhileRunning(client, () -> Files.readString(client.err()).contains("Running as"));
    Instant lapse = Instant.now().plus(RENEWAL_PERIOD);
    awaitAPart(client);
    awaitWhileRunning(client, () -> Instant.now().isAfter(lapse));
    // Its successor needs the application's token to start, and the client's to read.
    assertThat(workers(new YarnFramework(yarn, null)))
        .hasSize(1)
        .allMatch(ProcessHandle::destroyForcibly);
    release();

    client.await().exits(0);
    assertBucketHolds(Map.of("split", SPLIT));
  }

  @Test
  void aTicketCacheServesTheClustersOwnCommand() throws Exception {
    hdfs.renewTokensEvery(Duration.ofHours(1));
    hdfs.kinit("alice", scratch.resolve("krb5cc"), Duration.ofMinutes(30), false);
    // This store's jars are off the class path, and must reach the workers too.
    try (FakeS3 google = GcsSites.start(new GcsDialect())) {
      Site source = GcsSites.bucket(google, BUCKET);
      source.put("split", SPLIT);
      List<String> arguments = new ArrayList<>(List.of(source.uri(""), hdfs.uri() + "/alice/in"));
      for (var settings : List.of(GcsSites.endpoints(google), GcsSites.login(GcsSites.KEY))) {
        settings.forEach((key, value) -> arguments.add("-D" + key + "=" + value));
      }

      Barge.Started client =
          start(
              alice().with("HADOOP_HOME", yarn.home().toString()),
              "cp",
              arguments.toArray(String[]::new));

      client.await().exits(0);
      assertThat(barge.run("jobs", application(client), "--parts").exits(0).out())
          .contains("split");
    }

    hdfs.download("/alice/in", scratch.resolve("back"));
    assertSameBytes(read("back/split"), SPLIT);
  }
}
