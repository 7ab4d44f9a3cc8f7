package dev.barge.core.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.remote.LaunchFailures.Severity;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LaunchFailuresTest {
  private final LaunchFailures starts = new LaunchFailures(3);

  @Test
  void asManyAsThereAreWorkersEndAJobThatHasNone() {
    assertThat(Stream.of("a", "a", "b").map(starts::add))
        .containsExactly(Severity.NEW, Severity.REPEATED, Severity.FATAL);
  }

  @Test
  void noneEndsAJobToWhichAWorkerHasCome() {
    starts.workerConnected();
    assertThat(Stream.of("a", "a", "b", "b").map(starts::add))
        .containsExactly(Severity.NEW, Severity.REPEATED, Severity.NEW, Severity.REPEATED);
  }
}
