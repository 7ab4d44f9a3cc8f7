package dev.barge.testkit.objectstore;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One page of OCI's ListObjects. */
final class OciListing {
  private static final String HIGHEST = Character.toString(Character.MAX_CODE_POINT);
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);
  private static final Set<String> FIELDS = Set.of("name", "size", "etag", "timemodified");

  private OciListing() {}

  static String time(Instant instant) {
    return TIME.format(instant);
  }

  static int limit(Call call) {
    int limit = call.request().number("limit", ServerState.MAX_PAGE_SIZE);
    if (limit < 1 || limit > ServerState.MAX_PAGE_SIZE) {
      throw OciJson.invalid("The limit is 1 to " + ServerState.MAX_PAGE_SIZE);
    }
    return call.pageSize("limit");
  }

  static Reply page(Call call) {
    S3Request request = call.request();
    String prefix = request.parameter("prefix");
    String start = request.parameter("start");
    String delimiter = request.parameter("delimiter");
    String asked = request.query().getOrDefault("fields", "name").toLowerCase(Locale.ROOT);
    List<String> fields = List.of(asked.split(",", -1));
    if (!FIELDS.containsAll(fields) || !delimiter.matches("/?")) {
      throw OciJson.invalid("Unknown field or delimiter");
    }
    var all = call.bucket().objects;
    var next =
        all.ceilingEntry(
            Stream.of(prefix, start, request.parameter("startAfter") + "\0")
                .max(Bucket.KEY_ORDER)
                .orElseThrow());
    // The token is only a name, so an empty page moves it to the next key from just before that.
    boolean emptyPages = call.has(Quirk.EMPTY_PAGES);
    boolean empty = emptyPages && next != null && !next.getKey().equals(start);
    int room = empty ? 0 : limit(call);
    List<Map<String, ?>> objects = new ArrayList<>();
    List<String> prefixes = new ArrayList<>();
    String last = "";
    for (; next != null && next.getKey().startsWith(prefix) && room > 0; room--) {
      String key = next.getKey();
      int slash = delimiter.isEmpty() ? -1 : key.indexOf('/', prefix.length());
      if (slash < 0) {
        objects.add(summary(key, next.getValue(), fields));
      } else {
        prefixes.add(key.substring(0, slash + 1));
      }
      last = slash < 0 ? key : key.substring(0, slash + 1) + HIGHEST;
      next = all.higherEntry(last);
    }
    Map<String, Object> page = new HashMap<>(Map.of("objects", objects));
    if (!prefixes.isEmpty()) {
      page.put("prefixes", prefixes);
    }
    if (next != null && next.getKey().startsWith(prefix)) {
      page.put("nextStartWith", emptyPages && !empty ? last + "\0" : next.getKey());
    }
    return OciJson.reply(200, page);
  }

  private static Map<String, ?> summary(String key, StoredObject object, List<String> fields) {
    Map<String, Object> summary =
        new HashMap<>(
            Map.of(
                "size", object.content().length(),
                "etag", OciObjects.etag(object),
                "timeModified", time(object.modified())));
    summary.keySet().removeIf(field -> !fields.contains(field.toLowerCase(Locale.ROOT)));
    summary.put("name", key);
    return summary;
  }
}
