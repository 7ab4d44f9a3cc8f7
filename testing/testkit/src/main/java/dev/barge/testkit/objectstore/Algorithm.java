package dev.barge.testkit.objectstore;

import java.util.Locale;

/** What an {@code x-amz-checksum-*} header can name. */
enum Algorithm {
  CRC32(4),
  CRC32C(4),
  CRC64NVME(8),
  SHA1(20),
  SHA256(32);

  final int valueBytes;

  Algorithm(int valueBytes) {
    this.valueBytes = valueBytes;
  }

  static Algorithm parse(String name) {
    for (Algorithm algorithm : values()) {
      if (algorithm.name().equalsIgnoreCase(name)) {
        return algorithm;
      }
    }
    throw Refusal.invalidRequest("Checksum algorithm provided is unsupported");
  }

  String header() {
    return "x-amz-checksum-" + name().toLowerCase(Locale.ROOT);
  }

  String element() {
    return "Checksum" + name();
  }

  boolean isCrc() {
    return this != SHA1 && this != SHA256;
  }

  Crc crc() {
    return Crc.valueOf(name());
  }

  String digestName() {
    return this == SHA1 ? "SHA-1" : "SHA-256";
  }

  /** The wire form of the content's checksum. */
  String of(Content content) {
    return Hashes.base64(
        isCrc() ? crc().bigEndian(content.crc(crc())) : content.digest(digestName()));
  }
}
