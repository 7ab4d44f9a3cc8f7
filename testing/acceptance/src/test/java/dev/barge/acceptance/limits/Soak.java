package dev.barge.acceptance.limits;

import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.TlsFront;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.S3Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * One long job from HDFS to S3 and one the other way, side by side, over TLS and through faults. It
 * runs only with {@code -Dtest=Soak}. {@code -Dsoak.seconds} sets the length, and with it the
 * number of files.
 */
class Soak extends FakeS3Fixture {
  private static final int SECONDS = Integer.getInteger("soak.seconds", 1200);
  private static final int FILES = 8 * SECONDS;
  private static final int SMALL_FILES_TO_A_LARGE_ONE = 300;
  private static final int SAMPLES = 60;
  private static final int SAMPLES_TO_A_DATANODE_RESTART = 14;

  private record Job(String source, String target, Barge.Started started, List<JvmUsage> samples) {}

  @Test
  @Timeout(value = 24, unit = TimeUnit.HOURS)
  void resourcesStayLevelAndTheResultVerifies() throws Exception {
    HdfsDirectory hdfs = HdfsDirectory.create();
    fill(hdfs);
    List<FaultRule> faults = injectFaults();
    List<Job> jobs = new ArrayList<>();
    try (TlsFront tls = TlsFront.start(scratch.resolve("tls"), s3.port())) {
      barge
          .with("AWS_ENDPOINT_URL", tls.endpoint().toString())
          .with("AWS_CA_BUNDLE", tls.pemFile().toString())
          .with("BARGE_OPTS", "-Xmx512m");
      // A first start is slow, and cannot be sampled until Java has taken over from the launcher.
      barge.start("--version").await().exits(0);
      jobs.add(start(hdfs.uri("up"), "s3://data/up"));
      jobs.add(start("s3://data/down", hdfs.uri("down")));
      watch(jobs, hdfs);
      for (Job job : jobs) {
        Run run = job.started().await().exits(0);
        System.out.print(run.out());
        assertThat(run.count("copied")).isEqualTo(FILES);
      }
      System.out.println("Faults: " + faults.stream().map(FaultRule::hits).toList());

      s3.faults().clear();
      for (Job job : jobs) {
        System.out.println(barge.run("verify", "--read", job.source(), job.target()).exits(0));
      }
      SoftAssertions softly = new SoftAssertions();
      jobs.forEach(job -> assertLevel(job, softly));
      softly.assertThat(faults).allMatch(rule -> rule.hits() > 0, "struck");
      // If the reply that starts an upload is lost, nobody learns its id, and it stays empty.
      softly.assertThat(s3.openUploads(BUCKET)).allMatch(open -> open.partNumbers().isEmpty());
      softly.assertAll();
    } finally {
      jobs.forEach(job -> job.started().process().destroyForcibly());
      hdfs.client().delete(hdfs.path(""), true);
    }
  }

  private static int size(int file) {
    return file % SMALL_FILES_TO_A_LARGE_ONE == 0 ? LARGE + file : 1 + file * 7919 % 40_000;
  }

  private static String name(int file) {
    return "%05d/%07d".formatted(file / 50, file);
  }

