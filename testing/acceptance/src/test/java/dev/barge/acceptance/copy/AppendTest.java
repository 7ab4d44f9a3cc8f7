package dev.barge.acceptance.copy;

import static dev.barge.acceptance.support.FakeS3Fixture.assertSameBytes;
import static dev.barge.acceptance.support.Noise.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.Noise;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.OssDialect;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.OssCosSites;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that have grown. */
@Tag("slow")
class AppendTest extends SiteFixture {
  private static final byte[] BYTES = Noise.noise(18 * MIB, 6);

  private Site source;
  private Site target;

  private static byte[] start(int length) {
    return Arrays.copyOf(BYTES, length);
  }

  private Run append(byte[] content, List<String> options) throws IOException {
    source.put("s/f", content);
    Run run =
        cp(
            Stream.concat(options.stream(), Stream.of("--append", source.uri("s"), target.uri("t")))
                .toArray(String[]::new));
    run.exits(0);
    assertSameBytes(target.bytes("t/f"), content);
    return run;
  }

  private Run append(byte[] content, String... options) throws IOException {
    return append(content, List.of(options));
  }

  @ParameterizedTest
  @MethodSource("fileSystemDirections")
  void onlyTheTailIsSent(Site.Type from, Site.Type to) throws IOException {
    source = site(from);
    target = site(to);
    target.put("t/f", start(1000));

    Run run = append(start(1300));

    assertThat(List.of(run.count("bytesSent"), run.count("bytesResumed")))
        .containsExactly(300L, 1000L);
    assertThat(run.count("replaced")).isOne();
    assertThat(run.err()).contains("Appended to 1 file").doesNotContain("Replaced", "Resumed");
    assertThat(append(start(1301)).count("bytesSent")).isOne();
    assertThat(cp("-v", source.uri("s"), target.uri("t")).err()).contains("skip");
  }

  @Test
  void throughAViewOrOverHttpTheFileIsSentWhole() throws IOException {
    source = local();
    for (Site site : List.of(adopt(AliasSite.view(hdfs())), AliasSite.web(hdfs()))) {
      target = site;
      target.put("t/f", start(1000));

      Run run = append(start(1300));

      assertThat(run.count("bytesSent")).isEqualTo(1300);
      assertThat(run.err()).contains("has no safe way to append");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"CRC32C", "CRC64NVME"})
  void bothSumsAreRememberedOfASourceThatHasItsOwnCrc(String algorithm) throws IOException {
    try (FakeS3 server = FakeS3.start()) {
      FakeSite from = adopt(new FakeSite(server, "growing"));
      target = bucket();
      for (int length : List.of(17 * MIB, BYTES.length)) {
        server.put(
            from.bucket, "s/f", start(length), Map.of("x-amz-checksum-algorithm", algorithm));
        cp("--append", from.uri("s"), target.uri("t")).exits(0);
      }

      assertThat(fake().requests().count(Operation.UPLOAD_PART_COPY)).isEqualTo(2);
      assertThat(fake().requests().count(Operation.GET_OBJECT)).isZero();
      assertSameBytes(target.bytes("t/f"), BYTES);
    }
  }

  @Test
  void workersAddATailOfSeveralPiecesAndKeepAttributes() throws IOException {
    source = hdfs();
    target = hdfs();
    source.put("s/f", start(10));
    cp("--preserve", source.uri("s"), target.uri("t")).exits(0);

    Run run =
        append(
            BYTES,
            Stream.concat(LoopbackEngine.options("threads", 2).stream(), Stream.of("--preserve"))
                .toList());

    assertThat(run.count("bytesSent")).isEqualTo(BYTES.length - 10);
    Run again = cp("--preserve", source.uri("s"), target.uri("t"));
    assertCounts(again, 0, 1, 0);
    assertThat(again.count("updated")).isZero();
  }

  @Test
  void aStartThatDiffersIsSentWholeThoughItHasTheSameCrc() throws IOException {
    source = local();
    target = hdfs();
    append(selfChecked(1, 0));

    Run run = append(selfChecked(2, 50));

    assertThat(run.count("bytesSent")).isEqualTo(150);
    assertThat(run.err()).contains("its start differs");
  }

  /** A hundred bytes that end in their own CRC32C, and a tail. */
  private static byte[] selfChecked(int seed, int tail) {
    byte[] record = Noise.noise(96, seed);
    CRC32C crc = new CRC32C();
    crc.update(record);
    ByteBuffer all = ByteBuffer.allocate(100 + tail).order(ByteOrder.LITTLE_ENDIAN);
    return all.put(record).putInt((int) crc.getValue()).array();
  }

