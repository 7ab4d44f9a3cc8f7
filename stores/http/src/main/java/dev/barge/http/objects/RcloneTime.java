package dev.barge.http.objects;

import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The modification time as rclone records it: seconds in S3, RFC 3339 in Azure and Google. */
final class RcloneTime {
  private RcloneTime() {}

  /** Null if there is none. The name is not Barge's, so any other text is the user's own. */
  static @Nullable String millisIn(Map<String, String> metadata) {
    String text = metadata.get("mtime");
    if (text == null) {
      return null;
    }
    if (text.matches("-?\\d{1,10}(\\.\\d{1,9})?")) {
      return Long.toString(new BigDecimal(text).movePointRight(3).longValue());
    }
    try {
      return text.matches("[12]\\d{3}-.*")
          ? Long.toString(OffsetDateTime.parse(text).toInstant().toEpochMilli())
          : null;
    } catch (DateTimeParseException e) {
      return null;
    }
  }
}
