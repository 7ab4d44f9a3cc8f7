package dev.barge.acceptance.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Noise;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that end in their own CRC32C all have the same CRC32C, and are still told apart. */
@Tag("slow")
class EqualCrcTest extends FakeS3Fixture {
  private static final Instant LATER = Instant.parse("2100-01-01T00:00:00Z");

  private static byte[] sealed(int length, int seed) {
    byte[] bytes = Noise.noise(length, seed);
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length - 4);
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(length - 4, (int) crc.getValue());
    return bytes;
  }

  @Test
  void onLocalDiskWhateverTheirTimes() throws IOException {
    write("source", sealed(SMALL, 1));
    write("target", sealed(SMALL, 2));

    cp(local("source"), local("target")).exits(0);

    assertSameBytes(read("target"), sealed(SMALL, 1));
  }

  @ParameterizedTest
  @ValueSource(ints = {SMALL, LARGE})
  void whenTheSourceWasRewrittenAfterItsCopy(int length) throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    for (int version = 1; version <= 2; version++) {
      Files.setLastModifiedTime(Path.of(write("f", sealed(length, version))), FileTime.from(LATER));
      cp(local("f"), hdfs.uri("f")).exits(0);
      hdfs.client().setTimes(hdfs.path("f"), LATER.toEpochMilli() - 5000, -1);
      cp(hdfs.uri("f"), "s3://data/f").exits(0);

      assertSameBytes(s3.bytes(BUCKET, "f"), sealed(length, version));
      assertThat(cp(hdfs.uri("f"), "s3://data/f").exits(0).count("skipped")).isOne();
    }
  }

  @Test
  void whenABackDatedSourceIsNotTheVersionInTheLedger() throws IOException {
    for (int version = 1; version <= 2; version++) {
      Files.setLastModifiedTime(
          Path.of(write("f", sealed(SMALL, version))), FileTime.fromMillis(0));
      cp(local("f"), "s3://data/f").exits(0);
      assertSameBytes(s3.bytes(BUCKET, "f"), sealed(SMALL, version));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void withNoLedgerWhenTheCopyHasKeptATimeThatTellsNothing(boolean ahead) throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    for (int version = 1; version <= 2; version++) {
      // Either the copy is dated ahead, or the object is uploaded again with the time that it had.
      String source;
      if (ahead) {
        source = hdfs.write("source", sealed(SMALL, version));
        hdfs.client().setTimes(hdfs.path("source"), LATER.toEpochMilli(), -1);
      } else {
        source = "s3://data/f";
        Files.setLastModifiedTime(
            Path.of(write("f", sealed(SMALL, version))), FileTime.fromMillis(5));
        cp(local("f"), source).exits(0);
      }

      cp("--state-dir", local("state" + version), source, hdfs.uri("copy")).exits(0);

      assertSameBytes(hdfs.read("copy"), sealed(SMALL, version));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void withNoLedgerWhenAnOlderSourceHasTakenTheName(boolean toBucket) throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    String target = toBucket ? "s3://data/copy" : hdfs.uri("copy");
    // Larger than one part, so that no ETag is an MD5.
    for (int version = 1; version <= 2; version++) {
      String source = hdfs.write("source", sealed(LARGE, version));
      hdfs.client().setTimes(hdfs.path("source"), 9000 - 1000 * version, -1);
      String state = "--state-dir=" + local("state" + version);
      if (version == 2) {
        barge.run("verify", "--state-dir=" + local("other"), source, target).exits(1);
      }
      cp(state, source, target).exits(0);
      assertSameBytes(
          toBucket ? s3.bytes(BUCKET, "copy") : hdfs.read("copy"), sealed(LARGE, version));
    }
  }

  @Test
  void betweenBucketsByTheirEtags() throws IOException {
    cp(write("a", sealed(SMALL, 1)), "s3://data/source").exits(0);
    cp(write("b", sealed(SMALL, 2)), "s3://data/target").exits(0);
    assertThat(s3.crc32c(BUCKET, "source")).isEqualTo(s3.crc32c(BUCKET, "target"));

    cp("s3://data/source", "s3://data/target").exits(0);

    assertSameBytes(s3.bytes(BUCKET, "target"), sealed(SMALL, 1));
  }
}
