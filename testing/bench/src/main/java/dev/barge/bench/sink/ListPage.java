package dev.barge.bench.sink;

import static dev.barge.bench.sink.SinkApi.element;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Base64;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;

/** A reply to either version of ListObjects, with the fields that Amazon gives. */
record ListPage(NavigableMap<String, Stored> objects, Map<String, String> query) {
  private static final int MAX_KEYS = 1000;

  String xml() {
    String prefix = query.getOrDefault("prefix", "");
    boolean oneLevel = "/".equals(query.get("delimiter"));
    int most = Math.min(MAX_KEYS, Integer.parseInt(query.getOrDefault("max-keys", "1000")));
    StringBuilder entries = new StringBuilder();
    String last = start();
    Iterator<Map.Entry<String, Stored>> rest = after(last, prefix, oneLevel);
    for (int count = 0; count < most && rest.hasNext(); count++) {
      Map.Entry<String, Stored> object = rest.next();
      int slash = oneLevel ? object.getKey().indexOf('/', prefix.length()) : -1;
      last = slash < 0 ? object.getKey() : object.getKey().substring(0, slash + 1);
      if (slash < 0) {
        entries.append(contents(last, object.getValue()));
      } else {
        entries.append(element("CommonPrefixes", element("Prefix", encoded(last))));
        rest = after(last, prefix, oneLevel);
      }
    }
    String next =
        query.containsKey("list-type")
            ? element(
                "NextContinuationToken", Base64.getEncoder().encodeToString(last.getBytes(UTF_8)))
            : element("NextMarker", encoded(last));
    return element(
        "ListBucketResult",
        element("Prefix", encoded(prefix))
            + (query.containsKey("encoding-type") ? element("EncodingType", "url") : "")
            + element("IsTruncated", rest.hasNext())
            + (rest.hasNext() ? next : "")
            + entries);
  }

  private String start() {
    String token = query.get("continuation-token");
    return token != null
        ? new String(Base64.getDecoder().decode(token), UTF_8)
        : query.getOrDefault("start-after", query.getOrDefault("marker", ""));
  }

  private Iterator<Map.Entry<String, Stored>> after(String name, String prefix, boolean oneLevel) {
    boolean folded = oneLevel && name.endsWith("/") && name.length() > prefix.length();
    String from = folded ? name + Character.MAX_VALUE : name;
    String end = prefix + Character.MAX_VALUE;
    return (from.compareTo(prefix) < 0
            ? objects.subMap(prefix, true, end, false)
            : objects.subMap(from.compareTo(end) < 0 ? from : end, false, end, false))
        .entrySet()
        .iterator();
  }

  private String contents(String key, Stored object) {
    return element(
        "Contents",
        element("Key", encoded(key))
            + element("LastModified", "2025-01-01T00:00:00.000Z")
            + element("ETag", "&quot;" + object.etag() + "&quot;")
            + element("ChecksumAlgorithm", "CRC32C")
            + element("ChecksumType", "FULL_OBJECT")
            + element("Size", object.size())
            + element("StorageClass", "STANDARD"));
  }

  private String encoded(String key) {
    return query.containsKey("encoding-type")
        ? URLEncoder.encode(key, UTF_8).replace("%2F", "/")
        : key;
  }
}
