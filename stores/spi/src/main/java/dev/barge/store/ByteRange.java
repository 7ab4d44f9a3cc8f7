package dev.barge.store;

import java.io.Serializable;

/** A run of bytes in a file. */
public record ByteRange(long offset, long length) implements Serializable {
  public static ByteRange whole(Entry file) {
    return new ByteRange(0, file.size());
  }

  public long end() {
    return offset + length;
  }

  public int pieceCount(long pieceBytes) {
    return Math.toIntExact((length + pieceBytes - 1) / pieceBytes);
  }

  public ByteRange piece(int index, long pieceBytes) {
    long start = offset + index * pieceBytes;
    return new ByteRange(start, Math.min(pieceBytes, end() - start));
  }
}
