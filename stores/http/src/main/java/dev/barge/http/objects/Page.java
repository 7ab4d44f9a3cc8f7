package dev.barge.http.objects;

import dev.barge.http.HttpDates;
import dev.barge.store.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One page of a listing, which may be empty.
 *
 * @param prefixes those that the server has folded keys into
 * @param nextToken null on the last page
 */
public record Page(List<Entry> objects, List<String> prefixes, @Nullable String nextToken) {
  /** An object's entry. An empty one whose key ends in a slash marks a directory. */
  public static Entry entry(String key, long size, long modifiedMillis, String version) {
    return size == 0 && key.endsWith("/")
        ? Entry.directory(key, modifiedMillis, null)
        : Entry.file(key, size, modifiedMillis, version, null);
  }

  /** The same, from the headers of a reply to HEAD. */
  public static Entry entry(String key, Map<String, String> headers) {
    return entry(
        key,
        Long.parseLong(headers.getOrDefault("content-length", "-1")),
        HttpDates.millis(headers.get("last-modified")),
        Etags.in(headers));
  }

  /** The objects, and then the prefixes as directories. */
  public List<Entry> entries() {
    List<Entry> entries = new ArrayList<>(objects);
    prefixes.forEach(prefix -> entries.add(Entry.directory(prefix, 0, null)));
    return entries;
  }
}
