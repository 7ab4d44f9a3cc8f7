package dev.barge.http;

import dev.barge.store.StoreException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps a token or key fresh for many threads, with one request to its source at a time. */
public final class CredentialCache<T> {

  private final String sourceName;
  private final Source<T> source;
  private final long pauseMillis;
  private final AtomicReference<@Nullable Lease<T>> held = new AtomicReference<>();
  private final ReentrantLock fetching = new ReentrantLock();
  private @Nullable StoreException denial;
  private long pausedUntilMillis;

  /** Where leases come from. */
  public interface Source<T> {
    Lease<T> obtain() throws StoreException;
  }

  /** The pause keeps each of a million files from asking a source that has just failed. */
  public CredentialCache(String sourceName, Source<T> source, long pauseMillis) {
    this.sourceName = sourceName;
    this.source = source;
    this.pauseMillis = pauseMillis;
  }

  public Lease<T> current() throws StoreException {
    Lease<T> lease = held.get();
    long now = System.currentTimeMillis();
    if (lease != null && now < lease.renewAtMillis()) {
      return lease;
    }
    return lease != null && now < lease.expiresAtMillis() ? renewEarly(lease) : successorOf(lease);
  }

  public boolean holds(Predicate<Lease<T>> wanted) {
    Lease<T> lease = held.get();
    return lease != null && wanted.test(lease);
  }

  /** Forgets what is held if the server has refused it, and returns whether this call did. */
  public boolean drop(Predicate<Lease<T>> refused) {
    Lease<T> lease = held.get();
    return lease != null && refused.test(lease) && held.compareAndSet(lease, null);
  }

  /** While the old one still works, nobody waits for the new one or fails for want of it. */
  private Lease<T> renewEarly(Lease<T> old) {
    if (!fetching.tryLock()) {
      return old;
    }
    try {
      return old.equals(held.get()) && !isPaused() ? fetch() : old;
    } catch (StoreException e) {
      return old;
    } finally {
      fetching.unlock();
    }
  }

  private Lease<T> successorOf(@Nullable Lease<T> old) throws StoreException {
    try {
      fetching.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw StoreException.unavailable(sourceName, "gave no credentials in time.", e);
    }
    try {
      Lease<T> latest = held.get();
      if (latest != null && !latest.equals(old)) {
        return latest;
      }
      if (denial != null && isPaused()) {
        throw new StoreException(denial.kind(), denial.subject(), denial.reason(), denial);
      }
      return fetch();
    } finally {
      fetching.unlock();
    }
  }

  private boolean isPaused() {
    return System.currentTimeMillis() < pausedUntilMillis;
  }

  private Lease<T> fetch() throws StoreException {
    try {
      Lease<T> fresh = source.obtain();
      denial = null;
      held.set(fresh);
      return fresh;
    } catch (StoreException e) {
      denial = e.isAnswer() ? e : null;
      pausedUntilMillis = System.currentTimeMillis() + pauseMillis;
      throw e;
    }
  }
}
