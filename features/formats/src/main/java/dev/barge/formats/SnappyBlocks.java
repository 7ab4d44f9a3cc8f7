package dev.barge.formats;

import java.io.IOException;
import org.xerial.snappy.Snappy;

/** Snappy, by its native library. */
final class SnappyBlocks extends HadoopBlocks {
  @Override
  public byte[] compress(byte[] chunk, byte[] before) throws IOException {
    return Snappy.compress(chunk);
  }

  @Override
  int decompress(byte[] piece, byte[] into) throws IOException {
    // The native code writes as much as the piece claims.
    int length = Snappy.uncompressedLength(piece);
    if (length < 0 || length > into.length) {
      throw new IOException("a block is longer than it claims");
    }
    return Snappy.uncompress(piece, 0, piece.length, into, 0);
  }
}
