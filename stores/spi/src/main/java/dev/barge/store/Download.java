package dev.barge.store;

import java.util.concurrent.atomic.AtomicLong;

/** An open range of a file, used by one thread. */
public interface Download extends AutoCloseable {
  Details details();

  /**
   * Reads at least one byte, or returns -1 if the data ends. The caller never asks for more than is
   * left of the range.
   */
  int read(byte[] buffer, int offset, int length) throws StoreException;

  /** May be called more than once. */
  @Override
  void close();

  /** Reads as {@link Download#read} does. */
  interface Reader {
    int read(byte[] buffer, int offset, int length) throws StoreException;
  }

  static Download of(Details details, Reader reader, Runnable closer) {
    return new Download() {
      @Override
      public Details details() {
        return details;
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws StoreException {
        return reader.read(buffer, offset, length);
      }

      @Override
      public void close() {
        closer.run();
      }
    };
  }

  /** The same download, whose last bytes come only once the check has passed. */
  default Download checkedBy(long size, StoreConsumer<Checksum> check) {
    Hasher arrived = Algorithm.CRC32C.newHasher();
    AtomicLong left = new AtomicLong(size);
    Reader summing =
        (buffer, offset, length) -> {
          int count = read(buffer, offset, length);
          if (count > 0) {
            arrived.update(buffer, offset, count);
            if (left.addAndGet(-count) == 0) {
              check.accept(arrived.finish());
            }
          }
          return count;
        };
    return of(details(), summing, this::close);
  }
}
