package dev.barge.store.gcs;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The header {@code x-goog-hash}, as in "crc32c=n03x6A==,md5=Ojk9c3dhfxgoKVVHYwFbHQ==". */
final class StoredHashes {
  static final String HEADER = "x-goog-hash";

  private static final Pattern CRC32C = Pattern.compile("crc32c=([A-Za-z0-9+/]{6}==)");
  private static final Pattern MD5 = Pattern.compile("md5=([A-Za-z0-9+/]{22}==)");

  private StoredHashes() {}

  /** Of the whole object as it is stored, whatever range was read. */
  static List<Checksum> inHeaders(Map<String, String> headers) {
    return Stream.of(crc32c(headers), find(headers, Algorithm.MD5, MD5))
        .filter(Objects::nonNull)
        .toList();
  }

  static @Nullable Checksum crc32c(Map<String, String> headers) {
    return find(headers, Algorithm.CRC32C, CRC32C);
  }

  private static @Nullable Checksum find(
      Map<String, String> headers, Algorithm algorithm, Pattern form) {
    Matcher found = form.matcher(headers.getOrDefault(HEADER, ""));
    return found.find() ? Checksum.ofBase64(algorithm, found.group(1)) : null;
  }
}
