package dev.barge.core.read;

import dev.barge.core.list.Item;
import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.BufferPool;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Parts;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.Task;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Hasher;
import dev.barge.store.Locality;
import dev.barge.store.SequentialReads;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a whole file for its checksums, in parallel ranges where they combine. */
public final class ChecksumRead {
  private static final long RANGE_BYTES = 32 << 20;

  private ChecksumRead() {}

  private record Range(Item file, ByteRange range, Algorithm wanted)
      implements ReadTask<Checksums> {
    @Override
    public Checksums run(TaskGroup tasks, Meter meter) throws StoreException {
      return tasks.call(uri(), attempt -> sum(tasks, attempt));
    }

    private Checksums sum(TaskGroup tasks, Attempt attempt) throws StoreException {
      Hasher hasher = wanted == Algorithm.CRC32C ? null : wanted.newHasher();
      Checksum crc32c = read(tasks, file.store(), file.entry(), range, hasher, attempt);
      return new Checksums(range.length(), crc32c, hasher == null ? crc32c : hasher.finish());
    }

    @Override
    public List<String> hosts() throws StoreException {
      return Locality.hosts(file.store(), file.entry(), range);
    }

    @Override
    public Size size() {
      return new Size(0, 0, range.length());
    }
  }

  public static Promise<Checksums> run(TaskGroup tasks, Store store, Entry file, Algorithm wanted) {
    long pieceBytes =
        wanted.combines() && !SequentialReads.readsInOrder(store, file)
            ? RANGE_BYTES
            : Math.max(1, file.size());
    return pieces(tasks, Item.unnamed(store, file), ByteRange.whole(file), pieceBytes, wanted)
        .map(Checksums::join);
  }

  /** The checksums of each piece of a range. */
  public static Promise<List<Checksums>> pieces(
      TaskGroup tasks, Item file, ByteRange range, long pieceBytes, Algorithm wanted) {
    int count = Math.max(1, range.pieceCount(pieceBytes));
    return Parts.run(
        tasks,
        count,
        tasks.tasksAtOnce(count),
        index -> tasks.run(new Range(file, range.piece(index, pieceBytes), wanted)));
  }

  /** One checksum of all the files. It reserves no memory, since its caller may hold all. */
  public record InOrder(Store store, List<Entry> files, Algorithm algorithm)
      implements Task<Checksum> {
    @Override
    public Checksum run(TaskGroup tasks, Meter meter) throws StoreException {
      return tasks.call(uri(), attempt -> sum(tasks, attempt));
    }

    private Checksum sum(TaskGroup tasks, Attempt attempt) throws StoreException {
      Hasher hasher = algorithm.newHasher();
      List<byte[]> buffer = List.of(new byte[RangeReader.STREAM_BUFFER_BYTES]);
      for (Entry file : files) {
        try (RangeReader reader =
            RangeReader.open(tasks, store, file, ByteRange.whole(file), attempt)) {
          reader.feed(hasher, buffer);
        }
      }
      return hasher.finish();
    }

    @Override
    public String uri() {
      return store.uri(files.get(0).path());
    }

    @Override
    public Size size() {
      return new Size(0, 0, files.stream().mapToLong(Entry::size).sum());
    }
  }

  /** Feeds the range to the hasher, and returns its CRC32C. */
  public static Checksum read(
      TaskGroup tasks,
      Store store,
      Entry file,
      ByteRange range,
      @Nullable Hasher hasher,
      Attempt attempt)
      throws StoreException {
    long bufferBytes = Math.min(range.length(), RangeReader.STREAM_BUFFER_BYTES);
    try (BufferPool.Reservation buffer =
            attempt.excusing(() -> tasks.buffers().reserve(bufferBytes, 0));
        RangeReader reader = RangeReader.open(tasks, store, file, range, attempt)) {
      return reader.feed(hasher, buffer.arrays()).crc32c();
    }
  }
}
