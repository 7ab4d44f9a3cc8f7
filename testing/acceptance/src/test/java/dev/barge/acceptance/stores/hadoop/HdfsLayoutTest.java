package dev.barge.acceptance.stores.hadoop;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.objectstore.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How large files are laid down in HDFS. */
@Tag("slow")
class HdfsLayoutTest extends FakeS3Fixture {
  @ParameterizedTest
  @ValueSource(longs = {4 * MIB, 5 * MIB + 512, 20 * MIB})
  void chunksLeaveNoShortBlockInsideAFile(long blockBytes) throws IOException {
    byte[] bytes = noise(45 * MIB + 1, 1);
    s3.put(BUCKET, "f", bytes);
    HdfsDirectory hdfs = HdfsDirectory.create();

    cp("-Ddfs.blocksize=" + blockBytes, "s3://data/f", hdfs.uri("f")).exits(0);

    List<Long> blocks = hdfs.blockLengths("f");
    assertThat(blocks.subList(0, blocks.size() - 1)).containsOnly(blockBytes);
    assertSameBytes(hdfs.read("f"), bytes);
    assertThat(hdfs.names()).containsExactly("f");
  }

  @Test
  void encryptionZoneIsWrittenInSequenceFromParallelReads() throws Exception {
    byte[] bytes = noise(45 * MIB + 1, 1);
    s3.put(BUCKET, "f", bytes);
    // No range is served until three have been asked for.
    CountDownLatch together = new CountDownLatch(3);
    s3.faults()
        .on(GET_OBJECT)
        .inject(
            Fault.before(
                request -> {
                  together.countDown();
                  assertThat(together.await(1, TimeUnit.MINUTES)).as("parallel reads").isTrue();
                }));
    try (HdfsCluster cluster = clusterWithKeys()) {
      HdfsDirectory zone = encryptionZone(cluster);

      cp("s3://data/f", zone.uri("f")).exits(0);
      cp(zone.uri("f"), "s3://data/back").exits(0);

      assertThat(zone.client().getFileStatus(zone.path("f")).isEncrypted()).isTrue();
      assertSameBytes(zone.read("f"), bytes);
      assertSameBytes(s3.bytes(BUCKET, "back"), bytes);
      assertThat(zone.names()).containsExactly("f");
      assertThat(cp("s3://data/f", zone.uri("f")).exits(0).count("skipped")).isOne();
    }
  }

  @Test
  void aKilledCopyIntoAnEncryptionZoneIsResumed() throws Exception {
    byte[] bytes = noise(60 * MIB + 1, 1);
    String source = write("f", bytes);
    try (HdfsCluster cluster = clusterWithKeys()) {
      HdfsDirectory zone = encryptionZone(cluster);
      Process killed = barge.start("cp", "--bandwidth=20MiB", source, zone.uri("f")).process();
      try {
        // Into the second part, with its file open.
        while (zone.client().getContentSummary(zone.path("")).getLength() < 36 * MIB) {
          assertThat(killed.waitFor(20, TimeUnit.MILLISECONDS)).isFalse();
        }
      } finally {
        killed.destroyForcibly().waitFor();
      }

      Run rerun = cp(source, zone.uri("f")).exits(0);

      assertThat(rerun.count("bytesResumed")).isEqualTo(32 * MIB);
      assertThat(rerun.count("bytesSent")).isEqualTo(bytes.length - rerun.count("bytesResumed"));
      assertSameBytes(zone.read("f"), bytes);
      assertThat(zone.blockLengths("f").subList(0, 15)).containsOnly(4L * MIB);
      assertThat(zone.names()).containsExactly("f");
    }
  }

  private HdfsCluster clusterWithKeys() throws IOException {
    return HdfsCluster.start(
        scratch.resolve("hdfs"),
        Map.of(
            "hadoop.security.key.provider.path",
            "jceks://file" + local("zone.jks"),
            "dfs.blocksize",
            "4m"));
  }

  private static HdfsDirectory encryptionZone(HdfsCluster cluster) throws Exception {
    KeyProvider provider = cluster.cluster().getNamesystem().getProvider();
    provider.createKey("key", new KeyProvider.Options(new Configuration()));
    provider.flush();
    HdfsDirectory zone = HdfsDirectory.create(cluster);
    zone.client().createEncryptionZone(zone.path(""), "key");
    return zone;
  }

  @Test
  void erasureCodedFilesFitASmallHeap() throws IOException {
    byte[] large = noise(45 * MIB + 1, 1);
    s3.put(BUCKET, "in/large", large);
    for (int i = 0; i < 100; i++) {
      s3.put(BUCKET, "in/small" + i, "text " + i);
    }

    try (HdfsCluster cluster =
        HdfsCluster.start(
            scratch.resolve("hdfs"),
            Map.of("dfs.blocksize", "4m", "dfs.namenode.redundancy.considerLoad", "false"))) {
      MiniDFSCluster nodes = cluster.cluster();
      nodes.startDataNodes(nodes.getConfiguration(0), 2, true, null, null);
      nodes.waitActive();
      HdfsDirectory coded = HdfsDirectory.create(cluster);
      coded.client().enableErasureCodingPolicy("XOR-2-1-1024k");
      coded.client().setErasureCodingPolicy(coded.path(""), "XOR-2-1-1024k");

      barge.with("BARGE_OPTS", "-Xmx160m").launch("cp", "s3://data/in", coded.uri("")).exits(0);
      cp(coded.uri(""), local("back")).exits(0);

      assertThat(coded.client().getFileStatus(coded.path("large")).isErasureCoded()).isTrue();
      assertSameBytes(coded.read("large"), large);
      assertSameBytes(read("back/large"), large);
      assertThat(cp("s3://data/in", coded.uri("")).exits(0).count("skipped")).isEqualTo(101);
    }
  }
}
