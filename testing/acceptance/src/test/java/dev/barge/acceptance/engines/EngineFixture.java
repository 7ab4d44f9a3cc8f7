package dev.barge.acceptance.engines;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Eventually;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.site.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;

/** Launches jobs on real engines, to the fake bucket. A null framework is the embedded engine. */
public abstract class EngineFixture extends FakeS3Fixture {
  protected static final String TARGET = "s3://" + BUCKET + "/";
  static final int PART = 8 * MIB;

  /** More than one worker is given at a time. */
  static final int PARTS = 6;

  protected static final byte[] SPLIT = noise(PARTS * PART, 1);

  /** So that the workers' archive is made once. */
  public static final Path CACHE = cache();

  private final CountDownLatch released = new CountDownLatch(1);
  private final List<Process> clients = new ArrayList<>();

  private static Path cache() {
    try {
      return Servers.directory("cache");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @AfterEach
  final void endClients() {
    release();
    clients.forEach(Process::destroyForcibly);
  }

  /** The command as a user of that cluster has it. */
  protected final Barge userOf(@Nullable Framework framework) {
    return new Barge(scratch)
        .with(barge.environment())
        .with("XDG_CACHE_HOME", CACHE.toString())
        .with("BARGE_JAVA_HOME", System.getProperty("java.home"))
        .with(framework == null ? Map.of() : framework.environment());
  }

  protected static List<String> arguments(String command, int workers, String... more) {
    List<String> all =
        new ArrayList<>(
            List.of(
                command,
                "--json",
                "--workers=" + workers,
                "--worker-memory=1GiB",
                "--client-address=localhost"));
    all.addAll(List.of(more));
    return all;
  }

  protected final Barge.Started start(
      Barge user, @Nullable Framework framework, List<String> arguments) {
    List<String> all = new ArrayList<>(arguments);
    all.add(1, "--engine=" + (framework == null ? "local" : framework.engine()));
    return kept(user.start(all.toArray(String[]::new)));
  }

  protected final Barge.Started start(
      @Nullable Framework framework, String command, int workers, String... more) {
    return start(userOf(framework), framework, arguments(command, workers, more));
  }

  /** It is killed if the test leaves it running. */
  protected final Barge.Started kept(Barge.Started client) {
    clients.add(client.process());
    return client;
  }

  /** Small files, and one that is split. */
  static Map<String, byte[]> tree() {
    Map<String, byte[]> tree = new TreeMap<>(Map.of("split", SPLIT));
    for (int i = 0; i < 30; i++) {
      tree.put("small/é " + i, noise(1000 + i, i));
    }
    return tree;
  }

  protected static String put(HdfsDirectory directory, Map<String, byte[]> tree)
      throws IOException {
    for (Map.Entry<String, byte[]> file : tree.entrySet()) {
      directory.write(file.getKey(), file.getValue());
    }
    return directory.uri("");
  }

  protected final void assertBucketHolds(Map<String, byte[]> tree) {
    assertThat(s3.keys(BUCKET)).containsExactlyInAnyOrderElementsOf(tree.keySet());
    tree.forEach((name, bytes) -> assertSameBytes(s3.bytes(BUCKET, name), bytes));
    assertThat(s3.openUploads(BUCKET)).isEmpty();
  }

  /** Lets this many parts pass, and leaves the others unanswered until {@link #release}. */
  protected final void holdPartsAfter(int count) {
    s3.faults().on(UPLOAD_PART).after(count).inject(Fault.before(request -> released.await()));
  }

  protected final void awaitAPart(Barge.Started client) throws Exception {
    awaitWhileRunning(client, () -> s3.requests().count(UPLOAD_PART) > 0);
  }

  protected final void release() {
    released.countDown();
  }

  final void awaitAllParts(Barge.Started client) throws Exception {
    awaitWhileRunning(
        client,
        () ->
            s3.requests().of(UPLOAD_PART).stream()
                    .map(part -> part.parameter("partNumber"))
                    .distinct()
                    .count()
                == PARTS);
  }

  protected static void awaitWhileRunning(Barge.Started client, Callable<Boolean> condition)
      throws Exception {
    Eventually.holds("the job is that far", () -> condition.call() || !client.process().isAlive());
    assertThat(client.process().isAlive())
        .as("running, after:%n%s", Files.readString(client.err()))
        .isTrue();
  }

  protected static String application(Barge.Started client) throws IOException {
    Matcher id = Pattern.compile("Running as ([\\w-]+)").matcher(Files.readString(client.err()));
    assertThat(id.find()).as("an application in:%n%s", Files.readString(client.err())).isTrue();
    return id.group(1);
  }

  static List<ProcessHandle> processes(Framework framework) {
    return framework.servers().stream().flatMap(ProcessHandle::descendants).toList();
  }

  protected static List<ProcessHandle> workers(Framework framework) {
    return processes(framework).stream()
        .filter(process -> process.info().commandLine().orElse("").endsWith("cli.Main worker"))
        .toList();
  }

  /** Waits until neither the application nor any of these processes is left. */
  static void awaitEnd(Framework framework, String application, List<ProcessHandle> processes)
      throws Exception {
    Eventually.holds("the application has ended", () -> framework.isOver(application));
    // One that nobody has reaped yet has no command.
    Eventually.holds(
        "its processes have ended",
        () -> processes.stream().noneMatch(process -> process.info().command().isPresent()));
  }
}
