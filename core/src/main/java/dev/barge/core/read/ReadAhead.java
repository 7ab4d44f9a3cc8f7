package dev.barge.core.read;

import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.BufferPool;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.SequentialReads;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.Traits.Flag;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one sequential writer from parallel ranges, as far as there are streams and memory to
 * spare.
 */
public final class ReadAhead implements Download {
  private static final int PIECE_BYTES = BufferPool.SLAB_BYTES;
  private static final int MAX_PIECES_AHEAD = 16;

  private final TaskGroup tasks;
  private final Store store;
  private final Entry file;
  private final ByteRange range;
  private final Attempt attempt;
  private final Map<Integer, Piece> ahead = new HashMap<>();
  private int nextIndex;
  private @Nullable Download current;
  private long leftInCurrent;
  private int depth;

  /** Since the current piece began. */
  private long pieceStartNanos;

  private long waitedNanos;

  /** A range being fetched into memory, which is freed once both its users are done with it. */
  private final class Piece implements Download {
    private final BufferPool.Reservation memory;
    private final AtomicInteger users = new AtomicInteger(2);
    private final Future<Checksums> fetched;
    private int position;

    Piece(ByteRange span, BufferPool.Reservation memory) {
      this.memory = memory;
      this.fetched = tasks.readAhead(() -> fetch(span));
    }

    private Checksums fetch(ByteRange span) throws StoreException {
      try {
        return RangeReader.fetch(tasks, store, file, span, memory.arrays());
      } finally {
        close();
      }
    }

    @Override
    public Details details() {
      return Details.of(file);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws StoreException {
      if (position == 0) {
        attempt.excusing(() -> Threads.await(fetched));
      }
      System.arraycopy(memory.arrays().get(0), position, buffer, offset, length);
      position += length;
      return length;
    }

    @Override
    public void close() {
      if (users.decrementAndGet() == 0) {
        memory.close();
      }
    }
  }

  private ReadAhead(TaskGroup tasks, Store store, Entry file, ByteRange range, Attempt attempt) {
    this.tasks = tasks;
    this.store = store;
    this.file = file;
    this.range = range;
    this.attempt = attempt;
    // Where few files are in flight, a wrong guess costs little memory.
    this.depth = Math.min(MAX_PIECES_AHEAD, tasks.scheduler().spareStreamsPerTask() / 8);
  }

  /** Opens a range, reading ahead only where that can pay. */
  public static Download open(
      TaskGroup tasks, Store store, Entry file, ByteRange range, Attempt attempt)
      throws StoreException {
    boolean pays =
        store.traits().has(Flag.SLOW_STREAMS)
            && !SequentialReads.readsInOrder(store, file)
            && range.length() > 2L * PIECE_BYTES
            && (range.length() == file.size() || tasks.scheduler().spareStreamsPerTask() > 0);
    return pays
        ? new ReadAhead(tasks, store, file, range, attempt)
        : tasks.traffic().read(store, file, range);
  }

  @Override
  public Details details() {
    return Details.of(file);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws StoreException {
    if (current != null && leftInCurrent == 0) {
      closeCurrent();
      adjustDepth();
    }
    long startNanos = System.nanoTime();
    Download piece = current != null ? current : nextPiece();
    int count = piece.read(buffer, offset, (int) Math.min(length, leftInCurrent));
    leftInCurrent -= Math.max(count, 0);
    waitedNanos += System.nanoTime() - startNanos;
    return count;
  }

  /** Pieces that wait for a slower writer would only take memory. */
  private void adjustDepth() {
    boolean starved = 2 * waitedNanos > System.nanoTime() - pieceStartNanos;
    depth = starved ? Math.min(MAX_PIECES_AHEAD, 2 * depth + 1) : Math.max(0, depth - 1);
  }

  private Download nextPiece() throws StoreException {
    pieceStartNanos = System.nanoTime();
    waitedNanos = 0;
    int index = nextIndex++;
    int end =
        Math.min(
            nextIndex + Math.min(depth, tasks.scheduler().spareStreamsPerTask()),
            range.pieceCount(PIECE_BYTES));
    for (int coming = nextIndex; coming < end; coming++) {
      BufferPool.Reservation memory =
          ahead.containsKey(coming) ? null : tasks.buffers().leaseSpare(PIECE_BYTES);
      if (memory != null) {
        ahead.put(coming, new Piece(range.piece(coming, PIECE_BYTES), memory));
      }
    }
    ByteRange span = range.piece(index, PIECE_BYTES);
    Piece fetched = ahead.remove(index);
    current = fetched != null ? fetched : tasks.traffic().read(store, file, span);
    leftInCurrent = span.length();
    return current;
  }

  private void closeCurrent() {
    if (current != null) {
      current.close();
      current = null;
    }
  }

  @Override
  public void close() {
    closeCurrent();
    ahead.values().forEach(Piece::close);
    ahead.clear();
  }
}
