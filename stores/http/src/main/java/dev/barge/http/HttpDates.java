package dev.barge.http;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Reads and writes the dates in headers and listings. */
public final class HttpDates {
  private static final String USUAL_ISO = "0000-00-00T00:00:00.000Z";

  private HttpDates() {}

  /** Milliseconds since the epoch; 0 if there is no date, or none that can be read. */
  public static long millis(@Nullable String header) {
    try {
      return header == null
          ? 0
          : ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME)
              .toInstant()
              .toEpochMilli();
    } catch (DateTimeParseException e) {
      return 0;
    }
  }

  /** The same for a time as in ISO 8601, which must be one. Java's parser is slow for a listing. */
  public static long isoMillis(String time) {
    if (time.length() != USUAL_ISO.length() || !hasUsualSeparators(time)) {
      return Instant.parse(time).toEpochMilli();
    }
    LocalDateTime second =
        LocalDateTime.of(
            number(time, 0, 4),
            number(time, 5, 7),
            number(time, 8, 10),
            number(time, 11, 13),
            number(time, 14, 16),
            number(time, 17, 19));
    return second.toEpochSecond(ZoneOffset.UTC) * 1000 + number(time, 20, 23);
  }

  private static boolean hasUsualSeparators(String time) {
    for (int i = 0; i < USUAL_ISO.length(); i++) {
      if (USUAL_ISO.charAt(i) != '0' && USUAL_ISO.charAt(i) != time.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private static int number(String text, int from, int to) {
    return Integer.parseUnsignedInt(text, from, to, 10);
  }

  /** HTTP wants two digits for the day. A formatter that gives them would load locale data. */
  public static String text(long millis) {
    String text =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(
            Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC));
    int day = "Sun, ".length();
    return text.charAt(day + 1) == ' ' ? text.substring(0, day) + "0" + text.substring(day) : text;
  }
}
