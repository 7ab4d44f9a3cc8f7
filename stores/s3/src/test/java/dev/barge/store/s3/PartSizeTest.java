package dev.barge.store.s3;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartSizeTest {
  private static final long MIB = 1 << 20;

  @ParameterizedTest
  @ValueSource(
      longs = {
        16 * MIB + 1,
        80_000 * MIB + 1,
        160_000 * MIB,
        160_000 * MIB + 1,
        5L << 40,
        50_000L << 30
      })
  void everyObjectFitsTenThousandLegalParts(long size) {
    long part = S3Upload.PARTS.partBytes(size);

    assertThat(part).isBetween(5 * MIB, 5120 * MIB);
    assertThat(part * 10_000).isGreaterThanOrEqualTo(size);
  }
}
