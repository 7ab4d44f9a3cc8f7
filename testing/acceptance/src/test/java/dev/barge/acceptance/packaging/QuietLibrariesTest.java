package dev.barge.acceptance.packaging;

import static dev.barge.acceptance.support.Noise.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Run;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class QuietLibrariesTest extends FakeS3Fixture {
  static final String OWN_LINE = "(Copying|Copied|Verified:) .*|\\d.* files?\\b.*";

  @Test
  void hdfsToS3PrintsOnlyBargesOwnLines() throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    hdfs.write("small", noise(SMALL, 1));
    hdfs.write("large", noise(LARGE, 2));

    Run run = barge.launch("cp", hdfs.uri(""), "s3://data/").exits(0);

    assertThat(run.out()).isEmpty();
    assertThat(run.err().lines()).isNotEmpty().allMatch(line -> line.matches(OWN_LINE));
    assertSameBytes(s3.bytes(BUCKET, "large"), noise(LARGE, 2));
  }
}