  private void fill(HdfsDirectory hdfs) {
    IntStream.range(0, FILES)
        .parallel()
        .forEach(
            file -> {
              s3.putSynthetic(BUCKET, "down/" + name(file), size(file), file);
              try {
                hdfs.write("up/" + name(file), noise(size(file), file));
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  /** About one request in nine goes wrong. The periods are primes, so that the faults mix. */
  private List<FaultRule> injectFaults() {
    Predicate<S3Request> any = request -> true;
    Predicate<S3Request> read = request -> request.operation() == GET_OBJECT;
    Predicate<S3Request> part = request -> request.operation() == UPLOAD_PART;
    Predicate<S3Request> put = request -> request.operation() == PUT_OBJECT;
    return List.of(
        every(3, r -> r.operation() == COMPLETE_MULTIPART_UPLOAD, Fault.dropReply()),
        every(7, part, Fault.flipUploadBit(12_345)),
        every(5, part, Fault.dropReply()),
        every(41, put, Fault.flipUploadBit(12_345)),
        every(43, read, Fault.flipDownloadBit(12_345)),
        every(47, read, Fault.cutDownload(10_000)),
        every(89, read, Fault.stallDownload(10_000)),
        every(37, any, Fault.dropReply()),
        every(53, any, Fault.internalError()),
        every(59, any, Fault.slowDown()),
        every(149, any, Fault.silence()));
  }

  /** Strikes the first request that it sees, and then one in each period. */
  private FaultRule every(int period, Predicate<S3Request> kind, Fault fault) {
    AtomicLong seen = new AtomicLong();
    return s3.faults()
        .onAnything()
        .where(request -> !request.key().isEmpty())
        .where(kind)
        .where(request -> seen.getAndIncrement() % period == 0)
        .inject(fault);
  }

  private Job start(String source, String target) {
    long bytes = IntStream.range(0, FILES).mapToLong(Soak::size).sum();
    Barge.Started started =
        barge.start(
            "cp",
            "--json",
            "-Dbarge.stall.seconds=5",
            "--bandwidth=" + bytes / SECONDS + "B",
            source,
            target);
    return new Job(source, target, started, new ArrayList<>());
  }

  /** Samples the jobs for the soak's length, and then lets them finish what faults delayed. */
  private void watch(List<Job> jobs, HdfsDirectory hdfs) throws Exception {
    for (int sample = 1; sample <= SAMPLES; sample++) {
      Thread.sleep(SECONDS * 1000L / SAMPLES);
      for (Job job : jobs) {
        Optional<JvmUsage> now = JvmUsage.of(job.started().process());
        now.ifPresent(job.samples()::add);
        now.ifPresent(usage -> System.out.println(job.target() + " " + usage));
      }
      s3.requests().clear();
      if (sample % SAMPLES_TO_A_DATANODE_RESTART == 0) {
        hdfs.cluster().cluster().restartDataNode(0, true);
      }
    }
    for (Job job : jobs) {
      job.started().process().waitFor(SECONDS, TimeUnit.SECONDS);
    }
  }

  private static void assertLevel(Job job, SoftAssertions softly) {
    softly.assertThat(job.samples()).hasSizeGreaterThan(SAMPLES / 2);
    assertLevel(job, softly, "heap KiB", JvmUsage::heapKib, 16 << 10);
    assertLevel(job, softly, "resident KiB", JvmUsage::residentKib, 32 << 10);
    assertLevel(job, softly, "threads", JvmUsage::threads, 16);
    assertLevel(job, softly, "sockets", JvmUsage::sockets, 16);
    assertLevel(job, softly, "descriptors", JvmUsage::descriptors, 16);
  }

  /**
   * The first quarter is warm-up. What is in flight comes and goes, but a leak lifts the floor: so
   * the last quarter's median may not pass the second quarter's peak by more than the slack.
   */
  private static void assertLevel(
      Job job, SoftAssertions softly, String what, ToLongFunction<JvmUsage> measure, long slack) {
    int quarter = job.samples().size() / 4;
    long[] early =
        job.samples().stream().skip(quarter).limit(quarter).mapToLong(measure).sorted().toArray();
    long[] late = job.samples().stream().skip(3L * quarter).mapToLong(measure).sorted().toArray();
    System.out.printf(
        "%s, %s: median %d, peak %d early; median %d, peak %d late%n",
        job.target(),
        what,
        early[quarter / 2],
        early[quarter - 1],
        late[late.length / 2],
        late[late.length - 1]);
    softly
        .assertThat(late[late.length / 2])
        .as("%s of the job to %s", what, job.target())
        .isLessThanOrEqualTo(early[quarter - 1] + slack);
  }
}
