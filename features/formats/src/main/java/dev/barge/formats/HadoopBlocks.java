package dev.barge.formats;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The framing of Hadoop's Snappy and LZ4 codecs: a length of content, then as many compressed
 * pieces, each after its own length, as it takes. It has no checksum and no mark for its end.
 */
abstract class HadoopBlocks implements Framing {
  /** Returns how many bytes it gave. */
  abstract int decompress(byte[] piece, byte[] into) throws IOException;

  @Override
  public void write(byte[] chunk, byte[] compressed, OutputStream out) throws IOException {
    out.write(ByteBuffer.allocate(8).putInt(chunk.length).putInt(compressed.length).array());
    out.write(compressed);
  }

  /** Hadoop ends some files with an empty block too, and an empty file with nothing else. */
  @Override
  public void end(OutputStream out) throws IOException {
    out.write(new byte[Integer.BYTES]);
  }

  /** Unlike Hadoop's own, it does not take a file that ends inside a block for a whole one. */
  InputStream decode(InputStream in) throws IOException {
    return new Reader(in);
  }

  private final class Reader extends BlockReader {
    private final DataInputStream in;
    private byte[] content = new byte[0];
    private int left;

    Reader(InputStream in) {
      this.in = new DataInputStream(in);
    }

    @Override
    @Nullable ByteBuffer nextBlock() throws IOException {
      while (left == 0) {
        byte[] length = in.readNBytes(Integer.BYTES);
        if (length.length == 0) {
          return null;
        }
        if (length.length < Integer.BYTES) {
          throw new EOFException();
        }
        left = ByteBuffer.wrap(length).getInt();
        if (left < 0) {
          throw new IOException("it is not in Hadoop's framing");
        }
      }
      byte[] piece = readFully(in, in.readInt());
      if (content.length < Math.min(left, MAX_BLOCK_BYTES)) {
        content = new byte[Math.min(left, MAX_BLOCK_BYTES)];
      }
      int count = decompress(piece, content);
      if (count > left) {
        throw new IOException("a block is longer than it claims");
      }
      left -= count;
      return ByteBuffer.wrap(content, 0, count);
    }
  }
}
