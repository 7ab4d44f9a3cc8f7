package dev.barge.store.azure;

import dev.barge.http.HttpDates;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** The server's time, as its replies tell it, and dates in HTTP's form. */
final class ServerClock {
  private volatile String lastDate = "";
  private volatile long aheadSeconds;
  private volatile Stamp stamp = new Stamp(0, "");

  private record Stamp(long seconds, String text) {}

  void update(@Nullable String date) {
    if (date != null && !date.equals(lastDate)) {
      lastDate = date;
      try {
        aheadSeconds = (parseMillis(date) - System.currentTimeMillis()) / 1000;
      } catch (DateTimeException ignored) {
        // The last good reading stands.
      }
    }
  }

  /** By how much the server's clock is ahead of this machine's. */
  long aheadSeconds() {
    return aheadSeconds;
  }

  long nowSeconds() {
    return System.currentTimeMillis() / 1000 + aheadSeconds;
  }

  /** This machine's time, for a request. */
  String localDate() {
    long seconds = System.currentTimeMillis() / 1000;
    Stamp last = stamp;
    if (last.seconds() != seconds) {
      last = new Stamp(seconds, HttpDates.text(seconds * 1000));
      stamp = last;
    }
    return last.text();
  }

  static long parseMillis(String date) {
    return DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from).toEpochMilli();
  }
}
