package dev.barge.store.oci;

import dev.barge.http.objects.ObjectMetadata;
import dev.barge.http.objects.Preconditions;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Translates between an object's headers and its version, checksums and attributes. */
final class ObjectHeaders {
  static final String CRC32C = "opc-content-crc32c";
  static final Map<String, String> USE_CRC32C = Map.of("opc-checksum-algorithm", "CRC32C");
  static final Preconditions.Syntax CONDITION = Preconditions.byEtag("");
  static final String METADATA = "opc-meta-";

  private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Pattern VALUE = Pattern.compile("(?! )[ -~]*(?<! )");

  private ObjectHeaders() {}

  static Details details(Map<String, String> headers) {
    return new Details(checksums(headers), ObjectMetadata.read(headers, METADATA));
  }

  /** Those of the whole content. Digests of a multipart object's parts have other headers. */
  static List<Checksum> checksums(Map<String, String> headers) {
    List<Checksum> found = new ArrayList<>();
    add(found, Algorithm.CRC32C, 4, headers.get(CRC32C));
    add(found, Algorithm.SHA256, 32, headers.get("opc-content-sha256"));
    add(found, Algorithm.MD5, 16, headers.get("content-md5"));
    return found;
  }

  private static void add(
      List<Checksum> found, Algorithm algorithm, int length, @Nullable String base64) {
    try {
      byte[] value = Base64.getDecoder().decode(Objects.requireNonNullElse(base64, ""));
      if (value.length == length) {
        found.add(Checksum.ofBytes(algorithm, value));
      }
    } catch (IllegalArgumentException ignored) {
      // A value such as "...==-3" compares with nothing.
    }
  }

  /** Fails for what would not come back as it is, since it is read from headers. */
  static Map<String, String> of(Attributes attributes, String uri) throws StoreException {
    Map<String, String> headers = new HashMap<>();
    Attributes kept =
        ObjectMetadata.movedToMetadata(
            attributes, (name, value) -> !ObjectMetadata.JSON_FIELDS.containsKey(name));
    for (Map.Entry<String, String> header :
        ObjectMetadata.headers(kept, METADATA, /* onlyAscii= */ true).entrySet()) {
      String name = header.getKey().toLowerCase(Locale.ROOT);
      String problem = null;
      if (!NAME.matcher(name).matches()) {
        problem = "its name is not fit for an HTTP header";
      } else if (!VALUE.matcher(header.getValue()).matches()) {
        problem = "a value must be printable ASCII with no blank at either end";
      } else if (headers.put(name, header.getValue()) != null) {
        problem = "another name differs from it only in case";
      }
      if (problem != null) {
        throw StoreException.invalid(
            uri,
            "OCI cannot hold the metadata \"%s\": %s. Change it at the source."
                .formatted(name.replaceFirst("^" + METADATA, ""), problem));
      }
    }
    return headers;
  }
}
