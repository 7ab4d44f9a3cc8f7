package dev.barge.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpDatesTest {
  @ParameterizedTest
  @CsvSource({
    "2031-03-02T04:05:06Z, 'Sun, 02 Mar 2031 04:05:06 GMT'",
    "2031-03-12T23:59:59Z, 'Wed, 12 Mar 2031 23:59:59 GMT'"
  })
  void aDateHasTwoDigitsForItsDay(Instant time, String header) {
    assertThat(HttpDates.text(time.toEpochMilli())).isEqualTo(header);
  }
}
