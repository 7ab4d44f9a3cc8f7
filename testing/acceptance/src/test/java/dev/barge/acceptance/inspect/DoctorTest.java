package dev.barge.acceptance.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.objectstore.CosDialect;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.OssCosSites;
import dev.barge.testkit.site.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each fault is named at its own step, and nothing is written unless asked for. */
@Tag("slow")
class DoctorTest extends FakeS3Fixture {
  private Run doctor(String... arguments) {
    return barge.run(
        Stream.concat(Stream.of("doctor"), Stream.of(arguments)).toArray(String[]::new));
  }

  private static void assertFailsAt(Run run, String step, String words) {
    assertThat(run.exits(1).out().lines().filter(line -> line.contains("FAIL")))
        .singleElement()
        .asString()
        .contains("FAIL  " + step, words);
  }

  @Test
  void aSoundBucketPassesEveryStepWithNoWrite() throws IOException {
    s3.createBucket("far", "eu-west-1");
    s3.put("far", "d/f", "text");
    write(
        "conf/core-site.xml",
        "<configuration><property><name>fs.s3a.path.style.access</name><value>true</value></property></configuration>");
    barge.with("HADOOP_CONF_DIR", local("conf"));

    Run run = doctor("-Dfs.s3a.requester.pays.enabled=false", "s3://far/d").exits(0);

    assertThat(run.out())
        .containsPattern("fs.s3a.path.style.access = true, from .*core-site.xml")
        .contains(
            "fs.s3a.requester.pays.enabled = false, from the command line",
            "AWS_SECRET_ACCESS_KEY = ***, from the environment",
            "signed for eu-west-1",
            "read the start of s3://far/d/f")
        .doesNotContain(FakeS3.KEY.secret());
    assertThat(s3.requests().count(Operation.PUT_OBJECT, Operation.DELETE_OBJECT)).isZero();
  }

  @Test
  void aWriteTestLeavesNothing() throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    write("dir/f", "text");

    Run run =
        doctor("--write", "--json", "s3://data/new", hdfs.uri("new/deeper"), local("dir/new"))
            .exits(0);

