package dev.barge.core.pass;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class OutageDetectorTest {
  private final OutageDetector outage = new OutageDetector();

  private int failuresUntilHopeless(Duration apart) {
    int failures = 1;
    while (!outage.isHopelessAfterFailure(failures * apart.toNanos())) {
      failures++;
    }
    return failures;
  }

  @Test
  void givesUpAfterManyQuickFailuresOrAFewSlowOnes() {
    assertThat(failuresUntilHopeless(Duration.ofMillis(1))).isEqualTo(1000);
    outage.end();
    assertThat(failuresUntilHopeless(Duration.ofMinutes(6))).isEqualTo(10);
  }
}
