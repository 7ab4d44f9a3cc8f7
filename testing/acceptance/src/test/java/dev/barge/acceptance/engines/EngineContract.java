package dev.barge.acceptance.engines;

import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.AccessKey;
import dev.barge.testkit.objectstore.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every engine must do. An application takes long to start, so each proves several things. */
abstract class EngineContract extends EngineFixture {
  @Nullable Framework framework;
  HdfsDirectory source;

  /** Null for the embedded engine. */
  abstract @Nullable Framework framework() throws Exception;

  /** The engine whose work this one is to resume. */
  abstract @Nullable Framework another() throws Exception;

  HdfsDirectory newSource() throws IOException {
    return HdfsDirectory.create();
  }

  /** What else the framework must show of an application that copied this much. */
  void assertShown(String application, long files, long bytes) throws Exception {}

  @BeforeEach
  final void findFramework() throws Exception {
    framework = framework();
    source = newSource();
  }

  @Test
  void mirrorStartedByTheFrameworksOwnCommandSpreadsOneFileAndCountsAll() throws Exception {
    Map<String, byte[]> tree = tree();
    long bytes = tree.values().stream().mapToLong(file -> file.length).sum();
    s3.put(BUCKET, "stale", "old");
    holdPartsAfter(0);
    List<String> arguments = arguments("mirror", 2, "--queue=other", put(source, tree), TARGET);

    Barge.Started client =
        framework == null
            ? start(userOf(null), null, arguments)
            : kept(userOf(framework).start(framework.ownCommand(), arguments));
    awaitAllParts(client);
    release();
    Run run = client.await().exits(0);

    assertBucketHolds(tree);
    assertThat(run.count("copied")).isEqualTo(tree.size());
    assertThat(run.count("deleted")).isOne();
    assertThat(run.count("bytesSent")).isEqualTo(bytes);
    if (framework != null) {
      List<JsonNode> parts = partsOfSplit(application(client));
      assertThat(parts).hasSize(PARTS);
      assertThat(parts.stream().map(part -> part.required("worker").asText()).distinct())
          .hasSize(2);
      String application = run.json().required("application").asText();
      framework.assertSucceeded(application);
      assertThat(framework.counter(application, "FILES_COPIED")).isEqualTo(tree.size());
      assertThat(framework.counter(application, "BYTES_COPIED")).isEqualTo(bytes);
      assertShown(application, tree.size(), bytes);
    }
  }

  private List<JsonNode> partsOfSplit(String job) throws IOException {
    String lines = barge.run("jobs", job, "--parts").exits(0).out();
    return new ObjectMapper()
        .readerFor(JsonNode.class).<JsonNode>readValues(lines).readAll().stream()
            .filter(part -> part.required("source").asText().endsWith("split"))
            .toList();
  }

  @Test
  void cpOutlivesAllItsWorkersReportsATasksErrorAndLeaksNoSecret() throws Exception {
    Map<String, byte[]> tree = tree();
    String from = put(source, tree);
    String refused = "small/é 7";
    tree.remove(refused);
    s3.faults().on(PUT_OBJECT).key(refused).inject(Fault.accessDenied());
    holdPartsAfter(0);
    String secret = UUID.randomUUID().toString();
    Path report = scratch.resolve("report.jsonl");

    Barge.Started client =
        start(userWith(secret), framework, arguments("cp", 2, "--report=" + report, from, TARGET));
    awaitAllParts(client);
    if (framework != null) {
      assertNoLeak(secret, client);
      // So only the framework's retries can finish the job.
      assertThat(workers(framework)).hasSize(2).allMatch(ProcessHandle::destroyForcibly);
    }
    release();
    Run run = client.await().exits(1);

    assertBucketHolds(tree);
    assertThat(run.count("copied")).isEqualTo(tree.size());
    assertThat(run.count("failed")).isOne();
    assertThat(Files.readString(report)).contains(refused, "AccessDenied");
    if (framework != null) {
      assertThat(run.err()).contains("Its work goes to others");
      framework.assertSucceeded(application(client));
      assertNoLeak(secret, client);
    }
  }

  /** The secret is in the environment and in the site files, and frameworks pass on both. */
  private Barge userWith(String secret) throws IOException {
    s3.accounts().addKey("OWNKEY", secret);
    Barge user = userOf(framework).with(variables(new AccessKey("OWNKEY", secret, "")));
    Path site = Files.createDirectory(scratch.resolve("site"));
    String clusters = user.environment().get("HADOOP_CONF_DIR");
    HadoopConfDir.write(
        site,
        Map.of(
            "fs.s3a.access.key",
            "OWNKEY",
            "fs.s3a.secret.key",
            secret,
            "fs.azure.account.key.a",
            secret));
    if (clusters != null) {
      for (String name : List.of("hdfs-site.xml", "mapred-site.xml", "yarn-site.xml")) {
        Files.copy(Path.of(clusters, name), site.resolve(name));
      }
    }
    return user.with("HADOOP_CONF_DIR", site.toString());
  }

