package dev.barge.acceptance.engines;

import static dev.barge.acceptance.support.FakeS3Fixture.assertSameBytes;
import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.PairFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.Subtree;
import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.run.Bandwidth;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens between a client and its workers, whichever engine starts them. */
@Tag("slow")
class WorkersTest extends PairFixture {
  private Run on(String engine, int workers, String command, String... options) {
    return run(
        command,
        Stream.concat(LoopbackEngine.options(engine, workers).stream(), Stream.of(options))
            .toArray(String[]::new));
  }

  private List<JsonNode> parts(String job) throws IOException {
    Run run = barge().run("jobs", job, "--parts").exits(0);
    return new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(run.out()).readAll();
  }

  private void fill(int smallFiles) throws IOException {
    source.put("large", LARGE);
    for (String name : serialNames("d/", smallFiles)) {
      source.put(name, noise(1000, name.hashCode()));
    }
  }

  private void assertCopied() throws IOException {
    assertThat(target.site.tree(Subtree.ROOT)).isEqualTo(source.site.tree(Subtree.ROOT));
    assertNothingLeftOver();
  }

  @ParameterizedTest
  @MethodSource("roundOfStores")
  void oneFilesPartsSpreadOverWorkersAndARerunStartsNone(Site.Type from, Site.Type to)
      throws IOException {
    pair(from, to);
    fill(20);

    // The cap keeps the first worker from finishing before the others have come.
    Run run = on("threads", 3, "cp", "--worker-bandwidth=24MiB");

    assertCounts(run, 21, 0, 0);
    assertCopied();
    assertThat(run.count("bytesSent")).isEqualTo(LARGE.length + 20_000);
    List<JsonNode> ofLarge = parts(run.json().required("application").textValue());
    ofLarge.removeIf(part -> !part.get("source").textValue().endsWith("large"));
    assertThat(ofLarge.stream().mapToLong(part -> part.get("length").longValue()).sum())
        .isEqualTo(LARGE.length);
    assertThat(ofLarge.stream().map(part -> part.get("worker").textValue()).distinct())
        .hasSizeGreaterThan(1);
    assertThat(ofLarge)
        .allSatisfy(
            part ->
                assertThat(part.get("readStart").longValue())
                    .isPositive()
                    .isLessThanOrEqualTo(part.get("writeEnd").longValue()));
    Run rerun = on("threads", 3, "cp");
    assertCounts(rerun, 0, 21, 0);
    assertThat(rerun.json().has("application")).isFalse();
    assertThat(on("threads", 2, "verify", "--read").exits(0).count("matched")).isEqualTo(21);
  }

  @Test
  void aKilledWorkersPartsGoToAnotherAndItsWorkFilesAreRemoved() throws Exception {
    pair(Site.Type.FAKE, Site.Type.HDFS);
    fill(0);
    FutureTask<Run> job =
        new FutureTask<>(() -> on("processes", 2, "cp", "--worker-bandwidth=16MiB"));
    new Thread(job).start();
    // One worker is given three of the four parts at most.
    while (fake().requests().count(Operation.GET_OBJECT) < 4 || target.workFiles().size() < 3) {
      assertThat(job.isDone()).isFalse();
      Thread.sleep(5);
    }

    LoopbackEngine.Processes.WORKERS.get(0).process().destroyForcibly();

    assertCounts(job.get(), 1, 0, 0);
    assertThat(job.get().err()).containsPattern("Worker node0:\\d+ .* Its work goes to others");
    assertCopied();
  }

  @Test
  void aWorkerThatWakesAfterItWasGivenUpWritesNothing() throws Exception {
    pair(Site.Type.FAKE, Site.Type.FAKE);
    separateKeys();
    source.put("f", noise(1000, 1));
    CompletableFuture<Process> frozen = new CompletableFuture<>();
    fake()
        .faults()
        .on(Operation.GET_OBJECT)
        .times(1)
        .inject(
            Fault.before(
                request -> {
                  Process worker = LoopbackEngine.Processes.WORKERS.get(0).process();
                  signal("STOP", worker);
                  frozen.complete(worker);
                }));
    CountDownLatch givenUp = new CountDownLatch(1);
    Job job =
        Job.copy(List.of(source.uri()), target.uri())
            .environment(barge().environment())
            .settings(settings)
            .settings(Map.of("barge.stall.seconds", "4"))
            .cluster(
                new ClusterOptions(
                    "processes",
                    1,
                    null,
                    1024,
                    1,
                    Map.of(),
                    false,
                    Bandwidth.UNLIMITED,
                    "127.0.0.1"))
            .build();
    Listener listener =
        new Listener() {
          @Override
          public void notice(String sentence) {
            if (sentence.contains("was silent for")) {
              givenUp.countDown();
            }
          }
        };

    try (Execution execution = new Execution(job, listener)) {
      FutureTask<Result> run = new FutureTask<>(execution::run);
      new Thread(run).start();
      givenUp.await();
      signal("CONT", frozen.get());

      assertThat(run.get().stoppedBy())
          .hasMessageContainingAll("application_1_0001", "no worker is left", "Run again");
    }
    assertThat(fake().requests().count(Operation.PUT_OBJECT)).isZero();
  }

