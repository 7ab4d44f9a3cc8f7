package dev.barge.acceptance.faults;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.ABORT_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART_COPY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Errors, throttling and lost replies from a bucket. */
class ServerErrorTest extends FakeS3Fixture {
  private final byte[] large = noise(LARGE, 1);

  @ParameterizedTest
  @EnumSource(names = {"CREATE_MULTIPART_UPLOAD", "COMPLETE_MULTIPART_UPLOAD"})
  void errorUnderStatus200IsRetried(Operation operation) throws IOException {
    FaultRule fault =
        s3.faults().on(operation).times(2).inject(Fault.errorAfter200("InternalError"));

    cp(write("f", large), "s3://data/f").exits(0);

    assertThat(fault.hits()).isEqualTo(2);
    assertSameBytes(s3.bytes(BUCKET, "f"), large);
  }

  @Test
  void lastingErrorUnderStatus200IsNeverCountedAsDone() throws IOException {
    s3.put(BUCKET, "source", "bytes");
    s3.faults()
        .on(COMPLETE_MULTIPART_UPLOAD, COPY_OBJECT)
        .inject(Fault.errorAfter200("InternalError"));

    for (String source : List.of(write("f", large), "s3://data/source")) {
      Run run = cp("-Dbarge.attempts=2", source, "s3://data/f").exits(1);
      assertThat(run.count("copied")).isZero();
      assertThat(run.err()).contains("s3://data/f", "InternalError");
    }

    assertThat(s3.keys(BUCKET)).containsExactly("source");

    s3.faults().clear();
    Run rerun = cp(local("f"), "s3://data/f").exits(0);
    assertThat(rerun.count("bytesSent")).isZero();
    assertSameBytes(s3.bytes(BUCKET, "f"), large);
    assertThat(s3.openUploads(BUCKET)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {SMALL, 1025L * MIB})
  void errorUnderStatus200OfAServerSideCopyIsRetried(long size) {
    s3.putSynthetic(BUCKET, "source", size, 1);
    FaultRule fault =
        s3.faults()
            .on(COPY_OBJECT, UPLOAD_PART_COPY)
            .times(2)
            .inject(Fault.errorAfter200("InternalError"));

    cp("s3://data/source", "s3://data/f").exits(0);

    assertThat(fault.hits()).isEqualTo(2);
    assertThat(s3.crc32c(BUCKET, "f")).isEqualTo(s3.crc32c(BUCKET, "source"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void lostReplyToCompleteCostsNoSecondUpload(boolean keepsChecksums) throws IOException {
    if (!keepsChecksums) {
      s3.enable(Quirk.IGNORES_CHECKSUMS);
    }
    FaultRule fault = s3.faults().on(COMPLETE_MULTIPART_UPLOAD).times(1).inject(Fault.dropReply());

    Run run = cp(write("f", large), "s3://data/f").exits(0);

    assertThat(fault.hits()).isOne();
    assertThat(run.count("bytesSent")).isEqualTo(LARGE);
    assertSameBytes(s3.bytes(BUCKET, "f"), large);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void uploadAbortedByAnotherIsNotTakenForALostReply(boolean replacing) throws IOException {
    if (replacing) {
      s3.put(BUCKET, "f", noise(LARGE, 2));
    }
    s3.faults().on(COMPLETE_MULTIPART_UPLOAD).inject(Fault.error(404, "NoSuchUpload"));

    assertThat(cp(write("f", large), "s3://data/f").exits(1).err()).contains("aborted the upload");
    assertThat(s3.exists(BUCKET, "f")).isEqualTo(replacing);
  }

  @Test
  void uploadThatCannotBeAbortedIsReported() throws IOException {
    s3.faults().on(UPLOAD_PART, ABORT_MULTIPART_UPLOAD).inject(Fault.accessDenied());

    assertThat(cp(write("f", large), "s3://data/f").exits(1).err())
        .contains("could not be removed");
    assertThat(s3.openUploads(BUCKET)).hasSize(1);
  }

  @Test
  void badObjectsFailAlone() throws IOException {
    for (int i = 0; i < 100; i++) {
      s3.put(BUCKET, "k" + i, "text " + i);
    }
    FaultRule denied = s3.faults().on(GET_OBJECT).key("k13").inject(Fault.accessDenied());
    FaultRule broken = s3.faults().on(GET_OBJECT).key("k77").inject(Fault.internalError());

    Run run = cp("-Dbarge.attempts=3", "s3://data/", local("out")).exits(1);

    assertThat(run.count("copied")).isEqualTo(98);
    assertThat(run.count("failed")).isEqualTo(2);
    assertThat(run.err())
        .contains("s3://data/k13: access denied", "s3://data/k77: the server failed");
    assertThat(names("out")).hasSize(98).doesNotContain("k13", "k77");
    assertThat(denied.hits()).isOne();
    assertThat(broken.hits()).isEqualTo(3);
  }

  @Test
  void longThrottlingIsNamedOnce() throws IOException {
    s3.faults().on(PUT_OBJECT).times(6).inject(Fault.error(503, "SlowDown"));

    assertThat(cp(write("f", "text"), "s3://data/f").exits(0).err())
        .containsOnlyOnce("Waiting, and trying again: s3://data/f")
        .contains("SlowDown");
  }

  @ParameterizedTest
  @CsvSource({"503,SlowDown", "429,TooManyRequests"})
  void throttlingLowersConcurrencyAndUsesUpNoAttempts(int status, String code) throws IOException {
    for (int i = 0; i < 100; i++) {
      write("in/" + i, "text " + i);
    }
    // Refusals come in rounds, so this many outlast several of the controller's decisions.
    FaultRule throttle = s3.faults().on(PUT_OBJECT).times(200).inject(Fault.error(status, code));
    AtomicInteger inFlight = new AtomicInteger();
    AtomicInteger peak = new AtomicInteger();
    s3.faults()
        .on(PUT_OBJECT)
        .after(200)
        .times(32)
        .inject(
            Fault.before(
                request -> {
                  peak.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
                  Thread.sleep(100);
                  inFlight.decrementAndGet();
                }));

    cp("-Dbarge.attempts=1", local("in"), "s3://data/").exits(0);

    assertThat(throttle.hits()).isEqualTo(200);
    assertThat(peak.get()).isBetween(1, 16);
    assertThat(s3.keys(BUCKET))
        .hasSize(100)
        .allMatch(key -> s3.text(BUCKET, key).equals("text " + key));
  }
}
