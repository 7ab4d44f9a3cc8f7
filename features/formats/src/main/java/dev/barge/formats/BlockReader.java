package dev.barge.formats;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads a stream whose blocks are decompressed whole. */
abstract class BlockReader extends InputStream {
  /** Writers use 256 KiB. A damaged length must not take all memory. */
  static final int MAX_BLOCK_BYTES = 16 << 20;

  private ByteBuffer block = ByteBuffer.allocate(0);
  private boolean ended;

  /** The content of the next block, or null at the end. */
  abstract @Nullable ByteBuffer nextBlock() throws IOException;

  static int requireLength(int length) throws IOException {
    if (length < 0 || length > MAX_BLOCK_BYTES) {
      throw new IOException(
          "a block claims " + Integer.toUnsignedString(length) + " bytes, and 16 MiB are allowed");
    }
    return length;
  }

  static byte[] readFully(InputStream in, int length) throws IOException {
    byte[] bytes = new byte[requireLength(length)];
    new DataInputStream(in).readFully(bytes);
    return bytes;
  }

  @Override
  public int read() throws IOException {
    return fill() ? block.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, block.remaining());
    block.get(bytes, offset, count);
    return count;
  }

  private boolean fill() throws IOException {
    while (!block.hasRemaining() && !ended) {
      ByteBuffer next = nextBlock();
      ended = next == null;
      block = next == null ? block : next;
    }
    return !ended;
  }
}
