package dev.barge.store;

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
}
