package dev.barge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.report.Action;
import dev.barge.core.report.Summary;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressLineTest {
  private static Summary tenOfAThousand(boolean listed, long bytesFound, long failed) {
    return new Summary(
        listed,
        1000,
        bytesFound,
        bytesFound / 4,
        Map.of(Action.COPIED, 6L - failed, Action.SKIPPED, 4L, Action.FAILED, (long) failed),
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        true,
        Map.of());
  }

  private static Rate steady(double perSecond) {
    Rate rate = new Rate();
    rate.add(1, 1);
    rate.add(1 + Math.round(perSecond * 1e9), 1e9);
    return rate;
  }

  /** Under a cap on bandwidth, the first part is long in the reading before any of it is sent. */
  @Test
  void theWaitForTheFirstBytesDoesNotCount() {
    Rate rate = new Rate();
    rate.add(0, 9.75);
    rate.add(10, 0.25);
    assertThat(rate.secondsFor(3000)).isInfinite();

    for (int tick = 1; tick <= 8; tick++) {
      rate.add(10 + 25L * tick, 0.25);
    }
    assertThat(rate.secondsFor(3000)).isEqualTo(30);
  }

  @Test
  void showsFilesBytesRateAndTimeLeft() {
    assertThat(ProgressLine.describe(tenOfAThousand(true, 4096, 0), steady(1024), steady(1)))
        .isEqualTo("10/1,000 files, 1.0 KiB/4.0 KiB, 1.0 KiB/s, 3 s left");
  }

  @Test
  void marksTotalsThatMayStillGrow() {
    assertThat(ProgressLine.describe(tenOfAThousand(false, 4096, 2), steady(1024), steady(1)))
        .isEqualTo("10/1,000+ files, 1.0 KiB/4.0 KiB+, 1.0 KiB/s, 3 s+ left, 2 failed, listing");
  }

  @Test
  void timesEmptyFilesByTheirCount() {
    assertThat(ProgressLine.describe(tenOfAThousand(true, 0, 0), steady(0), steady(99)))
        .endsWith(", 10 s left");
  }

  /** During a stall the smoothed rate nears zero without reaching it. */
  @ParameterizedTest
  @ValueSource(doubles = {0, 1e-9})
  void givesNoEstimateWhileNothingMoves(double rate) {
    assertThat(ProgressLine.describe(tenOfAThousand(true, 4096, 0), steady(rate), steady(rate)))
        .endsWith(", 0 B/s");
  }
}
