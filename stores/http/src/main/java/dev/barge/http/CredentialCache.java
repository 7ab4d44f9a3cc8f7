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
  private final AtomicReference<@Nullable Expiring<T>> held = new AtomicReference<>();
  private final ReentrantLock fetching = new ReentrantLock();
  private @Nullable StoreException denial;
  private long pausedUntilMillis;

  /** Where leases come from. */
  public interface Source<T> {
    Expiring<T> obtain() throws StoreException;
  }

  /** The pause keeps each of a million files from asking a source that has just failed. */
  public CredentialCache(String sourceName, Source<T> source, long pauseMillis) {
    this.sourceName = sourceName;
    this.source = source;
    this.pauseMillis = pauseMillis;
  }

  public Expiring<T> current() throws StoreException {
    Expiring<T> credential = held.get();
    long now = System.currentTimeMillis();
    if (credential != null && now < credential.renewAtMillis()) {
      return credential;
    }
    return credential != null && now < credential.expiresAtMillis()
        ? renewEarly(credential)
        : successorOf(credential);
  }

  public boolean holds(Predicate<Expiring<T>> wanted) {
    Expiring<T> credential = held.get();
    return credential != null && wanted.test(credential);
  }

  /** Forgets what is held if the server has refused it, and returns whether this call did. */
  public boolean drop(Predicate<Expiring<T>> refused) {
    Expiring<T> credential = held.get();
    return credential != null && refused.test(credential) && held.compareAndSet(credential, null);
  }

  /** While the old one still works, nobody waits for the new one or fails for want of it. */
  private Expiring<T> renewEarly(Expiring<T> old) {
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

  private Expiring<T> successorOf(@Nullable Expiring<T> old) throws StoreException {
    try {
      fetching.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw StoreException.unavailable(sourceName, "gave no credentials in time.", e);
    }
    try {
      Expiring<T> latest = held.get();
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

  private Expiring<T> fetch() throws StoreException {
    try {
      Expiring<T> fresh = source.obtain();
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
