package dev.barge.history.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0 B",
    "1023, 1023 B",
    "1024, 1.0 KiB",
    "1536, 1.5 KiB",
    "1048575, 1.0 MiB",
    "5497558138880, 5.0 TiB",
    "9223372036854775807, 8.0 EiB"
  })
  void bytes(long bytes, String text) {
    assertThat(Units.bytes(bytes)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0 s",
    "0.26, 0.3 s",
    "10, 10 s",
    "59.9, 1 min 0 s",
    "3599, 59 min 59 s",
    "3660, 1 h 1 min"
  })
  void durations(double seconds, String text) {
    assertThat(Units.duration(seconds)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0|0 files",
        "1|1 file",
        "999|999 files",
        "1000|1,000 files",
        "123456789|123,456,789 files"
      })
  void files(long count, String text) {
    assertThat(Units.files(count)).isEqualTo(text);
  }
}
