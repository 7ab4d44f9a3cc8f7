package dev.barge.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Report report = new Report();

  @Test
  void judgesTheMedianAgainstTheFasterPeer() {
    add(
        "small-down",
        new Size(10, 0),
        Map.of(
            "Barge", List.of(took(90), took(4), took(5)),
            "DistCp", List.of(took(50)),
            "rclone", List.of(took(9))));

    assertThat(report.markdown()).contains("| 5.00 (4.00-90.00) |", "| 1.80 | **no** |");
    assertThat(report.hasFailures()).isFalse();
  }

  @Test
  void judgesOnlyGoalsWhoseToolsRan() {
    add("small-up", new Size(10, 0), Map.of("Barge", List.of(took(1))));

    assertThat(report.markdown()).contains("DistCp | | not measured |", "a file | 1.10 | yes |");
  }

  @Test
  void oneWrongRunVoidsTheToolsFigures() {
    add(
        "tiny-up",
        new Size(1, 0),
        Map.of(
            "Barge", List.of(took(1), new Outcome.Failure("WRONG"), took(1)),
            "DistCp", List.of(took(50))));

    assertThat(report.markdown()).contains("**WRONG**", "not measured").doesNotContain("yes");
    assertThat(report.hasFailures()).isTrue();
  }

  private void add(String id, Size size, Map<String, List<Outcome>> runs) {
    Row row = Rows.ALL.stream().filter(one -> one.id().equals(id)).findFirst().orElseThrow();
    report.add(row.title(), row.goals(), size, runs);
  }

  private static Outcome took(double seconds) {
    return new Cost(seconds, 1, 100, 11);
  }
}
