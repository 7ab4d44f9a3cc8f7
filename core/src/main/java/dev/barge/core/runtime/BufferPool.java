package dev.barge.core.runtime;

import dev.barge.store.ResourceBudget;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The memory budget for data in flight. Arrays are reused, since clearing new ones costs CPU. */
public final class BufferPool {
  /** The largest array. A longer lease is several of them. */
  public static final int SLAB_BYTES = 8 << 20;

  private static final int MIN_ARRAY_BYTES = 16 * 1024;
  private static final int PERMIT_BYTES = 1024;

  private final long budgetBytes;
  private final Semaphore free;

  /** By the number of trailing zeros in the length, which is a power of two. */
  private final List<Deque<byte[]>> idle = new ArrayList<>();

  private long allocatedBytes;

  /** Arrays that are one user's until closed. */
  public final class Reservation implements AutoCloseable {
    private final List<byte[]> arrays = new ArrayList<>(1);
    private final int permits;

    private Reservation(long bytes, int permits) {
      this.permits = permits;
      for (long left = bytes; left > 0; left -= SLAB_BYTES) {
        arrays.add(take(arrayBytes(left)));
      }
    }

    /** Together at least as long as asked for. All but the last are full slabs. */
    public List<byte[]> arrays() {
      return arrays;
    }

    @Override
    public void close() {
      giveBack(arrays);
      free.release(permits);
    }
  }

  BufferPool(long budgetBytes) {
    this.budgetBytes = budgetBytes;
    this.free = new Semaphore((int) (budgetBytes / PERMIT_BYTES), true);
    for (int size = 1; size <= SLAB_BYTES; size *= 2) {
      idle.add(new ArrayDeque<>());
    }
  }

  /** Whether this much can be buffered and still leave room to work in parallel. */
  public boolean fits(long bytes) {
    return bytes <= budgetBytes / 4;
  }

  /** How much of the budget this is, up to 1. */
  public double share(long bytes) {
    return Math.min(1, (double) bytes / budgetBytes);
  }

  /**
   * Waits for memory.
   *
   * @param reservedBytes what a client library will allocate for the same work
   */
  public Reservation reserve(long bytes, long reservedBytes) throws StoreException {
    // A library's streams take files and threads too, which a task may learn only once it has
    // begun.
    long least = reservedBytes == 0 ? 0 : budgetBytes / ResourceBudget.tasks() - bytes;
    int permits = permits(bytes, Math.max(reservedBytes, least));
    Threads.block(() -> free.acquire(permits));
    return new Reservation(bytes, permits);
  }

  /** Memory that nobody is waiting for, or null. */
  public @Nullable Reservation leaseSpare(long bytes) {
    int permits = permits(bytes, 0);
    return !free.hasQueuedThreads() && free.tryAcquire(permits)
        ? new Reservation(bytes, permits)
        : null;
  }

  private int permits(long bytes, long reservedBytes) {
    long rest = bytes % SLAB_BYTES;
    long total = bytes - rest + (rest == 0 ? 0 : arrayBytes(rest)) + reservedBytes;
    return (int) (Math.min(total, budgetBytes) / PERMIT_BYTES);
  }

  private static int arrayBytes(long wanted) {
    int bytes = (int) Math.max(MIN_ARRAY_BYTES, Math.min(wanted, SLAB_BYTES));
    return Integer.highestOneBit(bytes - 1) * 2;
  }

  private byte[] take(int bytes) {
    synchronized (this) {
      byte[] array = idle.get(Integer.numberOfTrailingZeros(bytes)).pollLast();
      if (array != null) {
        return array;
      }
      allocatedBytes += bytes;
      for (Deque<byte[]> others : idle) {
        while (allocatedBytes > budgetBytes && !others.isEmpty()) {
          allocatedBytes -= others.removeFirst().length;
        }
      }
    }
    return new byte[bytes];
  }

  private synchronized void giveBack(List<byte[]> arrays) {
    for (byte[] array : arrays) {
      idle.get(Integer.numberOfTrailingZeros(array.length)).addLast(array);
    }
  }
}
