package dev.barge.core.write;

import dev.barge.core.read.Checksums;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Entry;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An object that is proven equal to the start of the source that is to replace it.
 *
 * @param pieces the source's sums, for each {@code pieceBytes} of the object
 * @param copied how much of it the server has copied
 */
public record Prefix(Entry object, long pieceBytes, List<Checksums> pieces, AtomicLong copied) {
  /** A part that the server can take from the object. */
  record Piece(Entry object, Checksums sums) implements Serializable {}

  /** What the pieces are summed by, beside their CRC32C. */
  Algorithm algorithm() {
    return pieces.get(0).wanted().algorithm();
  }

  /** Null unless the object has all of the range. */
  @Nullable Piece pieceAt(ByteRange range) {
    return range.length() == pieceBytes
            && range.offset() % pieceBytes == 0
            && range.end() <= object.size()
        ? new Piece(object, pieces.get((int) (range.offset() / pieceBytes)))
        : null;
  }
}
