package dev.barge.acceptance.stores.s3;

import static dev.barge.acceptance.support.Noise.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import java.io.IOException;
import java.util.List;
import java.util.Map;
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
  void anEncodedObjectWhoseChecksumMustComeFirstIsReadOnce() {
    s3.put(BUCKET, "src/a", "shows that the server checks");
    s3.put(BUCKET, "src/b", noise(1 << 20, 1), Map.of("content-encoding", "gzip"));
    s3.faults().on(Operation.COPY_OBJECT).inject(Fault.error(403, "AccessDenied"));

    cp("-Dbarge.concurrency.max=1", "s3://data/src", "s3://data/dst").exits(0);

    assertSameBytes(s3.bytes(BUCKET, "dst/b"), noise(1 << 20, 1));
    assertThat(s3.requests().all())
        .filteredOn(get -> get.operation() == Operation.GET_OBJECT && get.key().equals("src/b"))
        .hasSize(1);
  }

  @Test
  void aServerThatRefusesItIsAskedOnce() throws IOException {
    s3.enable(Quirk.REJECTS_AWS_CHUNKED);

    assertThat(copyEverySize()).isOne();
  }
}