  private static void signal(String name, Process process) throws Exception {
    assertThat(
            new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())
                .start()
                .waitFor())
        .isZero();
  }

  @Test
  void aPartThatHangsOnOneWorkerIsRecalledForAnother() throws IOException {
    pair(Site.Type.LOCAL, Site.Type.FAKE);
    fill(0);
    var hang = fake().faults().on(Operation.UPLOAD_PART).times(1).inject(Fault.silence());

    // Left alone, the part would not be tried again within the test's time.
    Run run = on("threads", 3, "cp", "-Dbarge.stall.seconds=9999", "--worker-bandwidth=48MiB");

    assertCounts(run, 1, 0, 0);
    assertThat(hang.hits()).isOne();
    assertCopied();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFileThatAppearsWhileItsTaskWaitsIsNotLost(boolean noClobber) throws IOException {
    pair(Site.Type.LOCAL, Site.Type.FAKE);
    source.put("a", noise(10, 1));
    source.put("b", noise(10, 2));
    // The one worker sends one at a time, and the client has looked for both by then.
    AtomicReference<String> rival = new AtomicReference<>();
    fake()
        .faults()
        .on(Operation.PUT_OBJECT)
        .times(1)
        .inject(
            Fault.before(
                request -> {
                  rival.set(request.key().endsWith("a") ? "b" : "a");
                  target.put(rival.get(), noise(5, 3));
                }));

    on(
            "threads",
            1,
            "cp",
            ONE_AT_A_TIME,
            noClobber ? "--no-clobber" : "--backup-dir=" + target.site.uri("old"))
        .exits(0);

    assertSameBytes(
        target.site.bytes((noClobber ? Subtree.ROOT : "old/") + rival.get()), noise(5, 3));
  }

  @Test
  void capsHoldForAllWorkersTogether() throws IOException {
    pair(Site.Type.LOCAL, Site.Type.FAKE);
    for (String name : serialNames("", 80)) {
      source.put(name, noise(200_000, 1));
    }

    Run bytes = on("threads", 4, "cp", "--bandwidth=10MiB").exits(0);
    fake().requests().clear();
    Run requests = on("threads", 4, "cp", "--overwrite", "--dst-requests=60").exits(0);

    assertThat(bytes.count("bytesSent")).isEqualTo(16_000_000).isLessThan(allowed(bytes, 10 * MIB));
    assertThat(requests.count("targetRequests"))
        .isEqualTo(fake().requests().count())
        .isGreaterThan(80)
        .isLessThan(allowed(requests, 60));
  }

  /** In the run's own duration, which a slow machine only raises. */
  private static long allowed(Run run, long perSecond) {
    return (long) (perSecond * (run.json().required("seconds").doubleValue() + 0.2));
  }

  @Test
  void aWorkersErrorReachesTheReportAndKeepsItsSource() throws IOException {
    pair(Site.Type.HDFS, Site.Type.FAKE);
    fill(3);
    refuseUpload(Subtree.ROOT + "d/0001");

    Run run = on("threads", 2, "mv");

    assertCounts(run, 3, 0, 1);
    assertThat(run.err()).containsPattern("d/0001: .*AccessDenied.* This was on node\\d");
    assertThat(source.fileNames()).containsExactly("d/0001");
    assertSameBytes(target.bytes("large"), LARGE);
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS", "FAKE"})
  void workersGoOnWithWhatAKilledEmbeddedJobLeft(Site.Type to) throws Exception {
    killedCopy(Site.Type.LOCAL, to);

    Run run = on("threads", 2, "cp");

    assertCounts(run, 1, 0, 0);
    assertThat(run.count("bytesResumed"))
        .isPositive()
        .isEqualTo(LARGE.length - run.count("bytesSent"));
    assertCopied();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--engine=threads --client-address=127.0.0.1 | is a local path",
        "--engine=tez --shared-paths | --engine: must be one of local,",
        "--workers=4 | --workers: is for a cluster",
        "--engine=threads --workers=0 | --workers: must be from 1",
        "--engine=threads --worker-memory=2048 | --worker-memory: must be a size with its unit",
        "--engine=threads --worker-bandwidth=5 | --worker-bandwidth: \"5\" has no unit",
        "--engine=threads --shared-paths --client-address=127.0.0.1:99999 | --client-address: takes HOST"
      })
  void aJobThatCannotRunOnAClusterIsRefused(String options, String message) throws IOException {
    pair(Site.Type.LOCAL, Site.Type.HDFS);
    source.put("f", noise(10, 1));

    assertThat(run("cp", options.split(" ", -1)).exits(2).err()).contains(message);
    assertThat(target.exists()).isFalse();
  }
}
