package dev.barge.testkit.objectstore;

import java.util.zip.Checksum;

/** CRC-64/NVME, which the JDK lacks. */
final class Crc64Nvme implements Checksum {
  static final long POLYNOMIAL = 0x9A6C9329AC4BC9B5L;
  private static final long[] TABLE = new long[256];

  static {
    for (int index = 0; index < TABLE.length; index++) {
      long crc = index;
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        crc = (crc >>> 1) ^ (-(crc & 1) & POLYNOMIAL);
      }
      TABLE[index] = crc;
    }
  }

  private long state = -1;

  @Override
  public void update(int value) {
    state = TABLE[(int) (state ^ value) & 0xFF] ^ (state >>> Byte.SIZE);
  }

  @Override
  public void update(byte[] bytes, int offset, int length) {
    for (int index = offset; index < offset + length; index++) {
      update(bytes[index]);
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
