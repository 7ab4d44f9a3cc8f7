package dev.barge.acceptance.support;

import static dev.barge.acceptance.support.Noise.MIB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.objectstore.AccessKey;
import dev.barge.testkit.objectstore.FakeS3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a scratch directory, its own fake with one bucket, and a command aimed at it. */
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class FakeS3Fixture {
  protected static final String BUCKET = "data";

  /** Sent in one request. */
  protected static final int SMALL = 300_000;

  /** Split in every store, into three parts in a bucket. */
  protected static final int LARGE = 17 * MIB;

  @TempDir protected Path scratch;
  protected FakeS3 s3;
  protected Barge barge;

  @BeforeEach
  final void startFake() {
    s3 = FakeS3.start();
    s3.createBucket(BUCKET);
    barge = keyless().with(variables(FakeS3.KEY));
  }

  @AfterEach
  final void stopFake() {
    s3.close();
  }

  protected final Barge keyless() {
    return new Barge(scratch).with("AWS_ENDPOINT_URL", s3.endpoint().toString());
  }

  public static Map<String, String> variables(AccessKey key) {
    return Map.of(
        "AWS_ACCESS_KEY_ID",
        key.id(),
        "AWS_SECRET_ACCESS_KEY",
        key.secret(),
        "AWS_SESSION_TOKEN",
        key.sessionToken());
  }

  /** Runs {@code cp --json} in this JVM. */
  protected final Run cp(String... arguments) {
    return barge.run(
        Stream.concat(Stream.of("cp", "--json"), Stream.of(arguments)).toArray(String[]::new));
  }

  protected final String local(String name) {
    return scratch.resolve(name).toString();
  }

  /** Writes a local file, and returns its path. */
  protected final String write(String name, byte[] bytes) throws IOException {
    Path file = scratch.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes).toString();
  }

  protected final String write(String name, String text) throws IOException {
    return write(name, text.getBytes(UTF_8));
  }

  protected final byte[] read(String name) throws IOException {
    return Files.readAllBytes(scratch.resolve(name));
  }

  /** What a local directory holds, hidden files included. */
  protected final List<String> names(String directory) throws IOException {
    try (Stream<Path> children = Files.list(scratch.resolve(directory))) {
      return children.map(child -> child.getFileName().toString()).toList();
    }
  }

  /** Unlike AssertJ's own comparison, this is quick on large arrays and does not print them. */
  public static void assertSameBytes(byte[] actual, byte[] expected) {
    assertThat(Arrays.mismatch(actual, expected))
        .as("offset of the first difference")
        .isEqualTo(-1);
  }
}
