package dev.barge.testkit.objectstore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.List;

/** One page of the JSON API's list of objects. */
final class GcsListing {
  private GcsListing() {}

  static Reply page(GcsCall call) {
    S3Request request = call.request();
    Bucket bucket = call.bucket();
    String token = request.query().get("pageToken");
    ListingCursor cursor = token == null ? ListingCursor.START : ListingCursor.parse(token);
    ObjectNode page = GcsJson.object().put("kind", "storage#objects");
    if (call.server().quirks.contains(Quirk.EMPTY_PAGES) && !cursor.afterEmptyPage()) {
      return call.reply(
          page.put("nextPageToken", new ListingCursor(cursor.last(), "", true).token()));
    }
    String prefix = request.parameter("prefix");
    String delimiter = request.parameter("delimiter");
    String last = cursor.last();
    // Unlike S3's, the start is inclusive.
    String start =
        Collections.max(List.of(prefix, request.parameter("startOffset"), last), Bucket.KEY_ORDER);
    int room = Math.min(call.server().pageSize, request.number("maxResults", 1000));
    for (var object : bucket.objects.tailMap(start, true).entrySet()) {
      String key = object.getKey();
      if (!key.startsWith(prefix)) {
        break;
      }
      int cut = delimiter.isEmpty() ? -1 : key.indexOf(delimiter, prefix.length());
      String name = cut < 0 ? key : key.substring(0, cut + delimiter.length());
      if (name.equals(last)) {
        continue;
      }
      if (room-- == 0) {
        page.put("nextPageToken", new ListingCursor(last, "", false).token());
        break;
      }
      if (cut < 0) {
        page.withArrayProperty("items")
            .add(call.objects().version(request.bucket(), key, object.getValue()).resource(false));
      } else {
        page.withArrayProperty("prefixes").add(name);
      }
      last = name;
    }
    return call.reply(page);
  }
}
