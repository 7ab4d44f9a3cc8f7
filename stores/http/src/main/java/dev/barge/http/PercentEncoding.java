package dev.barge.http;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Percent-encodes text, leaving only the characters that RFC 3986 calls unreserved. */
public final class PercentEncoding {
  private PercentEncoding() {}

  public static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }

  /** The same, but slashes stay. */
  public static String encodePath(String path) {
    return encode(path).replace("%2F", "/");
  }

  /** With its question mark, in the map's order. Empty if there are no parameters. */
  public static String query(Map<String, String> parameters) {
    StringBuilder text = new StringBuilder();
    parameters.forEach(
        (name, value) ->
            text.append(text.isEmpty() ? '?' : '&').append(name).append('=').append(encode(value)));
    return text.toString();
  }
}
