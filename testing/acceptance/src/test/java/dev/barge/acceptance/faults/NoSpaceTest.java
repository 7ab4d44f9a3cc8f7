package dev.barge.acceptance.faults;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.site.Servers;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A target that fills up keeps its old file, and is left with no partial one. */
@Tag("slow")
class NoSpaceTest extends FakeS3Fixture {
  private static HdfsDirectory withQuota(long bytes) throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    hdfs.client().setQuota(hdfs.path(""), HdfsConstants.QUOTA_DONT_SET, bytes);
    return hdfs;
  }

  @ParameterizedTest
  @ValueSource(ints = {12 * MIB, 50 * MIB})
  void hdfsQuota(int size) throws IOException {
    HdfsDirectory hdfs = withQuota(10 * MIB);
    hdfs.write("f", "old".getBytes(UTF_8));

    Run run = cp(write("f", noise(size, 1)), hdfs.uri("f")).exits(1);

    assertThat(run.err()).contains(hdfs.uri("f"), "quota");
    assertThat(hdfs.read("f")).asString(UTF_8).isEqualTo("old");
    assertThat(hdfs.names()).containsExactly("f");
  }

  @Test
  void hdfsQuotaWithRoomForTheBytesButFewOpenBlocks() throws IOException {
    HdfsDirectory hdfs = withQuota(3 * Servers.HDFS_BLOCK_BYTES);
    for (int i = 0; i < 150; i++) {
      write("in/" + i, noise(1000, i));
    }

    cp(local("in"), hdfs.uri("")).exits(0);

    assertThat(hdfs.names()).hasSize(150);
    for (int i = 0; i < 150; i++) {
      assertSameBytes(hdfs.read("" + i), noise(1000, i));
    }
  }

  @Test
  void hdfsQuotaWithRoomForNoFileFailsThemAll() throws IOException {
    HdfsDirectory hdfs = withQuota(MIB);
    for (int i = 0; i < 100; i++) {
      write("in/" + i, noise(1000, i));
    }

    assertThat(cp(local("in"), hdfs.uri("")).exits(1).count("failed")).isEqualTo(100);
    assertThat(hdfs.names()).isEmpty();
  }

  @Test
  void localFileSizeLimit() throws IOException {
    for (String name : List.of("whole", "split")) {
      write("out/" + name, "old");
    }
    s3.put(BUCKET, "whole", noise(3 * MIB, 1));
    s3.put(BUCKET, "split", noise(LARGE, 2));
    s3.put(BUCKET, "fits", "new");
    // Bash runs this file before the launcher's first line.
    barge.with("BASH_ENV", write("limit.sh", "ulimit -f 1024\n"));

    Run run = barge.launch("cp", "s3://data/", "out").exits(1);

    assertThat(run.err()).contains("out/whole", "out/split", "too large");
    assertThat(scratch.resolve("out/whole")).hasContent("old");
    assertThat(scratch.resolve("out/split")).hasContent("old");
    assertThat(scratch.resolve("out/fits")).hasContent("new");
    assertThat(names("out")).hasSize(3);
  }

  @Test
  void fullBucket() throws IOException {
    s3.put(BUCKET, "f", "old");
    s3.faults().on(UPLOAD_PART).after(1).inject(Fault.error(507, "XMinioStorageFull"));

    assertThat(cp(write("f", noise(LARGE, 1)), "s3://data/f").exits(1).err()).contains("is full");
    assertThat(s3.text(BUCKET, "f")).isEqualTo("old");
    assertThat(s3.openUploads(BUCKET)).isEmpty();
  }
}
