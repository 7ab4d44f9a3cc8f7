package dev.barge.core.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.remote.LaunchFailures.Meaning;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LaunchFailuresTest {
  private final LaunchFailures starts = new LaunchFailures(3);

  @Test
  void asManyAsThereAreWorkersEndAJobThatHasNone() {
    assertThat(Stream.of("a", "a", "b").map(starts::add))
        .containsExactly(Meaning.NEWS, Meaning.KNOWN, Meaning.HOPELESS);
  }

  @Test
  void noneEndsAJobToWhichAWorkerHasCome() {
    starts.workerConnected();
    assertThat(Stream.of("a", "a", "b", "b").map(starts::add))
        .containsExactly(Meaning.NEWS, Meaning.KNOWN, Meaning.NEWS, Meaning.KNOWN);
  }
}
