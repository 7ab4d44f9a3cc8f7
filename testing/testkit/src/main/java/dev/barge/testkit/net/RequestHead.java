package dev.barge.testkit.net;

import java.util.Map;

/**
 * An HTTP request without its body.
 *
 * @param target exactly as sent, since normalising it would change keys such as {@code a//b}
 * @param headers by lower-case name, with repeated values joined by commas
 */
public record RequestHead(String method, String target, Map<String, String> headers) {
  /** The header's value, or an empty string. */
  public String header(String lowerCaseName) {
    return headers.getOrDefault(lowerCaseName, "");
  }

  /** The declared length of the body: 0 if there is none, negative if it is malformed. */
  public long contentLength() {
    String length = headers.getOrDefault("content-length", "0");
    return length.matches("\\d{1,18}") ? Long.parseLong(length) : -1;
  }
}
