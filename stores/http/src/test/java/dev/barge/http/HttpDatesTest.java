package dev.barge.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpDatesTest {
  @Test
  void readsListedTimesAsJavaDoes() {
    for (long millis : new Random(1).longs(1000, -1L << 42, 1L << 46).toArray()) {
      assertThat(HttpDates.isoMillis(Instant.ofEpochMilli(millis).toString())).isEqualTo(millis);
    }
    assertThat(HttpDates.isoMillis("1970-01-01T01:00:00.123456+01:00")).isEqualTo(123);
    assertThatThrownBy(() -> HttpDates.isoMillis("2025-02-30T00:00:00.000Z"))
        .isInstanceOf(DateTimeException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "2031-03-02T04:05:06Z, 'Sun, 02 Mar 2031 04:05:06 GMT'",
    "2031-03-12T23:59:59Z, 'Wed, 12 Mar 2031 23:59:59 GMT'"
  })
  void aDateHasTwoDigitsForItsDay(Instant time, String header) {
    assertThat(HttpDates.text(time.toEpochMilli())).isEqualTo(header);
  }
}
