package dev.barge.core.transfer;

import dev.barge.store.Attributes;
import dev.barge.store.StoreException;
import java.io.Serializable;
import java.net.URLConnection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a new object gets its {@code Content-Type}.
 *
 * @param given the type of every object, whatever its source has
 * @param bySuffix an object whose source has no type gets that of its name's suffix
 */
public record ContentType(@Nullable String given, boolean bySuffix) implements Serializable {
  public static final ContentType BY_SUFFIX = new ContentType(null, true);

  /** Only a source's own type is set. */
  public static final ContentType NONE = new ContentType(null, false);

  public static final String HEADER = "content-type";

  /** What Java 17's table lacks. Browsers refuse some of these under any other type. */
  private static final Map<String, String> NEWER =
      Map.of(
          ".mjs",
          "text/javascript",
          ".wasm",
          "application/wasm",
          ".woff",
          "font/woff",
          ".woff2",
          "font/woff2",
          ".ttf",
          "font/ttf",
          ".otf",
          "font/otf",
          ".ico",
          "image/vnd.microsoft.icon",
          ".avif",
          "image/avif",
          ".yaml",
          "application/yaml",
          ".yml",
          "application/yaml");

  /** Takes a media type, or {@code none}. */
  public static ContentType parse(String text) throws StoreException {
    String type = text.strip();
    if (type.equalsIgnoreCase("none")) {
      return NONE;
    }
    if (!type.matches("[\\w.+-]+/[\\w.+-]+( ?;[ -~]+)?")) {
      throw StoreException.mustBe("--content-type", "a type such as text/csv, or none", text);
    }
    return new ContentType(type, false);
  }

  /** The attributes for a new object at this path. */
  public Attributes ofNew(String path, Attributes attributes) {
    int dot = path.lastIndexOf('.');
    if (bySuffix
        && dot > path.lastIndexOf('/')
        && !attributes.contentHeaders().containsKey(HEADER)) {
      String suffix = path.substring(dot).toLowerCase(Locale.ROOT);
      return with(
          NEWER.getOrDefault(suffix, URLConnection.guessContentTypeFromName(suffix)), attributes);
    }
    return overriding(attributes);
  }

  /** What a copy is to have of its source's attributes. */
  public Attributes overriding(Attributes attributes) {
    return with(given, attributes);
  }

  private static Attributes with(@Nullable String type, Attributes attributes) {
    if (type == null) {
      return attributes;
    }
    Map<String, String> headers = new HashMap<>(attributes.contentHeaders());
    headers.put(HEADER, type);
    return attributes.withHeaders(headers);
  }
}
