package dev.barge.store;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is read from in arrays. */
public abstract class ArrayInput extends InputStream {
  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public abstract int read(byte[] bytes, int offset, int length) throws IOException;
}
