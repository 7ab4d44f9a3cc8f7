package dev.barge.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;

/**
 * A 64-bit CRC, computed sixteen bytes at a time.
 *
 * <p>The launcher runs only the quick compiler, which inlines little and shifts longs slowly. So
 * the bytes are copied to ints in bulk, and the inner loop has no call and one long shift.
 */
final class Crc64 implements java.util.zip.Checksum {
  private static final int STEP_BYTES = 16;
  private static final int BATCH_BYTES = 2048;

  /** Row n holds the effect of a byte that has n bytes after it. */
  private final long[] rows;

  private final int[] batch = new int[BATCH_BYTES / Integer.BYTES];
  private long state = -1;

  /** Each table is built when it is first used. */
  private static final class Nvme {
    static final long[] ROWS = rows(Algorithm.CRC64NVME.crc());
  }

  private static final class Xz {
    static final long[] ROWS = rows(Algorithm.CRC64XZ.crc());
  }

  private Crc64(long[] rows) {
    this.rows = rows;
  }

  static Crc64 nvme() {
    return new Crc64(Nvme.ROWS);
  }

  static Crc64 xz() {
    return new Crc64(Xz.ROWS);
  }

  private static long[] rows(Crc crc) {
    long[] table = new long[STEP_BYTES * 256];
    for (int value = 0; value < 256; value++) {
      long effect = value;
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        effect = crc.timesX(effect);
      }
      table[value] = effect;
    }
    for (int index = 256; index < table.length; index++) {
      long above = table[index - 256];
      table[index] = table[(int) above & 0xff] ^ (above >>> Byte.SIZE);
    }
    return table;
  }

  @Override
  public void update(int value) {
    state = rows[(int) (state ^ value) & 0xff] ^ (state >>> Byte.SIZE);
  }

  @Override
  public void update(byte[] bytes, int offset, int length) {
    int inSteps = length - length % STEP_BYTES;
    IntBuffer source =
        ByteBuffer.wrap(bytes, offset, inSteps).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    while (source.hasRemaining()) {
      int count = Math.min(source.remaining(), batch.length);
      source.get(batch, 0, count);
      state = advance(rows, state, batch, count);
    }
    for (int position = offset + inSteps; position < offset + length; position++) {
      update(bytes[position]);
    }
  }

  private static long advance(long[] table, long start, int[] words, int count) {
    long crc = start;
    for (int i = 0; i < count; i += 4) {
      // The second half of a step does not wait for the step before.
      int third = words[i + 2];
      int fourth = words[i + 3];
      long late =
          table[(third & 0xff) + 7 * 256]
              ^ table[((third >>> 8) & 0xff) + 6 * 256]
              ^ table[((third >>> 16) & 0xff) + 5 * 256]
              ^ table[((third >>> 24) & 0xff) + 4 * 256]
              ^ table[(fourth & 0xff) + 3 * 256]
              ^ table[((fourth >>> 8) & 0xff) + 2 * 256]
              ^ table[((fourth >>> 16) & 0xff) + 256]
              ^ table[(fourth >>> 24) & 0xff];
      int first = words[i] ^ (int) crc;
      int second = words[i + 1] ^ (int) (crc >>> 32);
      long ofFirst =
          table[(first & 0xff) + 15 * 256]
              ^ table[((first >>> 8) & 0xff) + 14 * 256]
              ^ table[((first >>> 16) & 0xff) + 13 * 256]
              ^ table[((first >>> 24) & 0xff) + 12 * 256];
      long ofSecond =
          table[(second & 0xff) + 11 * 256]
              ^ table[((second >>> 8) & 0xff) + 10 * 256]
              ^ table[((second >>> 16) & 0xff) + 9 * 256]
              ^ table[((second >>> 24) & 0xff) + 8 * 256];
      crc = late ^ ofFirst ^ ofSecond;
    }
    return crc;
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
