package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One part of a multipart body.
 *
 * @param head its header lines
 * @param offset where its content starts in the body
 */
record GcsMime(String head, int offset, int length) {
  static List<GcsMime> split(S3Request request, String subtype, byte[] body) {
    Matcher type =
        Pattern.compile("multipart/" + subtype + "; *boundary=\"?([^\"]{1,70})\"?")
            .matcher(request.header("content-type"));
    if (!type.matches()) {
      throw Refusal.invalidArgument("The content type must be multipart/" + subtype + ".");
    }
    String text = new String(body, ISO_8859_1);
    String dashes = "--" + type.group(1);
    List<GcsMime> parts = new ArrayList<>();
    int at = 0;
    while (!text.startsWith(dashes + "--", at)) {
      int content = text.indexOf("\r\n\r\n", at) + 4;
      int end = text.indexOf("\r\n" + dashes, content);
      if (!text.startsWith(dashes + "\r\n", at) || content < 4 || end < 0) {
        throw Refusal.invalidArgument("Malformed multipart body.");
      }
      parts.add(new GcsMime(text.substring(at, content), content, end - content));
      at = end + 2;
    }
    return parts;
  }

  /** Empty if it is absent. */
  String header(String name) {
    return header(head, name);
  }

  static String header(String lines, String name) {
    Matcher line = Pattern.compile("(?im)^" + name + ": *(.*)$").matcher(lines);
    return line.find() ? line.group(1) : "";
  }

  byte[] bytesIn(byte[] body) {
    return Arrays.copyOfRange(body, offset, offset + length);
  }
}
