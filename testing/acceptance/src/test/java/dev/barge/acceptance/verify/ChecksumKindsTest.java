package dev.barge.acceptance.verify;

import static dev.barge.acceptance.support.Noise.crc32c;
import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Run;
import dev.barge.store.Algorithm;
import dev.barge.store.Location;
import dev.barge.store.Providers;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.util.DataChecksum;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores whose checksums do not compare give no false mismatch, and no false match. */
@Tag("slow")
class ChecksumKindsTest extends FakeS3Fixture {
  /** In which a large object goes to local disk. */
  private static final int RANGES = 2;

  private void writeSources() throws IOException {
    write("in/empty", "");
    write("in/small", noise(SMALL, 1));
    write("in/large", noise(LARGE, 2));
  }

  private void assertBucketHoldsSources() throws IOException {
    for (String name : names("in")) {
      assertSameBytes(s3.bytes(BUCKET, name), read("in/" + name));
    }
  }

  @Test
  void hdfsFilesOfOtherCrcTypesAndBlockSizes() throws IOException {
    writeSources();
    HdfsDirectory crc32 = HdfsDirectory.create();
    HdfsDirectory crc32c = HdfsDirectory.create();

    cp("-Ddfs.checksum.type=CRC32", "-Ddfs.blocksize=2m", local("in"), crc32.uri("")).exits(0);
    cp("-Ddfs.checksum.type=CRC32C", "-Ddfs.blocksize=6m", crc32.uri(""), crc32c.uri("")).exits(0);
    cp(crc32.uri(""), "s3://data/").exits(0);

    assertBucketHoldsSources();
    assertSameBytes(crc32c.read("large"), read("in/large"));
    assertThat(crc32.client().getFileChecksum(crc32.path("large")).getAlgorithmName())
        .endsWith("CRC32");
    assertThat(crc32c.client().getFileChecksum(crc32c.path("large")).getAlgorithmName())
        .endsWith("CRC32C");
    assertThat(crc32.blockLengths("large")).hasSize(9);
    assertThat(crc32c.blockLengths("large")).hasSize(3);
    List<String> places = List.of(crc32.uri(""), crc32c.uri(""), "s3://data/");
    for (String from : places) {
      for (String to : places) {
        if (!from.equals(to)) {
          assertThat(cp(from, to).exits(0).count("skipped")).as("%s to %s", from, to).isEqualTo(3);
        }
      }
    }

    crc32c.write("small", noise(SMALL, 3));
    assertThat(cp(crc32c.uri(""), crc32.uri("")).exits(0).count("copied")).isOne();
    assertSameBytes(crc32.read("small"), noise(SMALL, 3));
  }

  /** Delta Lake writes its commits so. */
  @Test
  void aFileWithoutChecksumsSaysNothingOfTheOthers() throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    try (OutputStream out =
        hdfs.client()
            .createFile(hdfs.path("a-commit"))
            .checksumOpt(new Options.ChecksumOpt(DataChecksum.Type.NULL, 512))
            .build()) {
      out.write(1);
    }
    hdfs.write("data", new byte[1]);
    Settings settings = new Settings(Map.of(), Map.of(), Map.of(), new Secrets());
    Location location = Location.parse(hdfs.uri(""), settings.secrets());

    try (Store store = Providers.of(location, settings).open(location, settings)) {
      String root = hdfs.root().substring(1);
      assertThat(store.provenDetails(store.stat(root + "/a-commit")).checksums()).isEmpty();
      assertThat(store.provenDetails(store.stat(root + "/data")).checksums())
          .containsExactly(Algorithm.CRC32C.of(new byte[1]));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "OPAQUE_ETAGS, server-crc32c",
    "REJECTS_AWS_CHUNKED, server-crc32c",
    "IGNORES_CHECKSUMS, server-md5",
    "REJECTS_CHECKSUMS_WITH_400, server-md5",
    "REJECTS_CHECKSUMS_WITH_501, server-md5",
    "IGNORES_CHECKSUMS IGNORES_CONTENT_MD5 OPAQUE_ETAGS, read-back"
  })
  void everyServerGetsVerifiedCopies(String quirks, String verifiedBy) throws IOException {
    Stream.of(quirks.split(" ", -1)).map(Quirk::valueOf).forEach(s3::enable);
    writeSources();

    Run run = cp(local("in"), "s3://data/").exits(0);

    assertThat(run.json().path("verifiedBy").path(verifiedBy).asInt()).as(run.out()).isEqualTo(3);
    assertBucketHoldsSources();
    assertThat(cp(local("in"), "s3://data/").exits(0).count("skipped")).isEqualTo(3);

    s3.createBucket("other");
    cp("s3://data/", "s3://other/").exits(0);
    cp("s3://other/", local("out")).exits(0);
    for (String name : names("in")) {
      assertSameBytes(read("out/" + name), read("in/" + name));
    }

    write("in/small", noise(SMALL, 3));
    write("in/large", noise(LARGE, 4));
    assertThat(cp(local("in"), "s3://data/").exits(0).count("copied")).isEqualTo(2);
    assertBucketHoldsSources();
  }

  @ParameterizedTest
  @ValueSource(strings = {"NONE", "CRC32", "CRC32C", "CRC64NVME", "SHA1", "SHA256"})
  void objectsOfOtherToolsAreDownloadedOnceIfTheyHaveAChecksum(String algorithm)
      throws IOException {
    s3.put(BUCKET, "small", noise(SMALL, 1), Map.of("x-amz-checksum-algorithm", algorithm));
    s3.put(
        BUCKET,
        "large",
        noise(LARGE, 2),
        Map.of("x-amz-checksum-algorithm", algorithm, "x-amz-server-side-encryption", "aws:kms"));

    cp("s3://data/", local("out")).exits(0);

    assertSameBytes(read("out/small"), noise(SMALL, 1));
    assertSameBytes(read("out/large"), noise(LARGE, 2));
    // Without TLS, the ranges of an object with no checksum at all are each read twice.
    assertThat(s3.requests().count(Operation.GET_OBJECT))
        .isEqualTo(algorithm.equals("NONE") ? 1 + 2 * RANGES : 1 + RANGES);
    assertThat(cp("s3://data/", local("out")).exits(0).count("skipped")).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {SMALL, LARGE})
  void encodedObjectKeepsItsBytesAndHeaders(int size) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(noise(size, 1));
    }
    Map<String, String> headers =
        Map.of(
            "content-encoding",
            "gzip",
            "content-type",
            "text/csv",
            "cache-control",
            "max-age=60",
            "x-amz-meta-owner",
            "team a");
    s3.put(BUCKET, "f", zipped.toByteArray(), headers);

    cp("s3://data/f", local("f")).exits(0);
    cp("s3://data/f", "s3://data/by-server").exits(0);
    s3.faults().on(COPY_OBJECT).inject(Fault.error(501, "NotImplemented"));
    assertThat(cp("s3://data/f", "s3://data/by-client").exits(0).count("bytesSent"))
        .isEqualTo(zipped.size());

    assertSameBytes(read("f"), zipped.toByteArray());
    for (String key : List.of("by-server", "by-client")) {
      assertSameBytes(s3.bytes(BUCKET, key), zipped.toByteArray());
      assertThat(s3.headers(BUCKET, key)).containsAllEntriesOf(headers);
    }
  }
}
