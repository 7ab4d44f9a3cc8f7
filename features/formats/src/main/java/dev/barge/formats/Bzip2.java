package dev.barge.formats;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;

/**
 * One bzip2 stream, of blocks that are compressed apart and joined bit by bit. Hadoop before 3.1
 * reads only the first of several streams.
 */
final class Bzip2 implements Framing {
  /** Counting runs can make a chunk a quarter longer, and it must still fit a block of 900,000. */
  private static final int CHUNK_BYTES = 700_000;

  private static final byte[] HEADER = {'B', 'Z', 'h', '9'};
  private static final int MAGIC_BITS = 48;
  private static final long END_MAGIC = 0x177245385090L;

  private long pending;
  private int pendingBits;
  private int crc;

  @Override
  public int chunkBytes() {
    return CHUNK_BYTES;
  }

  @Override
  public long workingBytes() {
    return 10 << 20;
  }

  @Override
  public void start(OutputStream out) throws IOException {
    out.write(HEADER);
  }

  @Override
  public byte[] compress(byte[] chunk, byte[] before) throws IOException {
    // In units of 100,000 bytes. The compressor takes memory by it.
    int blockSize = (chunk.length / 4 * 5 + 100) / 100_000 + 1;
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream stream = new BZip2CompressorOutputStream(packed, blockSize)) {
      stream.write(chunk);
    }
    return packed.toByteArray();
  }

  /** A stream of one block ends in the magic, that block's CRC, and up to seven bits of padding. */
  @Override
  public void write(byte[] chunk, byte[] stream, OutputStream out) throws IOException {
    int start = HEADER.length * Byte.SIZE;
    long blockCrc = bits(stream, start + MAGIC_BITS, Integer.SIZE);
    int end = stream.length * Byte.SIZE - MAGIC_BITS - Integer.SIZE;
    for (int padding = 0;
        bits(stream, end, MAGIC_BITS) != END_MAGIC
            || bits(stream, end + MAGIC_BITS, Integer.SIZE) != blockCrc;
        padding++) {
      if (padding == Byte.SIZE - 1) {
        throw new IllegalStateException("A chunk did not come to one bzip2 block");
      }
      end--;
    }
    crc = Integer.rotateLeft(crc, 1) ^ (int) blockCrc;
    ByteBuffer shifted = ByteBuffer.allocate(stream.length);
    for (int i = HEADER.length; i < end / Byte.SIZE; i++) {
      put(stream[i] & 0xff, Byte.SIZE, shifted);
    }
    put(bits(stream, end - end % Byte.SIZE, end % Byte.SIZE), end % Byte.SIZE, shifted);
    out.write(shifted.array(), 0, shifted.position());
  }

  private static long bits(byte[] bytes, int from, int count) {
    long value = 0;
    for (int bit = from; bit < from + count; bit++) {
      value = value << 1 | (bytes[bit / Byte.SIZE] >> (7 - bit % Byte.SIZE) & 1);
    }
    return value;
  }

  private void put(long value, int count, ByteBuffer to) {
    pending = pending << count | value;
    for (pendingBits += count; pendingBits >= Byte.SIZE; pendingBits -= Byte.SIZE) {
      to.put((byte) (pending >>> (pendingBits - Byte.SIZE)));
    }
  }

  @Override
  public void end(OutputStream out) throws IOException {
    ByteBuffer end = ByteBuffer.allocate(16);
    put(END_MAGIC, MAGIC_BITS, end);
    put(Integer.toUnsignedLong(crc), Integer.SIZE, end);
    put(0, (Byte.SIZE - pendingBits) % Byte.SIZE, end);
    out.write(end.array(), 0, end.position());
  }
}
