package dev.barge.history.text;

import dev.barge.store.Secrets;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HexFormat;
import java.util.List;

/** Spells out the characters that would break a line, move the cursor or reorder what is shown. */
public final class Printable {
  private Printable() {}

  public static String of(String text) {
    int plain = 0;
    while (plain < text.length() && text.charAt(plain) >= ' ' && text.charAt(plain) <= '~') {
      plain++;
    }
    if (plain == text.length()) {
      return text;
    }
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || c == '\r' || c == '\t') {
        escaped.append(c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
      } else if (Character.isISOControl(c)) {
        escaped.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
      } else if (separatesOrReorders(c)) {
        escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  /** The lines of a stack trace. Secrets are hidden first, since one may hold a line break. */
  public static List<String> trace(Throwable error, Secrets secrets) {
    StringWriter text = new StringWriter();
    error.printStackTrace(new PrintWriter(text));
    return secrets
        .hideIn(text.toString())
        .lines()
        .map(line -> of(line.replace("\t", "    ")))
        .toList();
  }

  private static boolean separatesOrReorders(char c) {
    return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  }
}
