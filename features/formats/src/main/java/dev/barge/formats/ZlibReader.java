package dev.barge.formats;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** Reads zlib streams, one after another, as Hadoop's default codec does. */
final class ZlibReader extends BlockReader {
  private static final int BUFFER_BYTES = 32 * 1024;

  private final InputStream in;
  private final Inflater inflater = new Inflater();
  private final byte[] packed = new byte[BUFFER_BYTES];
  private final byte[] content = new byte[BUFFER_BYTES];
  private int filled;

  ZlibReader(InputStream in) {
    this.in = in;
  }

  @Override
  @Nullable ByteBuffer nextBlock() throws IOException {
    boolean between = inflater.finished();
    if (between) {
      int left = inflater.getRemaining();
      inflater.reset();
      inflater.setInput(packed, filled - left, left);
    }
    int count = inflate();
    if (count == 0 && !inflater.finished() && inflater.needsInput()) {
      filled = in.read(packed);
      if (filled < 0 && between && inflater.getBytesRead() == 0) {
        return null;
      }
      if (filled < 0) {
        throw new EOFException();
      }
      inflater.setInput(packed, 0, filled);
    }
    return ByteBuffer.wrap(content, 0, count);
  }

  private int inflate() throws IOException {
    try {
      int count = inflater.inflate(content);
      if (inflater.needsDictionary()) {
        throw new IOException("it needs a dictionary");
      }
      return count;
    } catch (DataFormatException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    inflater.end();
  }
}
