package dev.barge.http;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Reads and writes the dates in headers. */
public final class HttpDates {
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

  /** HTTP wants two digits for the day. A formatter that gives them would load locale data. */
  public static String text(long millis) {
    String text =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(
            Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC));
    int day = "Sun, ".length();
    return text.charAt(day + 1) == ' ' ? text.substring(0, day) + "0" + text.substring(day) : text;
  }
}
