package dev.barge.core.run;

import dev.barge.core.text.Sizes;
import dev.barge.store.StoreException;
import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A limit on bytes a second, which may depend on the time of day. */
public final class Bandwidth implements Serializable {
  public static final Bandwidth UNLIMITED = constant(0);

  private static final long MIN_BYTES_PER_SECOND = 1024;

  /** Room for a rate for every half hour of the week. */
  private static final int MAX_CHARACTERS = 8192;

  /** Each rate by the minute of the week at which it starts. */
  private final NavigableMap<Integer, Long> rates;

  private final ZoneId zone;

  private Bandwidth(Map<Integer, Long> rates, ZoneId zone) {
    this.rates = new TreeMap<>(rates);
    this.zone = zone;
  }

  private static Bandwidth constant(long bytesPerSecond) {
    return new Bandwidth(Map.of(0, bytesPerSecond), ZoneOffset.UTC);
  }

  /**
   * A fixed limit.
   *
   * @throws IllegalArgumentException if it is under 1 KiB a second
   */
  public static Bandwidth ofBytesPerSecond(long bytesPerSecond) {
    if (bytesPerSecond < MIN_BYTES_PER_SECOND) {
      throw new IllegalArgumentException(
          "A limit must be at least 1024 bytes a second. For none, use Bandwidth.UNLIMITED.");
    }
    return constant(bytesPerSecond);
  }

  /**
   * Reads a rate such as {@code 10MiB}, {@code 100Mbit} or {@code off}, or a timetable in the
   * machine's time zone such as {@code 08:00,10MiB 20:00,off}.
   */
  public static Bandwidth parse(String text) throws StoreException {
    if (text.length() > MAX_CHARACTERS) {
      throw StoreException.invalid(
          "--bandwidth", "is longer than " + MAX_CHARACTERS + " characters. Give fewer times.");
    }
    if (text.contains(":")) {
      return timetable(text, ZoneId.systemDefault());
    }
    long rate = rate(text);
    return rate == 0 ? UNLIMITED : constant(rate);
  }

  static Bandwidth timetable(String text, ZoneId zone) throws StoreException {
    Pattern form = Pattern.compile("(?:([A-Za-z]{3,9})-)?([01]?\\d|2[0-3]):([0-5]\\d), ?([^:]+)");
    Map<Integer, Long> daily = new HashMap<>();
    Map<Integer, Long> weekly = new HashMap<>();
    for (String entry : text.strip().split("[,;]?\\s+(?=[\\w-]+:)", -1)) {
      Matcher parts = form.matcher(entry);
      if (!parts.matches()) {
        throw refusal(entry, "is not HH:MM,RATE. Write a timetable as '08:00,10MiB 20:00,off'.");
      }
      String weekday = parts.group(1);
      long rate = rate(parts.group(4));
      for (DayOfWeek day : weekday == null ? List.of(DayOfWeek.values()) : List.of(day(weekday))) {
        int start =
            minuteOfWeek(day, Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
        if ((weekday == null ? daily : weekly).put(start, rate) != null) {
          throw refusal(entry, "repeats a time. Give each time one rate.");
        }
      }
    }
    daily.putAll(weekly);
    return new Bandwidth(daily, zone);
  }

  private static DayOfWeek day(String name) throws StoreException {
    for (DayOfWeek day : DayOfWeek.values()) {
      if (day.name().startsWith(name.toUpperCase(Locale.ROOT))) {
        return day;
      }
    }
    throw refusal(name, "is not a weekday. Write Mon, Tue, Wed, Thu, Fri, Sat or Sun.");
  }

  private static int minuteOfWeek(DayOfWeek day, int hour, int minute) {
    return ((day.getValue() - 1) * 24 + hour) * 60 + minute;
  }

  private static long rate(String text) throws StoreException {
    String amount = text.strip().replaceFirst("(?i)/s(?:ec)?$|(?<=(?-i:B))ps$", "");
    if (amount.equalsIgnoreCase("off")) {
      return 0;
    }
    String size = amount.replaceFirst("(?i:bits?)$|bps$", "B");
    OptionalLong parsed = Sizes.tryParse(size);
    if (parsed.isEmpty() && !amount.matches("[\\d.]+")) {
      throw refusal(text, "is not a rate. Write one such as 10MiB, 1.5GB, 100Mbit or off.");
    }
    String number = amount.replaceFirst("[^\\d.].*", "");
    if (number.equals(amount) && parsed.orElse(1) != 0) {
      throw refusal(text, "has no unit. Write " + number + "MiB or " + number + "KiB, say.");
    }
    if (size.endsWith("b")) {
      String stem = size.substring(0, size.length() - 1);
      throw refusal(text, "may mean bytes or bits. Write " + stem + "B or " + stem + "bit.");
    }
    long bytes = parsed.orElse(0) / (size.equals(amount) ? 1 : Byte.SIZE);
    if (bytes < MIN_BYTES_PER_SECOND) {
      throw refusal(text, "is under the least rate, 1KiB a second. For no limit, write off.");
    }
    return bytes;
  }

  private static StoreException refusal(String text, String reason) {
    return StoreException.invalid("--bandwidth", '"' + text + "\" " + reason);
  }

  /** Whether there is a limit at any time. */
  public boolean isLimited() {
    return rates.size() > 1 || rates.firstEntry().getValue() > 0;
  }

  /** The limit at this moment, or 0 for none. */
  public long bytesPerSecond(Instant now) {
    Map.Entry<Integer, Long> last = rates.lastEntry();
    if (rates.size() == 1) {
      return last.getValue();
    }
    ZonedDateTime time = now.atZone(zone);
    int minute = minuteOfWeek(time.getDayOfWeek(), time.getHour(), time.getMinute());
    return Objects.requireNonNullElse(rates.floorEntry(minute), last).getValue();
  }
}
