package dev.barge.store;

import java.nio.ByteBuffer;

/** The checksum that Amazon S3 gives new objects by default, computed eight bytes at a time. */
final class Crc64Nvme implements java.util.zip.Checksum {
  /** Row n holds the effect of a byte that has n bytes after it. */
  private static final long[] TABLE = table(Algorithm.CRC64NVME.crc());

  private long state = -1;

  private static long[] table(Crc crc) {
    long[] table = new long[8 * 256];
    for (int value = 0; value < 256; value++) {
      long effect = value;
      for (int row = 0; row < 8; row++) {
        for (int bit = 0; bit < 8; bit++) {
          effect = crc.timesX(effect);
        }
        table[row * 256 + value] = effect;
      }
    }
    return table;
  }

  @Override
  public void update(int value) {
    state = TABLE[(int) (state ^ value) & 0xff] ^ (state >>> 8);
  }

  @Override
  public void update(byte[] bytes, int offset, int length) {
    ByteBuffer words = ByteBuffer.wrap(bytes).order(java.nio.ByteOrder.LITTLE_ENDIAN);
    int position = offset;
    int end = offset + length;
    long crc = state;
    for (; end - position >= 8; position += 8) {
      long word = crc ^ words.getLong(position);
      crc =
          TABLE[7 * 256 + ((int) word & 0xff)]
              ^ TABLE[6 * 256 + ((int) (word >>> 8) & 0xff)]
              ^ TABLE[5 * 256 + ((int) (word >>> 16) & 0xff)]
              ^ TABLE[4 * 256 + ((int) (word >>> 24) & 0xff)]
              ^ TABLE[3 * 256 + ((int) (word >>> 32) & 0xff)]
              ^ TABLE[2 * 256 + ((int) (word >>> 40) & 0xff)]
              ^ TABLE[256 + ((int) (word >>> 48) & 0xff)]
              ^ TABLE[(int) (word >>> 56)];
    }
    state = crc;
    for (; position < end; position++) {
      update(bytes[position]);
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
