package dev.barge.store.hadoop.fs;

import dev.barge.store.hadoop.Call;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A fact about the server that one request finds out, though many files start together. */
public final class Lazy<T> {
  private final Lock asking = new ReentrantLock();
  private volatile @Nullable T known;

  public T get(Call<T> question) throws IOException {
    T answer = known;
    if (answer != null) {
      return answer;
    }
    await(asking);
    try {
      answer = known;
      answer = answer == null ? question.run() : answer;
      known = answer;
      return answer;
    } finally {
      asking.unlock();
    }
  }

  /** Takes a lock in a way that lets a stalled call be ended. */
  public static void await(Lock lock) throws InterruptedIOException {
    try {
      lock.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted");
    }
  }
}
