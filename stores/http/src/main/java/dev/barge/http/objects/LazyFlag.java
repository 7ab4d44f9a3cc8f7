package dev.barge.http.objects;

import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A fact about a server that takes a request to learn. One thread asks while the others wait. */
public final class LazyFlag {
  private final ReentrantLock asking = new ReentrantLock();
  private volatile @Nullable Boolean known;

  /** {@code uri} is what an interrupted wait names. */
  public boolean get(String uri, StoreCall<Boolean> question) throws StoreException {
    try {
      asking.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException(Kind.CANCELLED, uri, "the upload was stopped.");
    }
    try {
      Boolean value = known;
      return value != null ? value : set(question.run());
    } finally {
      asking.unlock();
    }
  }

  public boolean set(boolean value) {
    known = value;
    return value;
  }
}
