package dev.barge.http;

import dev.barge.store.Names;
import java.util.Map;

/** Percent-encodes text, leaving only the characters that RFC 3986 calls unreserved. */
public final class PercentEncoding {
  private static final String UNRESERVED = "-._~";

  private PercentEncoding() {}

  public static String encode(String text) {
    return Names.percentEncoded(text, UNRESERVED);
  }

  /** The same, but slashes stay. */
  public static String encodePath(String path) {
    return Names.percentEncoded(path, UNRESERVED + "/");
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
