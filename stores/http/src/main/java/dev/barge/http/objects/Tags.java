package dev.barge.http.objects;

import dev.barge.http.PercentEncoding;
import dev.barge.http.Xml;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Objects' tags, which S3, OSS, COS and Azure write and read in one form. */
public final class Tags {
  private final Predicate<ServerError> lacksTags;
  private volatile boolean lacking;

  /** The predicate knows the error by which a server says that it has no tags at all. */
  public Tags(Predicate<ServerError> lacksTags) {
    this.lacksTags = lacksTags;
  }

  /** True until the server has said otherwise. */
  public boolean areKept() {
    return !lacking;
  }

  /** Sends the headers about tags, unless the server turns out to have none. */
  public <T> T sending(Map<String, String> headers, Request.Sender<T> write) throws StoreException {
    if (headers.isEmpty() || lacking) {
      return write.send(Map.of());
    }
    try {
      return write.send(headers);
    } catch (StoreException e) {
      ServerError error = ServerError.causeOf(e);
      if (error != null && error.category() == ErrorCategory.DENIED) {
        throw e.adding(
            "An object with tags also takes the right to set them; -D fs.barge.tags=false leaves them out.");
      }
      if (error == null || !lacksTags.test(error)) {
        throw e;
      }
    }
    T result = write.send(Map.of());
    lacking = true;
    return result;
  }

  /** The header of this name, or none if there are no tags. */
  public static Map<String, String> header(String name, Map<String, String> tags) {
    if (tags.isEmpty()) {
      return Map.of();
    }
    StringJoiner text = new StringJoiner("&");
    new TreeMap<>(tags)
        .forEach(
            (key, value) ->
                text.add(PercentEncoding.encode(key) + "=" + PercentEncoding.encode(value)));
    return Map.of(name, text.toString());
  }

  /** Whether the value of the header that counts them shows any. */
  public static boolean any(@Nullable String count) {
    return count != null && !count.equals("0");
  }

  public static Map<String, String> in(Xml document) throws IOException {
    Map<String, String> tags = new HashMap<>();
    for (Xml tag : document.child("TagSet").children()) {
      tags.put(tag.required("Key"), tag.child("Value").text());
    }
    return tags;
  }
}
