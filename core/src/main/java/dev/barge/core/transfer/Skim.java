package dev.barge.core.transfer;

import dev.barge.core.run.BufferPool;
import dev.barge.core.run.Workplace;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.function.Consumer;

/** Reads a whole file for its checksums, in parallel ranges where they combine. */
final class Skim {
  private static final long RANGE_BYTES = 32 << 20;

  private Skim() {}

  static void run(
      Workplace workplace,
      Store store,
      Entry file,
      Algorithm wanted,
      Parts.Then<Sums> then,
      Consumer<Exception> onFailure) {
    ByteRange whole = ByteRange.whole(file);
    int count = wanted.combines() ? Math.max(1, whole.pieceCount(RANGE_BYTES)) : 1;
    Parts.run(
        workplace.scheduler(),
        count,
        index ->
            read(
                workplace,
                store,
                file,
                count == 1 ? whole : whole.piece(index, RANGE_BYTES),
                wanted),
        ranges -> then.accept(Sums.join(ranges)),
        onFailure);
  }

  private static Sums read(
      Workplace workplace, Store store, Entry file, ByteRange range, Algorithm wanted)
      throws StoreException {
    long bufferBytes = Math.min(range.length(), SourcePayload.STREAM_BUFFER_BYTES);
    return workplace
        .retrier()
        .call(
            store.uri(file.path()),
            attempt -> {
              try (BufferPool.Lease buffer =
                      attempt.excusing(() -> workplace.buffers().lease(bufferBytes, 0));
                  RangeReader reader =
                      new RangeReader(
                          store, file, range, store.read(file, range), wanted, attempt)) {
                return reader.skim(buffer.arrays());
              }
            });
  }
}
