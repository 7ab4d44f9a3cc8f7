package dev.barge.http.objects;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * RFC 2047's form for text that is not ASCII. Amazon gives metadata back in it, and garbles any
 * that comes in another.
 */
public final class EncodedWords {
  private static final Pattern WORD =
      Pattern.compile("(?i)\\G=\\?utf-8\\?([bq])\\?([!->@-~]+)\\?=[ \\t]*");

  private EncodedWords() {}

  /** Leaves alone what {@link #decode} would not give back. */
  public static String encode(String text) {
    return needsEncoding(text)
        ? "=?UTF-8?B?" + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) + "?="
        : text;
  }

  /** Leaves alone a value that is anything but encoded words. */
  static String decode(String value) {
    if (!value.startsWith("=?")) {
      return value;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Matcher word = WORD.matcher(value);
    int end = 0;
    try {
      while (word.find()) {
        bytes.writeBytes(
            word.group(1).equalsIgnoreCase("b")
                ? Base64.getDecoder().decode(word.group(2))
                : unquote(word.group(2)));
        end = word.end();
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray())).toString();
      return end == value.length() && needsEncoding(text) ? text : value;
    } catch (IllegalArgumentException | CharacterCodingException notEncoded) {
      return value;
    }
  }

  private static byte[] unquote(String text) {
    String escaped =
        text.replace("%", "%25").replace("+", "%2B").replace('_', '+').replace('=', '%');
    return URLDecoder.decode(escaped, ISO_8859_1).getBytes(ISO_8859_1);
  }

  /** Some stores take the text as a header, which holds no line break and loses outer blanks. */
  private static boolean needsEncoding(String text) {
    return text.chars().anyMatch(c -> c > 127)
        && text.chars().noneMatch(c -> c < ' ')
        && text.equals(text.trim());
  }
}
