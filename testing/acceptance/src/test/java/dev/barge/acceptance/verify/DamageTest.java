package dev.barge.acceptance.verify;

import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.MinioBucket;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.FaultProxy;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.site.Servers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged bytes are caught, and never stay under a final name. */
class DamageTest extends FakeS3Fixture {
  private static final int OFFSET = 100_000;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "IGNORES_CHECKSUMS",
        "REJECTS_CHECKSUMS_WITH_400",
        "IGNORES_CHECKSUMS IGNORES_CONTENT_MD5",
        "IGNORES_CHECKSUMS IGNORES_CONTENT_MD5 OPAQUE_ETAGS"
      })
  void flippedUploadIsSentAgainOrFails(String quirks) throws IOException {
    Stream.of(quirks.split(" ", -1))
        .filter(name -> !name.isEmpty())
        .map(Quirk::valueOf)
        .forEach(s3::enable);
    write("in/small", noise(SMALL, 1));
    write("in/large", noise(LARGE, 2));
    FaultRule whole = s3.faults().on(PUT_OBJECT).times(2).inject(Fault.flipUploadBit(OFFSET));
    FaultRule part = s3.faults().on(UPLOAD_PART).times(1).inject(Fault.flipUploadBit(OFFSET));

    cp(local("in"), "s3://data/once").exits(0);
    s3.faults().on(PUT_OBJECT, UPLOAD_PART).inject(Fault.flipUploadBit(OFFSET));
    Run always = cp("-Dbarge.attempts=2", local("in"), "s3://data/always").exits(1);

    assertThat(whole.hits() + part.hits()).isEqualTo(3);
    assertSameBytes(s3.bytes(BUCKET, "once/small"), read("in/small"));
    assertSameBytes(s3.bytes(BUCKET, "once/large"), read("in/large"));
    assertThat(always.count("failed")).isEqualTo(2);
    assertThat(s3.keys(BUCKET)).containsExactly("once/large", "once/small");
    assertThat(s3.openUploads(BUCKET)).isEmpty();
  }

  /** Ranges add up to a CRC, but not to a SHA or to the MD5 in the ETag. */
  @ParameterizedTest
  @CsvSource({
    "false,CRC32C",
    "true,CRC32C",
    "true,CRC64NVME",
    "false,NONE",
    "true,NONE",
    "true,SHA256"
  })
  @Tag("slow")
  void flippedOrCutDownloadIsReadAgain(boolean split, String algorithm) throws IOException {
    byte[] bytes = noise(split ? LARGE : SMALL, 1);
    s3.put(BUCKET, "f", bytes, Map.of("x-amz-checksum-algorithm", algorithm));
    HdfsDirectory hdfs = HdfsDirectory.create();

    for (String target : List.of(local("f"), hdfs.uri("f"))) {
      for (Fault fault : List.of(Fault.flipDownloadBit(OFFSET), Fault.cutDownload(OFFSET))) {
        FaultRule rule = s3.faults().on(GET_OBJECT).times(1).inject(fault);
        cp("--overwrite", "s3://data/f", target).exits(0);
        assertThat(rule.hits()).isOne();
        assertSameBytes(target.startsWith("hdfs:") ? hdfs.read("f") : read("f"), bytes);
      }
    }
    assertThat(hdfs.names()).containsExactly("f");
  }

  /** The ETag of an object that is encrypted with a KMS key is no MD5. */
  @ParameterizedTest
  @ValueSource(ints = {SMALL, LARGE})
  void flippedDownloadWithNoChecksumIsCaughtBySecondRead(int size) throws IOException {
    byte[] bytes = noise(size, 1);
    s3.put(
        BUCKET,
        "f",
        bytes,
        Map.of("x-amz-checksum-algorithm", "NONE", "x-amz-server-side-encryption", "aws:kms"));
    s3.createBucket("other");
    s3.faults().on(Operation.COPY_OBJECT).inject(Fault.error(501, "NotImplemented"));

    for (String target : List.of(local("f"), "s3://other/f")) {
      FaultRule rule = s3.faults().on(GET_OBJECT).times(1).inject(Fault.flipDownloadBit(OFFSET));
      cp("s3://data/f", target).exits(0);
      assertThat(rule.hits()).isOne();
    }

    assertSameBytes(read("f"), bytes);
    assertSameBytes(s3.bytes("other", "f"), bytes);
  }

  @ParameterizedTest
  @ValueSource(ints = {SMALL, LARGE})
  void soIsOneOfAFileThatIsCompressedOnTheWay(int size) throws IOException {
    byte[] bytes = noise(size, 1);
    s3.put(
        BUCKET,
        "f",
        bytes,
        Map.of("x-amz-checksum-algorithm", "NONE", "x-amz-server-side-encryption", "aws:kms"));
    // The first read is only of the few bytes that tell the format.
    s3.faults().on(GET_OBJECT).times(2).inject(Fault.flipDownloadBit(OFFSET));

    cp("--codec=gzip", "s3://data/", local("out")).exits(0);

    assertSameBytes(
        new GZIPInputStream(new ByteArrayInputStream(read("out/f.gz"))).readAllBytes(), bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CRC32C", "NONE", "SHA256"})
  void flippedPartOnItsWayBetweenBucketsIsReadAgain(String algorithm) {
    byte[] bytes = noise(LARGE, 1);
    s3.put(BUCKET, "f", bytes, Map.of("x-amz-checksum-algorithm", algorithm));
    s3.createBucket("other");
    // With another key for the source, the server cannot be asked to do the copying.
    s3.accounts().addKey("SOURCEKEY", "source-secret");
    FaultRule rule = s3.faults().on(GET_OBJECT).times(1).inject(Fault.flipDownloadBit(OFFSET));

    cp(
            "--src-conf=fs.s3a.access.key=SOURCEKEY",
            "--src-conf=fs.s3a.secret.key=source-secret",
            "s3://data/f",
            "s3://other/f")
        .exits(0);

    assertThat(rule.hits()).isOne();
    assertSameBytes(s3.bytes("other", "f"), bytes);
    assertThat(s3.openUploads("other")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {SMALL, LARGE})
  void downloadThatIsAlwaysDamagedLeavesTheOldFile(int size) throws IOException {
    s3.put(BUCKET, "f", noise(size, 1));
    write("out/f", "old");

    for (Fault fault : List.of(Fault.flipDownloadBit(OFFSET), Fault.cutDownload(OFFSET))) {
      s3.faults().clear();
      s3.faults().on(GET_OBJECT).inject(fault);
      assertThat(cp("-Dbarge.attempts=2", "s3://data/f", local("out/f")).exits(1).err())
          .contains("s3://data/f");
      assertThat(scratch.resolve("out/f")).hasContent("old");
      assertThat(names("out")).containsExactly("f");
    }
  }

  @Test
  void serverThatIgnoresRangesGivesNoWrongFile() throws IOException {
    s3.enable(Quirk.IGNORES_RANGE);
    s3.put(BUCKET, "f", noise(LARGE, 1));

    assertThat(cp("s3://data/", local("out")).exits(1).err()).contains("range");
    assertThat(names("out")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {SMALL, LARGE})
  void badNetworkBeforeMinio(int size) throws IOException {
    MinioBucket bucket = MinioBucket.create(Servers.minio());
    byte[] bytes = noise(size, 1);
    try (FaultProxy proxy = FaultProxy.start(bucket.server().endpoint().getPort())) {
      barge.with(bucket.variables()).with("AWS_ENDPOINT_URL", proxy.endpoint().toString());

      proxy.flipUploadBit(OFFSET, 2);
      cp(write("f", bytes), bucket.uri("f")).exits(0);
      proxy.flipDownloadBit(OFFSET, 1);
      cp(bucket.uri("f"), local("flipped")).exits(0);
      proxy.cutDownload(OFFSET, 1);
      cp(bucket.uri("f"), local("cut")).exits(0);
      proxy.stallDownload(OFFSET, 1);
      cp("-Dbarge.stall.seconds=2", bucket.uri("f"), local("stalled")).exits(0);

      assertThat(proxy.faultsInjected()).isEqualTo(5);
    }
    assertSameBytes(bucket.read("f"), bytes);
    for (String name : List.of("flipped", "cut", "stalled")) {
      assertSameBytes(read(name), bytes);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {SMALL, LARGE})
  void corruptHdfsReplicaFailsItsFileAlone(int size) throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    hdfs.write("good", noise(SMALL, 1));
    hdfs.write("bad", noise(size, 2));
    ExtendedBlock block =
        hdfs.client()
            .getClient()
            .getLocatedBlocks(hdfs.path("bad").toString(), 0)
            .get(0)
            .getBlock();
    try (RandomAccessFile replica =
        new RandomAccessFile(hdfs.cluster().cluster().getBlockFile(0, block), "rw")) {
      replica.seek(OFFSET);
      replica.write(~noise(size, 2)[OFFSET]);
    }

    Run run = cp("-Ddfs.client.retry.window.base=1", hdfs.uri(""), "s3://data/").exits(1);

    assertThat(run.err()).contains(hdfs.uri("bad"), "fsck");
    assertThat(s3.keys(BUCKET)).containsExactly("good");
    assertThat(s3.openUploads(BUCKET)).isEmpty();
  }
}
