package dev.barge.acceptance.limits;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.crc32c;
import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART_COPY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.testkit.objectstore.Action;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Quirk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Huge files and many files, in bounded memory and few requests. */
@Tag("slow")
class ScaleTest extends FakeS3Fixture {
  private static final long GIB = 1L << 30;
  private static final long HUGE = Long.getLong("huge.gibibytes", 2) * GIB + 1;

  /** The temporary directory does not exist, so nothing can be staged there. */
  private Barge withHeap(String size) {
    return barge.with("BARGE_OPTS", "-Xmx" + size + " -Djava.io.tmpdir=" + local("absent"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void hugeFileStreamsBothWays(boolean viaHdfs) throws IOException {
    s3.enable(Quirk.DISCARDS_UPLOADS);
    s3.putSynthetic(BUCKET, "f", HUGE, 1);
    HdfsDirectory hdfs = HdfsDirectory.create();
    String middle = viaHdfs ? hdfs.uri("f") : local("f");
    try {
      withHeap("512m").launch("cp", "-Ddfs.blocksize=128m", "s3://data/f", middle).exits(0);
      assertThat(s3.requests().peakInFlight()).isGreaterThan(1);
      assertThat(
              crc32c(
                  viaHdfs
                      ? hdfs.client().open(hdfs.path("f"))
                      : Files.newInputStream(Path.of(middle))))
          .isEqualTo(s3.crc32c(BUCKET, "f"));
      s3.requests().clear();

      withHeap("512m").launch("cp", middle, "s3://data/back").exits(0);
    } finally {
      hdfs.client().delete(hdfs.path(""), true);
    }

    assertThat(s3.requests().peakInFlight()).isGreaterThan(1);
    assertThat(s3.size(BUCKET, "back")).isEqualTo(HUGE);
    assertThat(s3.crc32c(BUCKET, "back")).isEqualTo(s3.crc32c(BUCKET, "f"));
    assertThat(scratch.resolve("absent")).doesNotExist();
  }

  /** The larger would be 12,800 parts of the usual size. */
  @ParameterizedTest
  @ValueSource(longs = {6 * GIB, 200 * GIB})
  void serverCopiesWhatOneRequestCannot(long size) {
    s3.putSynthetic(BUCKET, "f", size, 1);

    assertThat(cp("s3://data/f", "s3://data/copy").exits(0).count("bytesSent")).isZero();

    assertThat(s3.requests().count(GET_OBJECT)).isZero();
    assertThat(s3.requests().count(UPLOAD_PART_COPY)).isBetween(2, 10_000);
    assertThat(s3.size(BUCKET, "copy")).isEqualTo(size);
    assertThat(s3.crc32c(BUCKET, "copy")).isEqualTo(s3.crc32c(BUCKET, "f"));
  }

  @Test
  void clientSendsThePartsThatTheServerWillNotCopy() {
    s3.enable(Quirk.DISCARDS_UPLOADS);
    s3.putSynthetic(BUCKET, "f", GIB + 1, 1);
    s3.faults().on(UPLOAD_PART_COPY).after(100).inject(Fault.error(501, "NotImplemented"));

    assertThat(cp("s3://data/f", "s3://data/copy").exits(0).count("bytesSent"))
        .isBetween(1L, GIB / 2);
    assertThat(s3.crc32c(BUCKET, "copy")).isEqualTo(s3.crc32c(BUCKET, "f"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void partTooBigToBufferIsStreamed(boolean serverKnowsCrc32c) throws IOException {
    if (!serverKnowsCrc32c) {
      s3.enable(Quirk.IGNORES_CHECKSUMS);
    }
    byte[] bytes = noise(41 * MIB, 1);
    FaultRule flip = s3.faults().on(UPLOAD_PART).times(1).inject(Fault.flipUploadBit(1));

    withHeap("24m").launch("cp", write("f", bytes), "s3://data/f").exits(0);

    assertThat(flip.hits()).isOne();
    assertSameBytes(s3.bytes(BUCKET, "f"), bytes);
  }

  @Test
  void smallFileCostsOneRequestAndNoRightToDelete() throws IOException {
    int files = 10_000;
    for (int i = 0; i < files; i++) {
      write("in/" + i % 100 + "/" + i, i % 100 + "/" + i);
    }
    s3.accounts().deny(FakeS3.KEY, Action.DELETE_OBJECT, Action.CREATE_BUCKET);

    cp(local("in"), "s3://data/").exits(0);

    assertThat(s3.requests().count(PUT_OBJECT)).isEqualTo(files);
    assertThat(s3.requests().count()).isLessThan(files + 10);
    assertThat(s3.keys(BUCKET)).hasSize(files).allMatch(key -> s3.text(BUCKET, key).equals(key));
  }
}
