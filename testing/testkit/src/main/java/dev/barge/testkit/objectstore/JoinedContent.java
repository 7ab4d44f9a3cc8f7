package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Pieces end to end. */
record JoinedContent(List<Content> pieces) implements Content {
  @Override
  public long length() {
    return pieces.stream().mapToLong(Content::length).sum();
  }

  @Override
  public Content slice(long offset, long length) {
    List<Content> slices = new ArrayList<>();
    long pieceStart = 0;
    for (Content piece : pieces) {
      long pieceEnd = pieceStart + piece.length();
      long from = Math.max(offset, pieceStart);
      long to = Math.min(offset + length, pieceEnd);
      if (from < to) {
        slices.add(piece.slice(from - pieceStart, to - from));
      }
      pieceStart = pieceEnd;
    }
    return Content.join(slices);
  }

  @Override
  public void writeTo(OutputStream output) throws IOException {
    for (Content piece : pieces) {
      piece.writeTo(output);
    }
  }

  @Override
  public long crc(Crc crc) {
    long value = 0;
    for (Content piece : pieces) {
      value = crc.join(value, piece.crc(crc), piece.length());
    }
    return value;
  }

  @Override
  public boolean isReadable() {
    return pieces.stream().allMatch(Content::isReadable);
  }

  @Override
  public boolean isInMemory() {
    return pieces.stream().allMatch(Content::isInMemory);
  }
}
