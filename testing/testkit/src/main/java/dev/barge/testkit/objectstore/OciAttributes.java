package dev.barge.testkit.objectstore;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps OCI's headers under S3's names, which the fake's direct methods use. */
final class OciAttributes {
  static final String METADATA = "opc-meta-";

  /** Among an object's metadata, if it was written in one piece. */
  static final String MD5 = "content-md5";

  private static final String S3_METADATA = "x-amz-meta-";
  private static final int MAX_METADATA_BYTES = 4000;
  private static final Map<String, String> CLASSES =
      Map.of("Standard", "STANDARD", "InfrequentAccess", "STANDARD_IA", "Archive", "GLACIER");
  private static final Set<String> CONTENT_HEADERS =
      Set.of(
          "content-type",
          "content-encoding",
          "content-language",
          "content-disposition",
          "cache-control");

  private OciAttributes() {}

  static Attributes from(Map<String, String> headers, @Nullable String md5Hex) {
    String storageClass = CLASSES.get(headers.getOrDefault("storage-tier", "Standard"));
    if (storageClass == null) {
      throw new Refusal(400, "InvalidStorageTier", "No such storage tier");
    }
    Map<String, String> kept = new HashMap<>(Map.of("content-type", "application/octet-stream"));
    int metadataBytes = 0;
    for (var header : headers.entrySet()) {
      String name = header.getKey();
      if (name.startsWith(METADATA)) {
        kept.put(S3_METADATA + name.substring(METADATA.length()), header.getValue());
        metadataBytes += name.length() + header.getValue().length();
      } else if (CONTENT_HEADERS.contains(name)) {
        kept.put(name, header.getValue());
      }
    }
    if (metadataBytes > MAX_METADATA_BYTES) {
      throw OciJson.invalid("The metadata is over " + MAX_METADATA_BYTES + " bytes");
    }
    if (md5Hex != null) {
      kept.put(MD5, Hashes.base64(HexFormat.of().parseHex(md5Hex)));
    }
    return new Attributes(Map.copyOf(kept), storageClass, "", new Encryption(Map.of()));
  }

  static Map<String, String> headers(Attributes attributes) {
    Map<String, String> headers = new HashMap<>();
    attributes
        .metadata()
        .forEach((name, value) -> headers.put(name.replaceFirst(S3_METADATA, METADATA), value));
    headers.put("storage-tier", tier(attributes));
    return headers;
  }

  static String tier(Attributes attributes) {
    return CLASSES.entrySet().stream()
        .filter(tier -> tier.getValue().equals(attributes.storageClass()))
        .findAny()
        .orElseThrow()
        .getKey();
  }
}
