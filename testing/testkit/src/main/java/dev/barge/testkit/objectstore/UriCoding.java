package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Percent-encoding as S3 does it. */
final class UriCoding {
  private UriCoding() {}

  /** A plus is a space, even in a path. */
  static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, "InvalidURI", "Couldn't parse the specified URI");
    }
  }

  static Map<String, String> decodeForm(String form) {
    Map<String, String> fields = new TreeMap<>();
    for (String field : form.split("&", -1)) {
      if (!field.isEmpty()) {
        String[] pair = field.split("=", 2);
        fields.put(decode(pair[0]), pair.length == 2 ? decode(pair[1]) : "");
      }
    }
    return Collections.unmodifiableMap(fields);
  }

  static String forSigning(String text) {
    return URLEncoder.encode(text, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }

  static String forListing(String text) {
    return URLEncoder.encode(text, UTF_8).replace("%2F", "/");
  }
}
