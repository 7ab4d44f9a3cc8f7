package dev.barge.store.s3;

import dev.barge.http.objects.ObjectMetadata;
import dev.barge.store.Attributes;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Barge's records of a directory, as parameters of its marker's content type. SeaweedFS drops a
 * marker's metadata without a word, and keeps its type.
 */
final class MarkerContentType {
  private static final String HEADER = "content-type";
  private static final String TYPE = "application/x-directory";
  private static final Pattern PARAMETER = Pattern.compile("; ?(barge[a-z]+)=\"([^\"]*)\"");

  private MarkerContentType() {}

  /** No header if there is nothing to record. */
  static Map<String, String> header(Attributes attributes) {
    Attributes own = Attributes.of(attributes.access()).preserving(attributes.preserved());
    Map<String, String> records = new TreeMap<>(ObjectMetadata.metadata(own));
    StringBuilder type = new StringBuilder(TYPE);
    records.forEach((name, value) -> type.append("; " + name + "=\"" + value + "\""));
    return records.isEmpty() ? Map.of() : Map.of(HEADER, type.toString());
  }

  /** The headers as a server that keeps metadata would have sent them. */
  static Map<String, String> expand(Map<String, String> headers, String metadataPrefix) {
    String type = headers.getOrDefault(HEADER, "");
    if (!type.startsWith(TYPE + ";") || !PARAMETER.matcher(type).find()) {
      return headers;
    }
    Map<String, String> expanded = new HashMap<>(headers);
    expanded.put(HEADER, TYPE);
    PARAMETER
        .matcher(type)
        .results()
        .forEach(found -> expanded.putIfAbsent(metadataPrefix + found.group(1), found.group(2)));
    return expanded;
  }
}
