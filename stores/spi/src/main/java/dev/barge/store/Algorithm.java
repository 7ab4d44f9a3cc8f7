package dev.barge.store;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The checksums that stores hold, from the cheapest to compute. */
public enum Algorithm {
  CRC32C(new Crc(32, 0x82F63B78L)),
  CRC32(new Crc(32, 0xEDB88320L)),
  CRC64NVME(new Crc(64, 0x9A6C9329AC4BC9B5L)),
  /** Alibaba and Tencent call it CRC-64/ECMA. */
  CRC64XZ(new Crc(64, 0xC96C5795D7870F42L)),
  SHA256(null),
  SHA1(null),
  MD5(null);

  @SuppressWarnings("ImmutableEnumChecker") // Crc is immutable.
  private final @Nullable Crc crc;

  Algorithm(@Nullable Crc crc) {
    this.crc = crc;
  }

  /** Whether a file's checksum follows from those of its parts. */
  public boolean combines() {
    return crc != null;
  }

  /** Whether a stored value that differs proves anything. An ETag may only look like an MD5. */
  public boolean provesDifference() {
    return this != MD5;
  }

  /** Whether this has only 32 bits, which is enough for damage but not for every edit. */
  public boolean isShort() {
    return crc != null && crc.width() == 32;
  }

  public Hasher newHasher() {
    return switch (this) {
      case CRC32C -> Hasher.of(this, new java.util.zip.CRC32C());
      case CRC32 -> Hasher.of(this, new java.util.zip.CRC32());
      case CRC64NVME -> Hasher.of(this, Crc64.nvme());
      case CRC64XZ -> Hasher.of(this, Crc64.xz());
      case SHA256 -> Hasher.of(this, "SHA-256");
      case SHA1 -> Hasher.of(this, "SHA-1");
      case MD5 -> Hasher.of(this, "MD5");
    };
  }

  public Checksum of(byte[] bytes) {
    Hasher hasher = newHasher();
    hasher.update(bytes, 0, bytes.length);
    return hasher.finish();
  }

  int hexDigits() {
    return switch (this) {
      case CRC32C, CRC32 -> 8;
      case CRC64NVME, CRC64XZ -> 16;
      case MD5 -> 32;
      case SHA1 -> 40;
      case SHA256 -> 64;
    };
  }

  Crc crc() {
    return Objects.requireNonNull(crc, "Not a CRC");
  }
}
