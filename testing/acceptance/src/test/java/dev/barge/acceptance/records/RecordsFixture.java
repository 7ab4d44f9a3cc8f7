package dev.barge.acceptance.records;

import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** For tests of the history, reports and metrics. */
public abstract class RecordsFixture extends FakeS3Fixture {
  /** A step of a test. */
  interface Step {
    void run() throws Exception;
  }

  @BeforeEach
  final void chooseStateDirectory() {
    barge.with("BARGE_STATE_DIR", local("state"));
  }

  public static List<JsonNode> jsonLines(String text) {
    return text.lines().map(line -> new Run(0, line, "").json()).toList();
  }

  final String text(String name) throws IOException {
    return Files.readString(scratch.resolve(name));
  }

  final String lastState() {
    return barge.run("jobs", "last", "--json").json().required("state").asText();
  }

  /** The history's files and directories. */
  final List<Path> history() throws IOException {
    try (Stream<Path> paths = Files.walk(scratch.resolve("state/jobs"))) {
      return paths.toList();
    }
  }

  static void assertPrivate(Path path) throws IOException {
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
        .as(path.toString())
        .endsWith("------");
  }

  /** Copies one object in this JVM, and takes a step while its download waits. */
  final Run duringCopy(Step step, String... options) throws Exception {
    s3.put(BUCKET, "f", "bytes");
    CountDownLatch midway = new CountDownLatch(1);
    CountDownLatch stepTaken = new CountDownLatch(1);
    s3.faults()
        .on(GET_OBJECT)
        .inject(
            Fault.before(
                request -> {
                  midway.countDown();
                  stepTaken.await();
                }));
    String[] arguments =
        Stream.concat(Stream.of(options), Stream.of("s3://data/", local("out")))
            .toArray(String[]::new);
    CompletableFuture<Run> copy = CompletableFuture.supplyAsync(() -> cp(arguments));
    try {
      assertThat(midway.await(1, TimeUnit.MINUTES)).isTrue();
      step.run();
    } finally {
      stepTaken.countDown();
    }
    return copy.get();
  }

  /** Launches a copy of one object, and returns once its download hangs. */
  final Barge.Started hungCopy(String... options) throws InterruptedException {
    s3.put(BUCKET, "f", "bytes");
    CountDownLatch midway = new CountDownLatch(1);
    s3.faults().on(GET_OBJECT).inject(Fault.silence());
    s3.faults().on(GET_OBJECT).inject(Fault.before(request -> midway.countDown()));
    Barge.Started started =
        barge.start(
            Stream.concat(Stream.of("cp", "s3://data/", "out"), Stream.of(options))
                .toArray(String[]::new));
    if (!midway.await(1, TimeUnit.MINUTES)) {
      started.process().destroyForcibly();
      throw new AssertionError("No download began: " + started.await().err());
    }
    return started;
  }
}
