package dev.barge.store;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one way to spill to disk: bytes that are gathered and then read in any order. They are kept
 * in the given arrays, and beyond those in a temporary file that has no name. Any thread may use
 * it.
 */
public final class Spool extends ArrayOutput {
  private final List<byte[]> arrays;
  private final long capacity;
  private final String failure;

  /** Not a channel, which one interrupted thread would close for all. */
  private @Nullable RandomAccessFile overflow;

  private long length;

  /**
   * Starts empty.
   *
   * @param arrays of one length, but for the last
   * @param failure as in "cannot sort a large listing here"
   */
  public Spool(List<byte[]> arrays, String failure) {
    this.arrays = arrays;
    this.capacity = arrays.stream().mapToLong(array -> array.length).sum();
    this.failure = failure;
  }

  public synchronized long length() {
    return length;
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int count) throws StoreException {
    exchange(length, bytes, offset, count, /* storing= */ true);
    length += count;
  }

  /** Copies bytes that it has. */
  public synchronized void copy(long position, byte[] into, int offset, int count)
      throws StoreException {
    if (position < 0 || position > length - count) {
      throw StoreException.noScratchSpace(failure, new EOFException());
    }
    exchange(position, into, offset, count, /* storing= */ false);
  }

  private void exchange(long start, byte[] bytes, int offset, int count, boolean storing)
      throws StoreException {
    int done = 0;
    while (done < count && start + done < capacity) {
      int slab = arrays.get(0).length;
      byte[] array = arrays.get((int) ((start + done) / slab));
      int at = (int) ((start + done) % slab);
      int piece = Math.min(count - done, array.length - at);
      if (storing) {
        System.arraycopy(bytes, offset + done, array, at, piece);
      } else {
        System.arraycopy(array, at, bytes, offset + done, piece);
      }
      done += piece;
    }
    try {
      if (done < count && storing) {
        overflowAt(start + done).write(bytes, offset + done, count - done);
      } else if (done < count) {
        overflowAt(start + done).readFully(bytes, offset + done, count - done);
      }
    } catch (IOException e) {
      throw StoreException.noScratchSpace(failure, e);
    }
  }

  private RandomAccessFile overflowAt(long position) throws IOException {
    if (overflow == null) {
      try (TempFile name = TempFile.create(failure)) {
        overflow = new RandomAccessFile(name.path().toFile(), "rw");
      }
    }
    overflow.seek(position - capacity);
    return overflow;
  }

  /** Reads on from a position of its own. */
  public InputStream from(long start) {
    return new ArrayInput() {
      private long position = start;

      @Override
      public int read(byte[] into, int offset, int most) throws StoreException {
        int count = (int) Math.min(most, length() - position);
        copy(position, into, offset, count);
        position += count;
        return count == 0 && most > 0 ? -1 : count;
      }
    };
  }

  /** Empties it. It can be filled again. */
  @Override
  public synchronized void close() {
    length = 0;
    try (RandomAccessFile unused = overflow) {
      overflow = null;
    } catch (IOException ignored) {
      // Nothing more is wanted from it.
    }
  }
}
