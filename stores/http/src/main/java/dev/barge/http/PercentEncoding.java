package dev.barge.http;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;

/** Percent-encodes text, leaving only the characters that RFC 3986 calls unreserved. */
public final class PercentEncoding {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private PercentEncoding() {}

  public static String encode(String text) {
    return encode(text, /* keepSlashes= */ false);
  }

  /** The same, but slashes stay. */
  public static String encodePath(String path) {
    return encode(path, /* keepSlashes= */ true);
  }

  private static String encode(String text, boolean keepSlashes) {
    StringBuilder encoded = new StringBuilder(text.length() + 16);
    for (byte next : text.getBytes(StandardCharsets.UTF_8)) {
      if (isUnreserved(next) || (keepSlashes && next == '/')) {
        encoded.append((char) next);
      } else {
        HEX.toHexDigits(encoded.append('%'), next);
      }
    }
    return encoded.toString();
  }

  private static boolean isUnreserved(byte next) {
    return next > 0 && (Character.isLetterOrDigit(next) || "-._~".indexOf(next) >= 0);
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
