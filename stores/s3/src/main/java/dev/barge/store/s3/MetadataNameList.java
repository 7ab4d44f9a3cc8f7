package dev.barge.store.s3;

import dev.barge.store.StoreException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The metadata that some servers alter without a word: Ceph turns an underscore in a name into a
 * dash, and SeaweedFS drops an empty value. One more field lists their names, to restore them by.
 */
final class MetadataNameList {
  private static final String PREFIX = "x-amz-meta-";

  /** Users' buckets hold it, so it can never change. */
  private static final String LIST = PREFIX + "bargenames";

  private MetadataNameList() {}

  /** No header if no field is at risk. */
  static Map<String, String> header(String uri, Map<String, String> metadata)
      throws StoreException {
    StringJoiner names = new StringJoiner(",");
    Map<String, String> byStoredName = new HashMap<>();
    for (Map.Entry<String, String> field : new TreeMap<>(metadata).entrySet()) {
      String name = field.getKey();
      String twin = byStoredName.put(dashed(name), name);
      if (twin != null) {
        throw StoreException.invalid(
            uri,
            "the server may take the metadata \"%s\" and \"%s\" for one. Rename one, or --exclude the file."
                .formatted(twin, name));
      }
      if (name.contains("_") || field.getValue().isEmpty()) {
        names.add(name);
      }
    }
    return names.length() == 0 ? Map.of() : Map.of(LIST, names.toString());
  }

  /** The headers as a server that alters nothing would have sent them. */
  static Map<String, String> restore(Map<String, String> headers) {
    String names = headers.get(LIST);
    if (names == null) {
      return headers;
    }
    Map<String, String> restored = new HashMap<>(headers);
    restored.remove(LIST);
    for (String name : names.split(",", -1)) {
      if (!restored.containsKey(PREFIX + name)) {
        restored.put(
            PREFIX + name, Objects.requireNonNullElse(restored.remove(PREFIX + dashed(name)), ""));
      }
    }
    return restored;
  }

  private static String dashed(String name) {
    return name.replace('_', '-');
  }
}
