package dev.barge.testkit.objectstore;

import java.security.MessageDigest;
import java.util.EnumMap;
import java.util.Map;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** The digests of one body, taken as it streams by, since its bytes may not be kept. */
final class BodyDigests {
  private final Map<Crc, Checksum> crcs = new EnumMap<>(Crc.class);
  private final @Nullable Algorithm algorithm;
  private final @Nullable MessageDigest sha;
  private final @Nullable MessageDigest md5;

  BodyDigests(@Nullable Algorithm algorithm, boolean withMd5) {
    this.algorithm = algorithm;
    crcs.put(Crc.CRC32C, Crc.CRC32C.start());
    if (algorithm != null && algorithm.isCrc()) {
      crcs.put(algorithm.crc(), algorithm.crc().start());
    }
    sha = algorithm == null || algorithm.isCrc() ? null : Hashes.digest(algorithm.digestName());
    md5 = withMd5 ? Hashes.digest("MD5") : null;
  }

  void update(byte[] bytes, int length) {
    crcs.values().forEach(crc -> crc.update(bytes, 0, length));
    if (sha != null) {
      sha.update(bytes, 0, length);
    }
    if (md5 != null) {
      md5.update(bytes, 0, length);
    }
  }

  /** Stands in for the bytes that went by. */
  Content summary(long length) {
    Map<Crc, Long> values = new EnumMap<>(Crc.class);
    crcs.forEach((crc, checksum) -> values.put(crc, checksum.getValue()));
    return new DiscardedContent(length, values);
  }

  @Nullable String finishMd5Hex() {
    return md5 == null ? null : Hashes.hex(md5.digest());
  }

  @Nullable StoredChecksum finishChecksum(long length) {
    if (algorithm == null) {
      return null;
    }
    return sha == null
        ? StoredChecksum.of(algorithm, summary(length))
        : new StoredChecksum(algorithm, Hashes.base64(sha.digest()));
  }
}
