package dev.barge.store;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A fact that takes a request to learn. One thread asks while the others wait. */
public final class Lazy<T> {
  private final Lock asking = new ReentrantLock();
  private volatile @Nullable T known;

  /** Finds a value out. */
  public interface Loader<T, E extends Exception> {
    T load() throws E;
  }

  public <E extends Exception> T get(Loader<T, E> loader) throws E, StoreException {
    T value = known;
    if (value != null) {
      return value;
    }
    Threads.block(asking::lockInterruptibly);
    try {
      value = known;
      return value != null ? value : set(loader.load());
    } finally {
      asking.unlock();
    }
  }

  /** Null if it has not been asked for, or was forgotten. */
  public @Nullable T peek() {
    return known;
  }

  public void forget() {
    known = null;
  }

  public T set(T value) {
    known = value;
    return value;
  }
}
