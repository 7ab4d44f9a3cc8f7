package dev.barge.acceptance.support;

import java.io.IOException;
import java.io.InputStream;
import java.util.Random;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Incompressible test data, the same for the same seed. */
public final class Noise {
  public static final int MIB = 1 << 20;

  private Noise() {}

  public static byte[] noise(int length, long seed) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  public static int crc32c(InputStream stream) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(stream, new CRC32C())) {
      byte[] buffer = new byte[MIB];
      while (in.read(buffer) >= 0) {
        // Reading feeds the checksum.
      }
      return (int) in.getChecksum().getValue();
    }
  }
}
