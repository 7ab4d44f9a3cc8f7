package dev.barge.formats;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/**
 * One gzip member or zlib stream. Each chunk ends on a whole byte and may refer to the one before,
 * so the result is hardly larger than one thread's.
 */
final class Deflate implements Framing {
  private static final int LEVEL = 6;
  private static final int WINDOW_BYTES = 32 * 1024;
  private static final byte[] GZIP_HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, 3};
  private static final byte[] ZLIB_HEADER = {0x78, (byte) 0x9c};
  private static final byte[] EMPTY_LAST_BLOCK = {3, 0};

  private final boolean gzip;
  private final java.util.zip.Checksum sum;
  private long length;

  Deflate(boolean gzip) {
    this.gzip = gzip;
    this.sum = gzip ? new CRC32() : new Adler32();
  }

  @Override
  public void start(OutputStream out) throws IOException {
    out.write(gzip ? GZIP_HEADER : ZLIB_HEADER);
  }

  @Override
  public byte[] compress(byte[] chunk, byte[] before) {
    Deflater deflater = new Deflater(LEVEL, /* nowrap= */ true);
    try {
      if (before.length > 0) {
        deflater.setDictionary(before, before.length - WINDOW_BYTES, WINDOW_BYTES);
      }
      deflater.setInput(chunk);
      // Text shrinks, and each collection of garbage stops every core.
      byte[] packed = new byte[chunk.length / 4 + 64];
      int filled = deflater.deflate(packed, 0, packed.length, Deflater.SYNC_FLUSH);
      while (filled == packed.length) {
        packed = Arrays.copyOf(packed, filled + chunk.length / 2 + 64);
        filled += deflater.deflate(packed, filled, packed.length - filled, Deflater.SYNC_FLUSH);
      }
      return Arrays.copyOf(packed, filled);
    } finally {
      deflater.end();
    }
  }

  @Override
  public void write(byte[] chunk, byte[] compressed, OutputStream out) throws IOException {
    sum.update(chunk);
    length += chunk.length;
    out.write(compressed);
  }

  @Override
  public void end(OutputStream out) throws IOException {
    out.write(EMPTY_LAST_BLOCK);
    int value = (int) sum.getValue();
    out.write(
        gzip
            ? ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(value)
                .putInt((int) length)
                .array()
            : ByteBuffer.allocate(4).putInt(value).array());
  }
}
