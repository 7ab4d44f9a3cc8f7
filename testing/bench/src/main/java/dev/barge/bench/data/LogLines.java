package dev.barge.bench.data;

import java.nio.charset.StandardCharsets;
import java.util.SplittableRandom;

/** Text like a web server's log, which gzip makes about seven times smaller. */
final class LogLines {
  private static final String[] METHODS = {"GET", "GET", "GET", "POST", "PUT"};
  private static final String[] PLACES = {
    "users", "orders", "items", "search", "cart", "images", "reviews"
  };
  private static final int[] STATUSES = {200, 200, 200, 200, 304, 404, 500};

  private LogLines() {}

  /** The last line is cut where the array ends. */
  static void fill(byte[] bytes, SplittableRandom random) {
    StringBuilder text = new StringBuilder(bytes.length + 200);
    long millis = 1_735_689_600_000L + random.nextInt(1 << 30);
    while (text.length() < bytes.length) {
      millis += random.nextInt(50);
      text.append(millis)
          .append(" 10.0.")
          .append(random.nextInt(16))
          .append('.')
          .append(random.nextInt(256));
      text.append(' ').append(METHODS[random.nextInt(METHODS.length)]);
      text.append(" /api/v2/")
          .append(PLACES[random.nextInt(PLACES.length)])
          .append('/')
          .append(random.nextInt(100_000));
      text.append(" status=").append(STATUSES[random.nextInt(STATUSES.length)]);
      text.append(" bytes=")
          .append(random.nextInt(20_000))
          .append(" agent=\"Mozilla/5.0 (X11; Linux x86_64)\"\n");
    }
    System.arraycopy(
        text.toString().getBytes(StandardCharsets.US_ASCII), 0, bytes, 0, bytes.length);
  }
}
