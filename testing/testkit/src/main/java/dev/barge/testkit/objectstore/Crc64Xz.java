package dev.barge.testkit.objectstore;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.Checksum;

/** CRC-64/XZ, eight bytes at a time, since OSS and COS sum all that they receive. */
final class Crc64Xz implements Checksum {
  static final long POLYNOMIAL = 0xC96C5795D7870F42L;
  private static final long[][] TABLES = new long[Long.BYTES][256];

  static {
    for (int index = 0; index < 256; index++) {
      long crc = index;
      for (long[] table : TABLES) {
        for (int bit = 0; bit < Byte.SIZE; bit++) {
          crc = (crc >>> 1) ^ (-(crc & 1) & POLYNOMIAL);
        }
        table[index] = crc;
      }
    }
  }

  private long state = -1;

  @Override
  public void update(int value) {
    state = TABLES[0][(int) (state ^ value) & 0xFF] ^ (state >>> Byte.SIZE);
  }

  @Override
  public void update(byte[] bytes, int offset, int length) {
    ByteBuffer input = ByteBuffer.wrap(bytes, offset, length).order(ByteOrder.LITTLE_ENDIAN);
    while (input.remaining() >= Long.BYTES) {
      long word = state ^ input.getLong();
      long crc = 0;
      for (int index = Long.BYTES - 1; index >= 0; index--, word >>>= Byte.SIZE) {
        crc ^= TABLES[index][(int) word & 0xFF];
      }
      state = crc;
    }
    while (input.hasRemaining()) {
      update(input.get());
    }
  }

  @Override
  public long getValue() {
    return ~state;
  }

  @Override
  public void reset() {
    state = -1;
  }
}
