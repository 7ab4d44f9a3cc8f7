package dev.barge.acceptance;

import java.io.IOException;
import java.io.InputStream;
import java.util.Random;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Incompressible test data, the same for the same seed. */
final class Noise {
  static final int MIB = 1 << 20;

  private Noise() {}

  static byte[] noise(int length, long seed) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  static int crc32c(InputStream stream) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(stream, new CRC32C())) {
      byte[] buffer = new byte[MIB];
      while (in.read(buffer) >= 0) {
        // Reading feeds the checksum.
      }
      return (int) in.getChecksum().getValue();
    }
  }
}
