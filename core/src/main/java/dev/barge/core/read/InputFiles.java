package dev.barge.core.read;

import dev.barge.core.format.Codec;
import dev.barge.core.list.Item;
import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.BufferPool;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Access;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Hasher;
import dev.barge.store.RereadCheck;
import dev.barge.store.SequentialReads;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.UncheckedReads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Reads files one after another, while what comes next is fetched in parallel. A file's last bytes
 * are given out only once it agrees with its store's checksum. For one thread, outside any attempt.
 */
public final class InputFiles implements AutoCloseable {
  private static final int REMOTE_PIECE_BYTES = 8 << 20;
  private static final int LOCAL_PIECE_BYTES = 1 << 20;
  private static final int PIECES_AHEAD = 3;
  private static final int MAX_STREAMS = 32;

  /** Larger arrays would be allocated where only a full collection frees them. */
  private static final int ARRAY_BYTES = 128 * 1024;

  private final TaskGroup tasks;
  private final List<Item> files;
  private final long windowBytes;
  private final int leastStreams;
  private final Deque<Piece> ahead = new ArrayDeque<>();
  private final List<Fingerprint> finished = new ArrayList<>();
  private long bytesAhead;
  private int fileToFetch;
  private long offsetToFetch;
  private @Nullable Look lastLook;
  private int opened;
  private @Nullable Attributes first;
  private @Nullable Access access;

  private record Piece(long length, FutureTask<Fetched> fetch) {}

  /** The details are null unless it is a file's first piece. */
  private record Fetched(List<byte[]> arrays, @Nullable Details details) {}

  /**
   * Starts nothing yet.
   *
   * @param windowBytes how much may be read ahead, for which the caller has reserved memory
   * @param leastStreams how many reads may run at once even while other tasks take all turns
   */
  public InputFiles(TaskGroup tasks, List<Item> files, long windowBytes, int leastStreams) {
    this.tasks = tasks;
    this.files = files;
    this.windowBytes = windowBytes;
    this.leastStreams = leastStreams;
  }

  /** Work on one open file. */
  public interface Reading<T> {
    T read(InputStream in) throws IOException;
  }

  /** Reads one file, or only its start if it is not {@code whole}. */
  public static <T> T read(TaskGroup tasks, Item file, boolean whole, Reading<T> reading)
      throws StoreException {
    long window = whole ? windowFor(tasks, List.of(file)) : 0;
    try (BufferPool.Reservation unused =
            reserve(tasks, file.uri(), 0, window + Codec.of(file.entry().path()).bytesToDecode());
        InputFiles inputs = new InputFiles(tasks, List.of(file), window, 0)) {
      return reading.read(inputs.next());
    } catch (IOException e) {
      throw StoreException.explaining(file.uri(), e);
    }
  }

  /** Reads a short range, which no checksum vouches for. */
  public static byte[] range(TaskGroup tasks, Item file, ByteRange range) throws StoreException {
    byte[] bytes = new byte[Math.toIntExact(range.length())];
    RangeReader.fetch(tasks, file.store(), file.entry(), range, List.of(bytes));
    return bytes;
  }

  /** Waits for memory in a way that a stop ends. */
  public static BufferPool.Reservation reserve(
      TaskGroup tasks, String uri, long bytes, long reserved) throws StoreException {
    return tasks.call(
        uri, attempt -> attempt.excusing(() -> tasks.buffers().reserve(bytes, reserved)));
  }

  public static long windowFor(TaskGroup tasks, List<Item> files) {
    long window = (long) PIECES_AHEAD * largestPiece(files.get(0));
    while (!tasks.buffers().fits(2 * window)) {
      window /= 2;
    }
    return Math.min(window, bytesOf(files));
  }

  public static long bytesOf(List<Item> files) {
    return files.stream().mapToLong(file -> file.entry().size()).sum();
  }

  private static int largestPiece(Item file) {
    return file.store().traits().isRemote() ? REMOTE_PIECE_BYTES : LOCAL_PIECE_BYTES;
  }

  /** The next file. The one before must have been read to its end. */
  public InputStream next() throws StoreException {
    if (finished.size() != opened) {
      throw new IllegalStateException("A file was left half read");
    }
    return new Open(files.get(opened++));
  }

  /** Of the files that were read to their ends. */
  public List<Fingerprint> fingerprints() {
    return finished;
  }

  /** What came with the first file, open to nobody whom any file so far keeps out. */
  public Attributes attributes() {
    return Objects.requireNonNull(first).withAccess(access);
  }

  private Fetched take() throws StoreException {
    // A task that is recalled learns of it only in an attempt on its own thread.
    tasks.perform("", attempt -> {});
    Piece piece = ahead.isEmpty() ? plan() : ahead.removeFirst();
    int streams = Math.max(leastStreams, tasks.scheduler().spareStreamsPerTask());
    while (fileToFetch < files.size() && ahead.size() < Math.min(streams, MAX_STREAMS)) {
      Item file = files.get(fileToFetch);
      if (bytesAhead + nextRange().length() > windowBytes
          || (offsetToFetch > 0 && SequentialReads.readsInOrder(file.store(), file.entry()))) {
        break;
      }
      Piece coming = plan();
      ahead.addLast(coming);
      tasks.beside(coming.fetch());
    }
    // This does nothing if another thread has begun it.
    piece.fetch().run();
    bytesAhead -= piece.length();
    return Threads.await(piece.fetch());
  }

