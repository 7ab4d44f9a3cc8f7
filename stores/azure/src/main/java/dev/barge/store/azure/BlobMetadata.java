package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.PercentEncoding;
import dev.barge.http.objects.EncodedWords;
import dev.barge.http.objects.ObjectMetadata;
import dev.barge.store.Attributes;
import dev.barge.store.StoreException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Translates between a file's attributes and a blob's headers.
 *
 * @param escapes what Azure cannot hold is kept under a name that it can, and does not fail the
 *     file
 */
record BlobMetadata(boolean escapes) {
  static final String PREFIX = "x-ms-meta-";
  static final String DIRECTORY_FLAG = "hdi_isfolder";
  static final String ESCAPE_SETTING = "metadata.escape";

  // Users' containers hold these two, so they can never change.
  private static final String ESCAPED_METADATA = "bargemeta_";
  private static final String ESCAPED_HEADER = "bargeheader_";

  private static final int MAX_BYTES = 8 * 1024 - Crc32cSeal.MAX_BYTES;
  private static final Pattern NAME = Pattern.compile("[a-z_][a-z0-9_]*");
  private static final Pattern TEXT = Pattern.compile("(?! )[ -~]*(?<! )");

  /** The second name is that of early WASB clients. */
  static boolean marksDirectory(String name, @Nullable String value) {
    return (name.equalsIgnoreCase(DIRECTORY_FLAG) || name.equalsIgnoreCase("asv_isfolder"))
        && "true".equalsIgnoreCase(value);
  }

  /** The headers that give a new blob these attributes. */
  Map<String, String> headers(Attributes given, String uri) throws StoreException {
    Attributes attributes =
        ObjectMetadata.movedToMetadata(
            given, (name, value) -> name.equals(ObjectMetadata.REDIRECT));
    Map<String, String> headers = new HashMap<>();
    Map<String, String> metadata = new HashMap<>();
    for (Map.Entry<String, String> header : attributes.contentHeaders().entrySet()) {
      if (ObjectMetadata.JSON_FIELDS.containsKey(header.getKey())
          && TEXT.matcher(header.getValue()).matches()) {
        headers.put("x-ms-blob-" + header.getKey(), header.getValue());
      } else {
        escape(ESCAPED_HEADER, header, metadata, uri);
      }
    }
    for (Map.Entry<String, String> field :
        new TreeMap<>(ObjectMetadata.metadata(attributes)).descendingMap().entrySet()) {
      // Of names that differ only in case, the one in lower case comes first and keeps its place.
      String name = field.getKey().toLowerCase(Locale.ROOT);
      String value = escapes ? field.getValue() : EncodedWords.encode(field.getValue());
      if (!NAME.matcher(name).matches()
          || !TEXT.matcher(value).matches()
          || marksDirectory(name, value)
          || metadata.putIfAbsent(name, value) != null) {
        escape(ESCAPED_METADATA, field, metadata, uri);
      }
    }
    // One that another tool brought along is not about this blob.
    metadata.remove(Crc32cSeal.NAME);
    int bytes = 0;
    for (Map.Entry<String, String> field : metadata.entrySet()) {
      headers.put(PREFIX + field.getKey(), field.getValue());
      bytes += field.getKey().length() + field.getValue().length();
    }
    if (bytes > MAX_BYTES) {
      throw StoreException.invalid(
          uri,
          "has %d bytes of metadata, and a blob has room for %d: %s. Remove some."
              .formatted(bytes, MAX_BYTES, String.join(", ", new TreeSet<>(metadata.keySet()))));
    }
    return headers;
  }

  private void escape(
      String prefix, Map.Entry<String, String> field, Map<String, String> metadata, String uri)
      throws StoreException {
    if (!escapes) {
      throw StoreException.invalid(
          uri,
          ("Azure cannot hold the %s \"%s\" as it is. Set fs.azure.%s=true to keep it in a"
                  + " form that Barge turns back.")
              .formatted(
                  prefix.equals(ESCAPED_HEADER) ? "header" : "metadata",
                  field.getKey(),
                  ESCAPE_SETTING));
    }
    StringBuilder name = new StringBuilder(prefix);
    for (byte unit : field.getKey().getBytes(UTF_8)) {
      if ((unit >= 'a' && unit <= 'z') || (unit >= '0' && unit <= '9')) {
        name.append((char) unit);
      } else {
        name.append('_').append(HexFormat.of().toHexDigits(unit));
      }
    }
    metadata.put(name.toString(), PercentEncoding.encode(field.getValue()));
  }

  static Attributes read(Map<String, String> headers) {
    Map<String, String> plain = new HashMap<>(headers);
    plain.remove(PREFIX + Crc32cSeal.NAME);
    plain.keySet().removeIf(WasbMetadata::isOwn);
    headers.forEach(
        (name, value) -> {
          unescape(name, value, PREFIX + ESCAPED_METADATA, PREFIX, plain);
          unescape(name, value, PREFIX + ESCAPED_HEADER, "", plain);
        });
    return WasbMetadata.close(ObjectMetadata.read(plain, PREFIX), headers);
  }

  private static void unescape(
      String name, String value, String escapedPrefix, String prefix, Map<String, String> headers) {
    if (!name.startsWith(escapedPrefix)) {
      return;
    }
    try {
      String key =
          URLDecoder.decode(name.substring(escapedPrefix.length()).replace('_', '%'), UTF_8);
      String text = URLDecoder.decode(value, UTF_8);
      // Other stores send these as headers, which could not hold any other.
      if (key.matches("[!-9;-~]+") && text.chars().noneMatch(Character::isISOControl)) {
        headers.remove(name);
        headers.put(prefix + key, text);
      }
    } catch (IllegalArgumentException notEscaped) {
      // It travels on as it is.
    }
  }
}
