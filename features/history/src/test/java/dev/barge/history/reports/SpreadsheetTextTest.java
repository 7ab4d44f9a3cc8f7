package dev.barge.history.reports;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadsheetTextTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "=1+1",
        "+1",
        "-1",
        "@SUM(A1)",
        " =1",
        "＝1",
        "007",
        "1e5",
        ".5",
        "(5)",
        "$5",
        "#N/A",
        "2025-01-01",
        "12:30",
        "TRUE",
        "false",
        "Mar-25",
        "SEPT2",
        "May 5, 2020",
        "'quoted"
      })
  void whatASpreadsheetWouldInterpretGetsAnApostrophe(String name) {
    assertThat(SpreadsheetText.of(name)).isEqualTo("'" + name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"part-00000", "/tmp/1", "_SUCCESS", "é漢", "march.csv", "dt=2025/a;b"})
  void plainNamesAreLeftAlone(String name) {
    assertThat(SpreadsheetText.of(name)).isEqualTo(name);
  }

  @Test
  void controlCharactersAreSpeltOutWithoutAmbiguity() {
    assertThat(SpreadsheetText.of("a\n\u0003\\n")).isEqualTo("a\\n\\x03\\\\n");
    assertThat(SpreadsheetText.of("\t=1")).isEqualTo("'\\t=1");
    assertThat(SpreadsheetText.of("\r=1")).isEqualTo("'\\r=1");
  }

  @Test
  void aSemicolonCannotStartAFormula() {
    assertThat(SpreadsheetText.of("a;=1+1;")).isEqualTo("a\\x3b=1+1;");
  }
}
