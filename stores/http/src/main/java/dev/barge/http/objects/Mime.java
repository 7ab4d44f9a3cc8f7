package dev.barge.http.objects;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** The frame of a multipart body. Its boundary is new each time, so no content holds it. */
public final class Mime {
  private final String boundary =
      "batch_"
          + new UUID(
              ThreadLocalRandom.current().nextLong(), ThreadLocalRandom.current().nextLong());

  public String type(String subtype) {
    return "multipart/" + subtype + "; boundary=" + boundary;
  }

  /** What goes before a part's content. A line break must follow the content. */
  public String part(String contentType, String... moreHeaders) {
    StringBuilder head = new StringBuilder("--" + boundary + "\r\nContent-Type: " + contentType);
    for (String header : moreHeaders) {
      head.append("\r\n").append(header);
    }
    return head.append("\r\n\r\n").toString();
  }

  public String end() {
    return "--" + boundary + "--\r\n";
  }
}
