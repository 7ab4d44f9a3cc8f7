package dev.barge.history.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private final Timeline timeline = new Timeline();

  private static Timeline.Sample at(long millis) {
    return new Timeline.Sample(millis, millis, millis, 0);
  }

  @Test
  void aMonthKeepsABoundedNumberOfEvenlySpacedSamples() {
    long seconds = 30 * 24 * 3600;
    for (long second = 1; second <= seconds; second++) {
      timeline.tick(at(second * 1000));
    }

    List<Timeline.Sample> samples = timeline.upTo(at(seconds * 1000));

    assertThat(samples)
        .hasSizeBetween(Timeline.MAX_SAMPLES / 2, Timeline.MAX_SAMPLES)
        .endsWith(at(seconds * 1000));
    for (int i = 0; i < samples.size() - 1; i++) {
      assertThat(samples.get(i).millis()).isEqualTo((i + 1) * samples.get(0).millis());
    }
  }

  @Test
  void aSliverAtTheEndJoinsTheStepBefore() {
    timeline.tick(at(1000));
    timeline.tick(at(2000));

    assertThat(timeline.upTo(at(2010))).containsExactly(at(1000), at(2010));
  }
}
