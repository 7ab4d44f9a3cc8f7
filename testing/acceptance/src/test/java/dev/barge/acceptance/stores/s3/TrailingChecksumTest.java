package dev.barge.acceptance.stores.s3;

import static dev.barge.acceptance.support.Noise.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.testkit.objectstore.Quirk;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Once Amazon has shown that it checks a CRC32C, bytes are sent as they are read. */
class TrailingChecksumTest extends FakeS3Fixture {
  private static final List<Integer> SIZES =
      List.of(1, 256 << 10, (256 << 10) + 1, (512 << 10) - 1, 512 << 10, (512 << 10) + 1, LARGE);

  /** Returns how many requests had their checksum last. */
  private long copyEverySize() throws IOException {
    for (int i = 0; i < SIZES.size(); i++) {
      write("src/" + i, noise(SIZES.get(i), i));
    }

    assertThat(cp("-Dbarge.concurrency.max=1", local("src"), "s3://data/").exits(0).out())
        .contains("\"server-crc32c\":" + SIZES.size());

    for (int i = 0; i < SIZES.size(); i++) {
      assertSameBytes(s3.bytes(BUCKET, "" + i), noise(SIZES.get(i), i));
    }
    return s3.requests().all().stream()
        .filter(put -> !put.header("x-amz-trailer").isEmpty())
        .count();
  }

  @Test
  void everyFileAndPartThatIsNotSmallIsStreamed() throws IOException {
    assertThat(copyEverySize()).isEqualTo(4 + 3);
  }

  @Test
  void aServerThatRefusesItIsAskedOnce() throws IOException {
    s3.enable(Quirk.REJECTS_AWS_CHUNKED);

    assertThat(copyEverySize()).isOne();
  }
}
