package dev.barge.core.delete;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.execute.HadoopCommitOrder;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailedDirectoriesTest {
  @Test
  void aFailureIsFoundFromEachDirectoryAboveItAndFromNoNeighbour() {
    FailedDirectories failed = new FailedDirectories(new HadoopCommitOrder());
    List.of("a-b/file", "a/b/c/file", "a0/").forEach(failed::add);

    assertThat(List.of("", "a/", "a/a/", "a/b/", "a/b/c/", "a/b/c/d/", "a/c/", "a0/", "b/"))
        .filteredOn(failed::areInOrBelow)
        .containsExactly("", "a/", "a/b/", "a/b/c/", "a0/");
  }
}