  private ByteRange nextRange() {
    Item file = files.get(fileToFetch);
    long left = file.entry().size() - offsetToFetch;
    long most = Math.min(largestPiece(file), Math.max(ARRAY_BYTES, windowBytes / PIECES_AHEAD));
    return new ByteRange(
        offsetToFetch, left <= Math.min(windowBytes, 2 * most) ? left : Math.min(left, most));
  }

  private Piece plan() {
    Item file = files.get(fileToFetch);
    Look look = lastLook != null && offsetToFetch > 0 ? lastLook : new Look(file);
    lastLook = look;
    ByteRange range = nextRange();
    bytesAhead += range.length();
    offsetToFetch = range.end();
    if (offsetToFetch == file.entry().size()) {
      fileToFetch++;
      offsetToFetch = 0;
    }
    SourceCheck sourceCheck = new SourceCheck(file);
    Retrier.Operation<Fetched> fetch = attempt -> fetch(look, range, sourceCheck, attempt);
    return new Piece(range.length(), new FutureTask<>(() -> tasks.call(file.uri(), fetch)));
  }

  private Fetched fetch(Look look, ByteRange range, SourceCheck sourceCheck, Attempt attempt)
      throws StoreException {
    Item file = look.file;
    Store store = file.store();
    boolean whole = range.length() == file.entry().size();
    Details details = range.offset() == 0 && !whole ? look.details() : null;
    List<byte[]> arrays = new ArrayList<>();
    for (long left = range.length(); left > 0; left -= ARRAY_BYTES) {
      arrays.add(new byte[(int) Math.min(left, ARRAY_BYTES)]);
    }
    try (Download download = tasks.traffic().read(file.store(), file.entry(), range)) {
      Checksum stored = null;
      if (whole) {
        details = download.details();
        stored = details.bestChecksum();
      }
      Algorithm algorithm = stored == null ? Algorithm.CRC32C : stored.algorithm();

      Download checked = download;
      if (store.has(UncheckedReads.class)
          && (whole ? download.details() : look.details()).checksums().isEmpty()) {
        RereadCheck reread = store.as(UncheckedReads.class).rereadCheck();
        checked =
            reread.checking(
                file.uri(), download, range.length(), () -> store.read(file.entry(), range));
      }
      Checksums sums =
          new RangeReader(store, file.entry(), range, checked, algorithm, attempt).readInto(arrays);
      if (stored != null) {
        sourceCheck.require(stored, sums);
        details = new Details(List.of(), Objects.requireNonNull(details).attributes());
      }
      return new Fetched(arrays, details);
    }
  }

  @Override
  public void close() {
    ahead.forEach(piece -> piece.fetch().cancel(/* mayInterruptIfRunning= */ false));
    ahead.clear();
  }

  /** Asks for a file's details once, for all its pieces. */
  private static final class Look {
    private final Item file;
    private @Nullable Details details;

    Look(Item file) {
      this.file = file;
    }

    synchronized Details details() throws StoreException {
      if (details == null) {
        details = file.store().details(file.entry());
      }
      return details;
    }
  }

  /** One of the files. */
  private final class Open extends InputStream {
    private final Item file;
    private final Fingerprint.Taker fingerprint = new Fingerprint.Taker();
    private final Deque<byte[]> arrays = new ArrayDeque<>();

    /** Still to be compared, since the file comes in several pieces. */
    private @Nullable Checksum stored;

    private @Nullable Hasher hasher;
    private int position;

    Open(Item file) throws StoreException {
      this.file = file;
      Fetched start = take();
      Details details = Objects.requireNonNull(start.details());
      first = first == null ? details.attributes() : first;
      access =
          Access.both(access, Access.both(file.entry().access(), details.attributes().access()));
      stored = details.bestChecksum();
      hasher = stored == null ? null : stored.algorithm().newHasher();
      accept(start);
    }

    private void accept(Fetched piece) throws StoreException {
      for (byte[] array : piece.arrays()) {
        fingerprint.write(array, 0, array.length);
        if (hasher != null) {
          hasher.update(array, 0, array.length);
        }
      }
      if (isAllFetched()) {
        if (stored != null && hasher != null) {
          requireMatch(stored, hasher.finish());
        }
        finished.add(fingerprint.soFar());
      }
      arrays.addAll(piece.arrays());
    }

    private boolean isAllFetched() {
      return fingerprint.soFar().length() == file.entry().size();
    }

    /** If two reads agree with each other and not with an ETag, it only looked like an MD5. */
    private void requireMatch(Checksum expected, Checksum found) throws StoreException {
      if (!found.equals(expected)
          && (expected.algorithm().provesDifference()
              || !new ChecksumRead.InOrder(file.store(), List.of(file.entry()), found.algorithm())
                  .run(tasks, Meter.NONE)
                  .equals(found))) {
        throw StoreException.damaged(file.uri(), expected, found);
      }
    }

    @Override
    public int read() throws IOException {
      byte[] array = current();
      return array == null ? -1 : array[position++] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (length == 0) {
        return 0;
      }
      byte[] array = current();
      if (array == null) {
        return -1;
      }
      int count = Math.min(length, array.length - position);
      System.arraycopy(array, position, into, offset, count);
      position += count;
      return count;
    }

    @Override
    public long transferTo(OutputStream out) throws IOException {
      long total = 0;
      for (byte[] array = current(); array != null; array = current()) {
        out.write(array, position, array.length - position);
        total += array.length - position;
        position = array.length;
      }
      return total;
    }

    private byte @Nullable [] current() throws StoreException {
      if (!arrays.isEmpty() && position == arrays.getFirst().length) {
        arrays.removeFirst();
        position = 0;
      }
      if (arrays.isEmpty() && !isAllFetched()) {
        accept(take());
      }
      return arrays.peekFirst();
    }
  }
}
