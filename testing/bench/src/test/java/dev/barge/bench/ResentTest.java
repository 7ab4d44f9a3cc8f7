package dev.barge.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.bench.Report.Verdict;
import org.junit.jupiter.api.Test;

class ResentTest {
  @Test
  void thePartsInFlightAreTheLimit() {
    assertThat(new Resent(80, 1600, 10, 8).verdict()).isEqualTo(Verdict.MET);
    assertThat(new Resent(81, 1600, 10, 8).verdict()).isEqualTo(Verdict.MISSED);
  }

  @Test
  void startingAgainNeverPassesHoweverLooseTheBound() {
    assertThat(new Resent(1600, 1600, 16, 128).verdict()).isEqualTo(Verdict.CANNOT_BE_MISSED);
    assertThat(new Resent(1000, 1600, 16, 128).verdict()).isEqualTo(Verdict.MET);
  }
}
