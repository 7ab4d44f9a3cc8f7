package dev.barge.acceptance.rerun;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.objectstore.S3Request;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A large bucket is listed in several ranges at once. */
@Tag("slow")
class KeyRangesTest extends FakeS3Fixture {
  private static final int FILES = 9000;

  private static String name(int number) {
    return "d%02d/f%05d".formatted(number / 500, number);
  }

  private static boolean startsRange(S3Request request) {
    return !request.parameter("start-after").isEmpty();
  }

  private List<Long> copiedSkippedAndExtra(String... options) {
    s3.requests().clear();
    String[] line =
        Stream.concat(Stream.of(options), Stream.of("s3://data/src", "s3://data/dst"))
            .toArray(String[]::new);
    Run run = cp(line).exits(0);
    return List.of(run.count("copied"), run.count("skipped"), run.count("onlyInTarget"));
  }

  @Test
  void everyKeyIsSeenOnceHoweverTheServerLists() {
    IntStream.range(0, FILES).forEach(i -> s3.put(BUCKET, "src/" + name(i), "x"));
    assertThat(copiedSkippedAndExtra()).containsExactly(9000L, 0L, 0L);

    assertThat(copiedSkippedAndExtra()).containsExactly(0L, 9000L, 0L);
    assertThat(s3.requests().all())
        .hasSizeLessThanOrEqualTo(2 * (9 + 9) + 6)
        .filteredOn(KeyRangesTest::startsRange)
        .isNotEmpty();

    assertThat(copiedSkippedAndExtra("--exclude=d0[3-8]")).containsExactly(0L, 6000L, 0L);

    s3.faults()
        .onAnything()
        .where(KeyRangesTest::startsRange)
        .inject(Fault.error(400, "InvalidArgument"));
    assertThat(copiedSkippedAndExtra()).containsExactly(0L, 9000L, 0L);
    s3.faults().clear();

    // One range grows, and two lose all their keys.
    IntStream.range(0, 2500).forEach(i -> s3.put(BUCKET, "dst/d06/g" + i, "x"));
    IntStream.range(4000, 8000).forEach(i -> s3.delete(BUCKET, "src/" + name(i)));
    s3.put(BUCKET, "src/" + name(2900), "y");
    assertThat(copiedSkippedAndExtra("--dry-run")).containsExactly(1L, 4999L, 6500L);

    for (Quirk quirk : List.of(Quirk.LATE_DISORDER, Quirk.SHUFFLED_LISTINGS, Quirk.EMPTY_PAGES)) {
      s3.enable(quirk);
      assertThat(copiedSkippedAndExtra("--dry-run")).containsExactly(1L, 4999L, 6500L);
      s3.disable(quirk);
    }
  }
}
