package dev.barge.store.web;

import dev.barge.http.HttpDates;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a reply's headers say of the whole file. */
record WebHeaders(Map<String, String> headers) {
  /** Most servers make both validators from a time in whole seconds. */
  private static final long SETTLING_MILLIS = 2000;

  private static final Pattern TOTAL = Pattern.compile("bytes [^/]+/(\\d{1,18})");
  private static final Pattern SHA256 = Pattern.compile("(?i)\\bsha-256=:?([A-Za-z0-9+/]{43}=)");

  /** Negative if the server does not say. */
  long size() {
    String range = headers.get("content-range");
    if (range != null) {
      Matcher total = TOTAL.matcher(range);
      return total.matches() ? Long.parseLong(total.group(1)) : -1;
    }
    String length = headers.getOrDefault("content-length", "");
    return length.matches("\\d{1,18}") ? Long.parseLong(length) : -1;
  }

  long modifiedMillis() {
    return HttpDates.millis(headers.get("last-modified"));
  }

  /** Empty if nothing would tell this content from the next. */
  String validators() {
    String etag = headers.getOrDefault("etag", "");
    // A weak ETag cannot show that two contents are equal, but it does show that they differ.
    boolean any = modifiedMillis() != 0 || !(etag.isEmpty() || etag.startsWith("W/"));
    return any ? etag + ":" + modifiedMillis() + ":" + size() : "";
  }

  /** Whether an edit could still leave the validators as they are. */
  boolean isFresh() {
    return modifiedMillis() != 0
        && HttpDates.millis(headers.get("date")) - modifiedMillis() < SETTLING_MILLIS;
  }

  Details details() {
    Matcher digest =
        SHA256.matcher(headers.getOrDefault("repr-digest", headers.getOrDefault("digest", "")));
    Map<String, String> content = new HashMap<>(headers);
    // The others describe the server's caching and its pages, not the file.
    content.keySet().retainAll(Set.of("content-type", "content-encoding", "content-language"));
    return new Details(
        digest.find()
            ? List.of(
                Checksum.ofBytes(Algorithm.SHA256, Base64.getDecoder().decode(digest.group(1))))
            : List.of(),
        new Attributes(null, content, Map.of())
            .modifiedAt(modifiedMillis() == 0 ? null : modifiedMillis()));
  }
}