    assertThat(run.out().lines().filter(line -> line.contains("\"step\":\"delete\",\"ok\":true")))
        .hasSize(3);
    assertThat(s3.keys(BUCKET)).isEmpty();
    assertThat(hdfs.names()).isEmpty();
    assertThat(names("dir")).containsExactly("f");
  }

  @Test
  void eachMissingRightIsFoundAtItsStep() {
    s3.put(BUCKET, "f", "text");
    s3.faults().on(Operation.DELETE_OBJECT).inject(Fault.accessDenied());
    assertFailsAt(doctor("--write", "s3://data/"), "delete", "test file stays");
    s3.faults().on(Operation.PUT_OBJECT).inject(Fault.accessDenied());
    assertFailsAt(doctor("--write", "s3://data/"), "write", "access denied");
    s3.faults().on(Operation.GET_OBJECT).inject(Fault.accessDenied());
    assertFailsAt(doctor("s3://data/"), "read", "access denied");
  }

  @Test
  void wrongSettingsNamesAndKeysAreToldApart() {
    assertFailsAt(
        doctor("-Dfs.s3a.path.style.access=maybe", "s3://data/"), "settings", "true or false");
    assertFailsAt(doctor("s3://absent/"), "access", "no such bucket");
    assertFailsAt(doctor("s3://data/absent"), "access", "nothing has this name");
    barge.with("AWS_SECRET_ACCESS_KEY", "another");
    assertFailsAt(doctor("s3://data/"), "access", "keys were refused");
  }

  @Test
  void aClosedPortAndAServerWithNoTlsAreToldApart() throws IOException {
    int closed;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closed = socket.getLocalPort();
    }
    assertFailsAt(
        doctor("-Dbarge.attempts=1", "-Dfs.s3a.endpoint=http://127.0.0.1:" + closed, "s3://data/"),
        "connection",
        "cannot connect");
    assertFailsAt(
        doctor(
            "-Dbarge.attempts=1",
            "-Dbarge.stall.seconds=2",
            "-Dfs.s3a.endpoint=https://127.0.0.1:" + Servers.minio().endpoint().getPort(),
            "s3://data/"),
        "tls",
        "http://");
  }

  @Test
  void aNameThatDoesNotResolveIsFound() throws IOException {
    // With a hosts file, Java asks no name server.
    barge.with("BARGE_OPTS", "-Djdk.net.hosts.file=" + write("hosts", "127.0.0.1 localhost\n"));

    assertFailsAt(
        barge.launch(
            "doctor", "-Dbarge.attempts=1", "-Dfs.s3a.endpoint=store.invalid", "s3://data/"),
        "dns",
        "cannot find data.store.invalid");
  }

  @Test
  void dataNodesThatCannotBeReachedAreToldFromALostFile() throws IOException {
    try (HdfsCluster cluster = HdfsCluster.start(scratch.resolve("hdfs"), Map.of())) {
      HdfsDirectory hdfs = HdfsDirectory.create(cluster);
      hdfs.write("f", new byte[] {1});
      assertThat(doctor(hdfs.uri("")).exits(0).out())
          .contains("by simple authentication", "datanode");
      cluster.cluster().stopDataNode(0);
      String words = "its DataNodes cannot be reached";

      assertFailsAt(doctor(hdfs.uri("")), "datanode", words);
      assertThat(cp("-Ddfs.client.retry.window.base=1", hdfs.uri("f"), local("f")).exits(1).err())
          .contains(words);
      assertThat(cp("-Dbarge.attempts=1", write("g", "x"), hdfs.uri("g")).exits(1).err())
          .contains(words);
    }
  }

  @Test
  void aCredentialThatIsReadAndNotUsedIsStillHidden() {
    barge.with(
        "AZURE_STORAGE_CONNECTION_STRING",
        "AccountName=other;AccountKey=c2VzYW1lIG9wZW5z;BlobEndpoint=http://127.0.0.1:1");

    Run run =
        doctor(
            "-Dbarge.attempts=1",
            "-Dfs.azure.endpoint=http://127.0.0.1:1",
            "-Dfs.azure.account.key=AAAAAAAA",
            "wasb://data@mine/");

    assertThat(run.exits(1).out())
        .contains("AZURE_STORAGE_CONNECTION_STRING = ***")
        .doesNotContain("c2VzYW1l");
  }

  @Test
  void aSkewedClockIsMeasured() throws IOException {
    try (LoopbackServer past =
        LoopbackServer.start(
            "past",
            (owner, socket) -> {
              new HttpConnection(socket).nextRequest();
              socket
                  .getOutputStream()
                  .write(
                      "HTTP/1.1 403 No\r\nDate: Thu, 01 Jan 2015 00:00:00 GMT\r\n\r\n"
                          .getBytes(StandardCharsets.UTF_8));
            })) {
      assertFailsAt(
          doctor("-Dfs.s3a.endpoint=" + past.endpoint(), "s3://data/"),
          "clock",
          "ahead of the server");
    }
  }

  @Test
  void aPrincipalIsShownAndSaidToBeUnused() throws IOException {
    barge.with("HADOOP_CONF_DIR", scratch.toString());

    Run run =
        doctor(
            "--principal",
            "etl@EXAMPLE.COM",
            "--keytab",
            "etl.keytab",
            HdfsDirectory.create().uri(""));

    assertThat(run.exits(0).out())
        .contains(
            "principal = etl@EXAMPLE.COM,",
            "keytab = etl.keytab,",
            "the principal and keytab are not used",
            scratch + " holds no core-site.xml");
  }

  @Test
  void takingBackAKeyHidesNoLocation() {
    assertThat(doctor("-Dfs.s3a.secret.key=", "s3://data/").exits(0).out())
        .startsWith("s3://data/");
  }

  @Test
  void adviceOnAMissingNameFitsIt() {
    assertFailsAt(doctor("s3://data/*.csv"), "access", "expands no glob");
    assertThat(doctor("har://" + local("no.har")).exits(1).out())
        .contains("nothing has this name")
        .doesNotContain("--write");
  }

  @Test
  void aServiceThatSignsForNoRegionHasNoSuchStep() {
    try (FakeS3 cos = FakeS3.start(new CosDialect())) {
      FakeSite site = OssCosSites.cos(cos, "data");
      Stream<String> settings = site.settings().entrySet().stream().map(setting -> "-D" + setting);

      assertThat(
              doctor(Stream.concat(settings, Stream.of(site.uri(""))).toArray(String[]::new))
                  .exits(0)
                  .out())
          .contains("proxy.ip = 127.0.0.1")
          .doesNotContain("signed for");
    }
  }
}
