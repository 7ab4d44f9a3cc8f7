package dev.barge.core.write;

import dev.barge.core.format.Formats;
import dev.barge.store.StoreException;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are gathered before they are used: in the given arrays, and beyond those in a private
 * temporary file, which vanishes with the process.
 */
public final class Spool extends OutputStream implements Formats.Bytes {
  private static final int COPY_BYTES = 64 * 1024;

  private final List<byte[]> arrays;
  private final long capacity;
  private @Nullable FileChannel overflow;
  private long length;

  /** All the arrays but the last are of one length. */
  public Spool(List<byte[]> arrays) {
    this.arrays = arrays;
    this.capacity = arrays.stream().mapToLong(array -> array.length).sum();
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void write(int value) throws StoreException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws StoreException {
    exchange(length, ByteBuffer.wrap(bytes, offset, count), /* storing= */ true);
    length += count;
  }

  @Override
  public void readFully(long position, byte[] into, int offset, int count) throws IOException {
    if (position < 0 || position > length - count) {
      throw new EOFException();
    }
    exchange(position, ByteBuffer.wrap(into, offset, count), /* storing= */ false);
  }

  private void exchange(long start, ByteBuffer buffer, boolean storing) throws StoreException {
    long position = start;
    while (buffer.hasRemaining() && position < capacity) {
      int slab = arrays.get(0).length;
      byte[] array = arrays.get((int) (position / slab));
      int at = (int) (position % slab);
      int count = Math.min(buffer.remaining(), array.length - at);
      if (storing) {
        buffer.get(array, at, count);
      } else {
        buffer.put(array, at, count);
      }
      position += count;
    }
    try {
      while (buffer.hasRemaining()) {
        FileChannel file = overflow();
        int count =
            storing
                ? file.write(buffer, position - capacity)
                : file.read(buffer, position - capacity);
        if (count < 0) {
          throw new EOFException();
        }
        position += count;
      }
    } catch (IOException e) {
      throw StoreException.noScratchSpace("cannot keep a part of a file here", e);
    }
  }

  private FileChannel overflow() throws IOException {
    if (overflow == null) {
      overflow =
          FileChannel.open(
              Files.createTempFile("barge-", ".part"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    return overflow;
  }

  /** Takes bytes in turn. */
  interface Slices<E extends Exception> {
    void accept(byte[] array, int count) throws E;
  }

  <E extends Exception> void forEachSlice(int most, Slices<E> slices) throws E, StoreException {
    byte[] slice = new byte[(int) Math.min(length, Math.min(most, COPY_BYTES))];
    for (long position = 0; position < length; position += slice.length) {
      int count = (int) Math.min(slice.length, length - position);
      exchange(position, ByteBuffer.wrap(slice, 0, count), /* storing= */ false);
      slices.accept(slice, count);
    }
  }

  /** Empties it. It can be filled again. */
  @Override
  public void close() {
    length = 0;
    try {
      if (overflow != null) {
        overflow.close();
      }
    } catch (IOException ignored) {
      // The file was only scratch.
    }
    overflow = null;
  }
}
