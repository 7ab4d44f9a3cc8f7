package dev.barge.store;

import java.io.IOException;
import java.io.OutputStream;

/** A stream that is written to in arrays. */
public abstract class ArrayOutput extends OutputStream {
  @Override
  public final void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public abstract void write(byte[] bytes, int offset, int length) throws IOException;
}
