package dev.barge.store;

import java.security.MessageDigest;

/** A checksum being computed. */
public interface Hasher {
  void update(byte[] bytes, int offset, int length);

  /** Call once, after the last update. */
  Checksum finish();

  static Hasher of(Algorithm algorithm, java.util.zip.Checksum crc) {
    return new Hasher() {
      @Override
      public void update(byte[] bytes, int offset, int length) {
        crc.update(bytes, offset, length);
      }

      @Override
      public Checksum finish() {
        return Checksum.ofCrc(algorithm, crc.getValue());
      }
    };
  }

  static Hasher of(Algorithm algorithm, String digestName) {
    MessageDigest digest = MessageDigests.named(digestName);
    return new Hasher() {
      @Override
      public void update(byte[] bytes, int offset, int length) {
        digest.update(bytes, offset, length);
      }

      @Override
      public Checksum finish() {
        return Checksum.ofBytes(algorithm, digest.digest());
      }
    };
  }
}
