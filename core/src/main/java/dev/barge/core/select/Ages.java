package dev.barge.core.select;

import dev.barge.core.text.Sizes;
import dev.barge.store.StoreException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ages as people type them: a duration back from now, or an ISO date or time. */
final class Ages {
  private static final Pattern TERM = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) ?([smhdw]) ?");

  private Ages() {}

  /** When a file of this age was modified. A time with no offset is in the zone of {@code now}. */
  static long epochMillis(String option, String text, ZonedDateTime now) throws StoreException {
    String age = text.strip();
    try {
      return !age.isEmpty()
              && age.length() <= Sizes.MAX_CHARACTERS
              && TERM.matcher(age).replaceAll("").isEmpty()
          ? now.toInstant().minusMillis(durationMillis(age)).toEpochMilli()
          : moment(age, now).toInstant().toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      throw StoreException.mustBe(
          option,
          "a duration in s, m, h, d or w, such as 90m or 7d, or a date or time such as"
              + " 2025-03-31 or 2025-03-31T18:00Z",
          text);
    }
  }

  private static long durationMillis(String duration) {
    long millis = 0;
    for (Matcher term = TERM.matcher(duration); term.find(); ) {
      long unitSeconds =
          switch (term.group(2)) {
            case "s" -> 1;
            case "m" -> 60;
            case "h" -> 3600;
            case "d" -> 86_400;
            default -> 604_800;
          };
      BigDecimal unit = BigDecimal.valueOf(unitSeconds * 1000);
      millis = Math.addExact(millis, new BigDecimal(term.group(1)).multiply(unit).longValue());
    }
    return millis;
  }

  private static ZonedDateTime moment(String text, ZonedDateTime now) {
    if (!text.contains(":")) {
      return LocalDate.parse(text).atStartOfDay(now.getZone());
    }
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(
            text.replace(' ', 'T'), ZonedDateTime::from, LocalDateTime::from);
    return time instanceof LocalDateTime local
        ? local.atZone(now.getZone())
        : ZonedDateTime.from(time);
  }
}