  private void assertNoLeak(String secret, Barge.Started client) throws Exception {
    List<Path> traces =
        new ArrayList<>(framework.traces(Files.createTempDirectory(scratch, "staged")));
    traces.addAll(LeakScanner.shownBy(processes(framework)));
    traces.addAll(LeakScanner.shownBy(client.process().descendants().toList()));
    traces.addAll(List.of(client.err(), client.out(), scratch.resolve(".local")));

    assertThat(LeakScanner.find(source.root(), traces))
        .as("files with the job's name")
        .isNotEmpty();
    assertThat(LeakScanner.find(secret, traces)).isEmpty();
    List<Path> tickets = LeakScanner.find(LeakScanner.startOfTicketKey(), traces);
    // Those are the NodeManagers' private files, by which credentials reach a container.
    assertThat(tickets)
        .allMatch(file -> file.toString().matches(".*/(nmPrivate|usercache)/.*[._]tokens"));
    if (framework.engine().equals("mapreduce")) {
      assertThat(tickets).isNotEmpty();
    }
  }

  @Test
  void verifyFindsADifferenceByReading() throws Exception {
    String from = put(source, Map.of("same", noise(5000, 1), "other", noise(5000, 2)));
    s3.put(BUCKET, "same", noise(5000, 1));
    s3.put(BUCKET, "other", noise(5000, 3));

    Barge.Started client = startVerify("--read", from, TARGET);
    Run run = client.await().exits(1);

    assertThat(run.count("matched")).isOne();
    assertThat(run.count("different")).isOne();
    if (framework != null) {
      assertThat(framework.counter(application(client), "BYTES_CHECKED")).isEqualTo(20_000);
      assertVerifyEnded(application(client));
    }
  }

  Barge.Started startVerify(String... arguments) {
    return start(framework, "verify", 1, arguments);
  }

  void assertVerifyEnded(String application) throws Exception {
    framework.assertSucceeded(application);
  }

  @Test
  void aKilledClientLeavesNothingRunningAndMvResumesInsideItsFileOnThisEngine() throws Exception {
    Framework first = another();
    String from = put(source, Map.of("split", SPLIT));
    holdPartsAfter(2);
    Barge.Started killed = start(first, "mv", 1, from, TARGET);
    awaitRecordedParts(killed, 2);
    List<ProcessHandle> helpers = helpers(first, killed);

    killed.killWhen(() -> true);

    if (first != null) {
      awaitEnd(first, application(killed), helpers);
    }
    s3.faults().clear();
    Run run = start(framework, "mv", 1, from, TARGET).await().exits(0);
    assertThat(run.count("bytesResumed")).isEqualTo(2L * PART);
    assertThat(run.count("bytesSent")).isEqualTo(SPLIT.length - 2L * PART);
    assertBucketHolds(Map.of("split", SPLIT));
    assertThat(source.client().exists(source.path("split"))).isFalse();
  }

  private void awaitRecordedParts(Barge.Started client, int count) throws Exception {
    awaitAPart(client);
    awaitWhileRunning(client, () -> recordedParts() == count);
  }

  /** A running job locks its journal, so this reads a copy. */
  private int recordedParts() throws IOException {
    Path copy = Files.createTempDirectory(scratch, "journal");
    try (Stream<Path> files = Files.list(scratch.resolve(".local/state/barge/journals"))) {
      for (Path file : files.toList()) {
        Files.copy(
            file, copy.resolve(file.getFileName().toString().replaceFirst(".*\\.", "copy.")));
      }
    }
    try (Connection journal =
            DriverManager.getConnection("jdbc:sqlite:" + copy.resolve("copy.journal"));
        Statement query = journal.createStatement();
        ResultSet rows = query.executeQuery("SELECT count(*) FROM parts")) {
      return rows.getInt(1);
    } catch (SQLException copiedMidWrite) {
      return 0;
    }
  }

  private static List<ProcessHandle> helpers(@Nullable Framework on, Barge.Started client) {
    return on == null
        ? List.of()
        : Stream.concat(client.process().descendants(), workers(on).stream()).toList();
  }

  @Test
  void ctrlCStopsTheApplicationAndKeepsTheFinishedParts() throws Exception {
    String from = put(source, Map.of("split", SPLIT));
    holdPartsAfter(1);
    Barge.Started client = start(framework, "cp", 1, from, TARGET);
    awaitRecordedParts(client, 1);
    List<ProcessHandle> helpers = helpers(framework, client);

    // A terminal signals all its processes. A build in the background inherits an ignored SIGINT.
    boolean heeded = shell("kill -INT $$") != 0;
    StringBuilder group = new StringBuilder().append(client.process().pid());
    client.process().descendants().forEach(child -> group.append(' ').append(child.pid()));
    shell("kill -" + (heeded ? "INT " : "TERM ") + group);
    Run run = client.await().exits(heeded ? 130 : 143);

    assertThat(run.err()).contains("Interrupted").doesNotContain("ended before");
    if (framework != null) {
      awaitEnd(framework, application(client), helpers);
    }
    s3.faults().clear();
    assertThat(cp(from, TARGET).exits(0).count("bytesResumed")).isEqualTo(PART);
    assertBucketHolds(Map.of("split", SPLIT));
  }

  private static int shell(String command) throws IOException, InterruptedException {
    return new ProcessBuilder("sh", "-c", command).start().waitFor();
  }
}
