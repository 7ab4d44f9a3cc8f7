package dev.barge.http.objects;

import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.Attributes;
import dev.barge.store.Names;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * A file's attributes as an object's headers. Barge's own names are lower-case letters and digits,
 * which every store takes. Users' buckets hold them, so they can never change.
 */
public final class ObjectMetadata {
  /** Three octal digits, which only ever close a copy. */
  private static final String MODE = "bargemode";

  private static final Map<Attribute, String> NAMES =
      Map.of(
          Attribute.OWNER, "bargeowner",
          Attribute.GROUP, "bargegroup",
          Attribute.MODE, "bargeperm",
          Attribute.TIMES, "bargemtime",
          Attribute.ACL, "bargeacl",
          Attribute.XATTR, "bargexattr",
          Attribute.REPLICATION, "bargereplication",
          Attribute.BLOCKSIZE, "bargeblocksize",
          Attribute.EC, "bargeec");

  /** Stands for a value that is not even printable, and is no attribute's sound text. */
  private static final String UNREADABLE = "?";

  /** The least that any store allows. Some count a prefix such as x-amz-meta- in each name. */
  private static final int MAX_BYTES = 2048;

  private static final int PREFIX_BYTES = 11;

  /** Amazon's own, which counts among the content headers. */
  public static final String REDIRECT = "x-amz-website-redirect-location";

  /** The metadata that holds a content header where a store would not give it back. */
  private static final Map<String, String> METADATA_NAMES =
      Map.of(
          "cache-control",
          "bargecachecontrol",
          "content-encoding",
          "bargeencoding",
          "expires",
          "bargeexpires",
          REDIRECT,
          "bargeredirect");

  private static final List<String> CONTENT_HEADERS =
      List.of(
          "cache-control",
          "content-disposition",
          "content-encoding",
          "content-language",
          "content-type",
          "expires",
          REDIRECT);

  /** What the JSON APIs call the content headers that they keep. */
  public static final Map<String, String> JSON_FIELDS =
      Map.of(
          "cache-control", "cacheControl",
          "content-disposition", "contentDisposition",
          "content-encoding", "contentEncoding",
          "content-language", "contentLanguage",
          "content-type", "contentType");

  private ObjectMetadata() {}

  /** Reads lower-case headers, among which metadata starts with {@code prefix}. */
  public static Attributes read(Map<String, String> headers, String prefix) {
    Map<String, String> content = new HashMap<>();
    Map<String, String> metadata = new HashMap<>();
    headers.forEach(
        (name, value) -> {
          if (CONTENT_HEADERS.contains(name)) {
            content.put(name, value);
          } else if (name.startsWith(prefix)) {
            metadata.put(name.substring(prefix.length()), EncodedWords.decode(value));
          }
        });
    METADATA_NAMES.forEach(
        (header, name) -> {
          String value = metadata.remove(name);
          if (value != null) {
            content.putIfAbsent(header, value);
          }
        });
    String mode = metadata.remove(MODE);
    boolean damaged = mode != null && !mode.matches("[0-7]{3}");
    Access access =
        mode == null ? null : new Access(damaged ? 0600 : Integer.parseInt(mode, 8), null);
    Preserved preserved = takePreserved(metadata);
    return new Attributes(access, content, metadata, preserved, null, damaged, Map.of());
  }

  private static Preserved takePreserved(Map<String, String> metadata) {
    Map<Attribute, String> values = new EnumMap<>(Attribute.class);
    NAMES.forEach(
        (attribute, name) -> {
          String value = metadata.remove(name);
          if (value != null) {
            boolean printable = !value.isEmpty() && value.chars().allMatch(c -> c > ' ' && c < 127);
            values.put(attribute, printable ? value : UNREADABLE);
          }
        });
    String foreignTime = RcloneTime.millisIn(metadata);
    if (foreignTime != null) {
      values.putIfAbsent(Attribute.TIMES, foreignTime);
    }
    return Preserved.of(values);
  }

  /** Moves into the metadata the content headers that a store loses, for {@link #read} to find. */
  public static Attributes movedToMetadata(
      Attributes attributes, BiPredicate<String, String> loses) {
    if (attributes.contentHeaders().isEmpty()) {
      return attributes;
    }
    Map<String, String> content = new HashMap<>(attributes.contentHeaders());
    Map<String, String> metadata = new HashMap<>(attributes.userMetadata());
    METADATA_NAMES.forEach(
        (header, name) -> {
          String value = content.get(header);
          if (value != null && loses.test(header, value)) {
            content.remove(header);
            metadata.put(name, value);
          }
        });
    return new Attributes(
        attributes.access(),
        content,
        metadata,
        attributes.preserved(),
        attributes.modifiedMillis(),
        attributes.accessDamaged(),
        attributes.tags());
  }

  /** The user's metadata and Barge's own, by names with no prefix. */
  public static Map<String, String> metadata(Attributes attributes) {
    Map<String, String> metadata = new HashMap<>(attributes.userMetadata());
    Access access = attributes.access();
    // A private file's mode goes with it, so that it comes back from the bucket private.
    if (access != null && !access.readableByAll()) {
      metadata.put(MODE, Integer.toOctalString(01000 | access.modeInAnyGroup()).substring(1));
    }
    Map<Attribute, String> values = attributes.preserved().values();
    Long modified = attributes.modifiedMillis();
    if (modified != null) {
      values.putIfAbsent(Attribute.TIMES, modified.toString());
    }
    // An object that only passes through must not grow, since it may be at its store's limit.
    values.remove(Attribute.TIMES, RcloneTime.millisIn(metadata));
    values.forEach((attribute, value) -> metadata.put(NAMES.get(attribute), value));
    return metadata;
  }

  /** Fails, naming the longest of the preserved attributes, if the metadata is too much. */
  static void requireRoom(String uri, Attributes attributes) throws StoreException {
    int bytes = 0;
    for (Map.Entry<String, String> field : metadata(attributes).entrySet()) {
      bytes += PREFIX_BYTES + field.getKey().length() + Names.utf8Length(field.getValue());
    }
    Map<Attribute, String> values = attributes.preserved().values();
    if (bytes > MAX_BYTES && !values.isEmpty()) {
      throw Collections.max(values.entrySet(), Comparator.comparing(v -> v.getValue().length()))
          .getKey()
          .cannotKeep(
              uri,
              "with it, the object's metadata takes %d bytes, and %d is the most."
                  .formatted(bytes, MAX_BYTES));
    }
  }

  /** The content headers, and the metadata with {@code prefix} before each name. */
  public static Map<String, String> headers(
      Attributes attributes, String prefix, boolean onlyAscii) {
    Map<String, String> headers = new HashMap<>(attributes.contentHeaders());
    metadata(attributes)
        .forEach(
            (name, value) ->
                headers.put(prefix + name, onlyAscii ? EncodedWords.encode(value) : value));
    return headers;
  }
}
