package dev.barge.acceptance.copy;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.CREATE_MULTIPART_UPLOAD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.MinioBucket;
import dev.barge.testkit.site.Servers;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Up to a bucket, across it by the server, and down again. */
@Tag("slow")
class BucketRoundTripTest extends FakeS3Fixture {
  /**
   * Nothing, one byte, and either side of a part, of the size that is split, and of three parts.
   */
  private static final List<Integer> SIZES =
      List.of(
          0,
          1,
          8 * MIB - 1,
          8 * MIB,
          8 * MIB + 1,
          16 * MIB - 1,
          16 * MIB,
          16 * MIB + 1,
          24 * MIB - 1,
          24 * MIB,
          24 * MIB + 1);

  @BeforeEach
  void writeSources() throws IOException {
    for (int size : SIZES) {
      write("in/" + size, noise(size, size));
    }
  }

  @Test
  void sizesAroundThresholdsSurviveTheFakeAndHdfs() throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();

    cp(local("in"), "s3://data/a").exits(0);
    assertThat(cp("s3://data/a", "s3://data/b").exits(0).count("bytesSent")).isZero();
    cp("s3://data/b", hdfs.uri("")).exits(0);
    cp(hdfs.uri(""), local("out")).exits(0);

    for (int size : SIZES) {
      byte[] expected = read("in/" + size);
      assertSameBytes(s3.bytes(BUCKET, "b/" + size), expected);
      assertSameBytes(hdfs.read("" + size), expected);
      assertSameBytes(read("out/" + size), expected);
    }
    assertThat(s3.requests().count(CREATE_MULTIPART_UPLOAD)).isEqualTo(4);
    assertThat(s3.openUploads(BUCKET)).isEmpty();
  }

  @Test
  void sizesAroundThresholdsSurviveMinio() throws IOException {
    MinioBucket bucket = MinioBucket.create(Servers.minio());
    barge.with(bucket.variables());

    cp(local("in"), bucket.uri("a")).exits(0);
    assertThat(cp(bucket.uri("a"), bucket.uri("b")).exits(0).count("bytesSent")).isZero();
    cp(bucket.uri("b"), local("out")).exits(0);

    for (int size : SIZES) {
      byte[] expected = read("in/" + size);
      assertSameBytes(bucket.read("b/" + size), expected);
      assertSameBytes(read("out/" + size), expected);
    }
    assertThat(cp(local("in"), bucket.uri("b")).exits(0).count("skipped")).isEqualTo(SIZES.size());
  }
}
