package dev.barge.core.read;

import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Hasher;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads exactly one range of one version of a file, and computes its checksums on the way. */
public final class RangeReader implements AutoCloseable {
  /** For bytes that only pass through. */
  public static final int STREAM_BUFFER_BYTES = 256 * 1024;

  private final Store store;
  private final Entry file;
  private final ByteRange range;
  private final Download download;
  private final Attempt attempt;
  private final Hasher crc32c = Algorithm.CRC32C.newHasher();
  private final @Nullable Hasher other;

  public RangeReader(
      Store store,
      Entry file,
      ByteRange range,
      Download download,
      Algorithm wanted,
      Attempt attempt) {
    this.store = store;
    this.file = file;
    this.range = range;
    this.download = download;
    this.attempt = attempt;
    this.other = wanted == Algorithm.CRC32C ? null : wanted.newHasher();
  }

  /** For a range that needs no checksum but its CRC32C. */
  public static RangeReader open(
      TaskGroup tasks, Store store, Entry file, ByteRange range, Attempt attempt)
      throws StoreException {
    Download download = tasks.traffic().read(store, file, range);
    return new RangeReader(store, file, range, download, Algorithm.CRC32C, attempt);
  }

  /** Opens a range and reads it into the arrays, with retries. */
  static Checksums fetch(
      TaskGroup tasks, Store store, Entry file, ByteRange range, List<byte[]> arrays)
      throws StoreException {
    Retrier.Operation<Checksums> read =
        attempt -> {
          try (RangeReader reader = open(tasks, store, file, range, attempt)) {
            return reader.readInto(arrays);
          }
        };
    return tasks.call(store.uri(file.path()), read);
  }

  /** Fills the arrays in turn with the whole range. */
  public Checksums readInto(List<byte[]> arrays) throws StoreException {
    long left = range.length();
    for (byte[] array : arrays) {
      int count = (int) Math.min(left, array.length);
      readFully(array, count);
      left -= count;
    }
    return finish();
  }

  /** Passes the whole range through one buffer. */
  public Checksums copyTo(OutputStream out, List<byte[]> buffer) throws IOException {
    return passThrough(buffer, (array, count) -> out.write(array, 0, count));
  }

  /** Reads the whole range for its checksums alone. */
  public Checksums skim(List<byte[]> buffer) throws StoreException {
    return passThrough(buffer, (array, count) -> {});
  }

  /** The same, and gives the bytes to a hasher that may have had others before. */
  Checksums feed(@Nullable Hasher hasher, List<byte[]> buffer) throws StoreException {
    return hasher == null
        ? skim(buffer)
        : passThrough(buffer, (array, count) -> hasher.update(array, 0, count));
  }

  private interface Chunks<E extends Exception> {
    void accept(byte[] array, int count) throws E;
  }

  private <E extends Exception> Checksums passThrough(List<byte[]> buffer, Chunks<E> chunks)
      throws StoreException, E {
    for (long left = range.length(); left > 0; ) {
      byte[] array = buffer.get(0);
      int count = (int) Math.min(left, array.length);
      readFully(array, count);
      chunks.accept(array, count);
      left -= count;
    }
    return finish();
  }

  private void readFully(byte[] array, int length) throws StoreException {
    for (int filled = 0; filled < length; ) {
      int count = read(array, filled, length - filled);
      attempt.moved(count);
      crc32c.update(array, filled, count);
      if (other != null) {
        other.update(array, filled, count);
      }
      filled += count;
    }
  }

  private int read(byte[] array, int offset, int length) throws StoreException {
    try {
      int count = download.read(array, offset, length);
      if (count < 0) {
        throw StoreException.unavailable(
            store.uri(file.path()), "the data ended before the listed size.");
      }
      return count;
    } catch (StoreException e) {
      // A file that was deleted or cut short under the reader fails in misleading ways.
      if (!Thread.currentThread().isInterrupted()) {
        confirmVersion();
      }
      throw e;
    }
  }

  private Checksums finish() throws StoreException {
    // Frees the connection for others while the bytes are being written.
    download.close();
    confirmVersion();
    Checksum crc = crc32c.finish();
    return new Checksums(range.length(), crc, other == null ? crc : other.finish());
  }

  private void confirmVersion() throws StoreException {
    if (!store.traits().has(Flag.PINNED_READS)) {
      store.confirmUnchanged(file);
    }
  }

  @Override
  public void close() {
    download.close();
  }
}
