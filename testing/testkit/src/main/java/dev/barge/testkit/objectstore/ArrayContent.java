package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.io.OutputStream;

/** A range of an array. */
final class ArrayContent implements Content {
  private final byte[] bytes;
  private final int start;
  private final int length;

  ArrayContent(byte[] bytes, int start, int length) {
    this.bytes = bytes;
    this.start = start;
    this.length = length;
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public Content slice(long offset, long sliceLength) {
    return new ArrayContent(bytes, start + (int) offset, (int) sliceLength);
  }

  @Override
  public void writeTo(OutputStream output) throws IOException {
    output.write(bytes, start, length);
  }

  @Override
  public long crc(Crc crc) {
    return crc.of(bytes, start, length);
  }

  @Override
  public boolean isInMemory() {
    return true;
  }
}
