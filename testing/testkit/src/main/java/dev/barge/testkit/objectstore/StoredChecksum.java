package dev.barge.testkit.objectstore;

import java.util.List;
import java.util.Map;

/** The checksum kept with an object or a part, in its wire form. */
record StoredChecksum(Algorithm algorithm, String value) {
  static final String FULL_OBJECT = "FULL_OBJECT";
  static final String COMPOSITE = "COMPOSITE";

  static StoredChecksum of(Algorithm algorithm, Content content) {
    return new StoredChecksum(algorithm, algorithm.of(content));
  }

  /** A checksum of the parts' checksums. */
  static StoredChecksum composite(Algorithm algorithm, List<String> partValues) {
    Content values =
        Content.join(
            partValues.stream().map(value -> Content.of(Hashes.fromBase64(value))).toList());
    return new StoredChecksum(algorithm, algorithm.of(values) + "-" + partValues.size());
  }

  String type() {
    return value.contains("-") ? COMPOSITE : FULL_OBJECT;
  }

  Map<String, String> headers() {
    return Map.of(algorithm.header(), value, "x-amz-checksum-type", type());
  }
}
