package dev.barge.http.objects;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An ETag is quoted in HTTP, and bare as an entry's version. */
public final class Etags {
  private Etags() {}

  /** Empty for null. */
  public static String unquote(@Nullable String etag) {
    return etag == null ? "" : etag.replace("\"", "");
  }

  public static String quote(String version) {
    return '"' + version + '"';
  }

  /** The version in a reply's headers. */
  public static String in(Map<String, String> headers) {
    return unquote(headers.get("etag"));
  }
}
