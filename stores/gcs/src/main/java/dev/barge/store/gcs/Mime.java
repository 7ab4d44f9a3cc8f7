package dev.barge.store.gcs;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** The frame of a multipart body. Its boundary is new each time, so no content holds it. */
final class Mime {
  private final String boundary =
      HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
          + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());

  String type(String subtype) {
    return "multipart/" + subtype + "; boundary=" + boundary;
  }

  /** What goes before a part's content. A line break must follow the content. */
  String part(String contentType, String... moreHeaders) {
    StringBuilder head = new StringBuilder("--" + boundary + "\r\nContent-Type: " + contentType);
    for (String header : moreHeaders) {
      head.append("\r\n").append(header);
    }
    return head.append("\r\n\r\n").toString();
  }

  String end() {
    return "--" + boundary + "--\r\n";
  }
}