  @Test
  void aCopyThatWasEditedLinkedOrIsTooOpenIsNotAddedTo() throws IOException {
    LocalSite from = local();
    LocalSite to = local();
    source = from;
    target = to;
    append(start(10));
    append(start(20));

    to.put("t/f", new byte[20]);
    assertThat(append(start(30), "--replace-conflicts").count("bytesSent")).isEqualTo(30);

    Files.createLink(to.path("link"), to.path("t/f"));
    assertThat(append(start(40)).err()).contains("hard links");
    assertThat(to.bytes("link")).hasSize(30);

    from.setMode("s/f", "600");
    assertThat(append(start(50)).count("bytesSent")).isEqualTo(50);
    assertThat(to.mode("t/f")).isEqualTo("600");
  }

  @Test
  void bytesThatWereDamagedOnTheWayNeverReachTheCopy() throws IOException {
    source = bucket();
    target = local();
    target.put("t/f", start(1000));
    var damage =
        fake()
            .faults()
            .on(Operation.GET_OBJECT)
            .where(request -> request.headers().getOrDefault("range", "").startsWith("bytes=1000-"))
            .times(1)
            .inject(Fault.flipDownloadBit(5));

    // Had they been added, they would have counted too.
    assertThat(append(start(1300)).count("bytesSent")).isEqualTo(300);
    assertThat(damage.hits()).isOne();
  }

  @Test
  void aKillLeavesARightStartFromWhichTheNextRunGoesOn() throws Exception {
    source = local();
    LocalSite disk = local();
    target = disk;
    append(start(1000));
    source.put("s/f", start(4 * MIB));

    barge()
        .start(command("cp", "--append", "--bandwidth=2MiB", source.uri("s"), target.uri("t")))
        .killWhen(() -> Files.size(disk.path("t/f")) > 1000);

    byte[] left = target.bytes("t/f");
    assertSameBytes(left, start(left.length));
    assertThat(append(start(4 * MIB)).count("bytesSent"))
        .isPositive()
        .isEqualTo(4 * MIB - left.length);
  }

  @Test
  void aMoveThatWasKilledAsItAppendedGoesOn() throws Exception {
    source = local();
    LocalSite disk = local();
    target = disk;
    append(start(MIB));
    byte[] grown = Site.noise(50 * MIB);
    System.arraycopy(start(MIB), 0, grown, 0, MIB);
    source.put("s/f", grown);
    barge()
        .start(command("mv", "--append", "--bandwidth=20MiB", source.uri("s"), target.uri("t")))
        .killWhen(() -> Files.size(disk.path("t/f")) > MIB);

    assertDeleted(mv("--append", source.uri("s"), target.uri("t")).exits(0), 1);

    assertSameBytes(target.bytes("t/f"), grown);
  }

  @Test
  void aCopyThatADeadWriterLeftOpenIsReplaced() throws IOException {
    source = local();
    HdfsSite hdfs = hdfs();
    target = hdfs;
    append(start(1000));
    FSDataOutputStream dead = Servers.hdfs().fileSystem().append(new Path(hdfs.absolute("t/f")));
    dead.write(BYTES, 1000, 100);
    dead.hflush();

    assertThat(append(start(1300), "--replace-conflicts").err()).contains("its copy is open");
    IOUtils.closeStream(dead);
  }

  @Test
  void aBucketsServerCopiesTheStartWhichIsNeverDownloaded() throws IOException {
    source = local();
    target = bucket();
    append(start(17 * MIB));

    Run run = append(BYTES);

    assertThat(run.count("bytesSent")).isEqualTo(2 * MIB);
    assertThat(fake().requests().count(Operation.UPLOAD_PART_COPY)).isEqualTo(2);
    assertThat(fake().requests().count(Operation.GET_OBJECT)).isZero();
  }

  @Test
  void soDoesOneThatKnowsOnlyCrc64() throws IOException {
    try (FakeS3 server = FakeS3.start(new OssDialect())) {
      source = local();
      target = adopt(OssCosSites.oss(server, "grown"));
      append(start(9 * MIB));

      assertThat(append(start(17 * MIB)).count("bytesSent")).isEqualTo(9 * MIB);
      verify(source.uri("s"), target.uri("t")).exits(0);
    }
  }

  @Test
  void anObjectThatIsReplacedAfterTheProofIsNotBuiltOn() throws IOException {
    source = local();
    target = bucket();
    append(start(9 * MIB));
    fake()
        .faults()
        .on(Operation.UPLOAD_PART_COPY)
        .times(1)
        .inject(Fault.before(request -> target.put("t/f", new byte[9 * MIB])));

    source.put("s/f", start(17 * MIB));
    assertThat(cp("--append", source.uri("s"), target.uri("t")).exits(1).err())
        .contains("sent whole", "is not replaced");
    assertSameBytes(target.bytes("t/f"), new byte[9 * MIB]);
  }

  @Test
  void aStoreThatCannotKeepTheStartSaysSo() throws IOException {
    source = local();
    target = site(Site.Type.MINIO);
    append(start(10));

    assertThat(append(start(20)).err()).contains("sent whole, since the target's server cannot");
  }
}
