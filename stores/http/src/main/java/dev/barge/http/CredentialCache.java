package dev.barge.http;

import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps a token or key fresh for many threads, with one request to its source at a time. */
public final class CredentialCache<T extends CredentialCache.Lease> {
  /** A request that starts with a token must have time to send its body. */
  private static final long EARLY_MILLIS = TimeUnit.MINUTES.toMillis(5);

  private final String sourceName;
  private final Source<T> source;
  private final long pauseMillis;
  private final AtomicReference<@Nullable T> held = new AtomicReference<>();
  private final ReentrantLock fetching = new ReentrantLock();
  private @Nullable StoreException denial;
  private long pausedUntilMillis;

  /** Something that lapses, with its times by this machine's clock. */
  public interface Lease {
    long renewAtMillis();

    long expiresAtMillis();
  }

  /** Where leases come from. */
  public interface Source<T> {
    T obtain() throws StoreException;
  }

  /** A bearer token. */
  public record Token(String text, long renewAtMillis, long expiresAtMillis) implements Lease {
    /** A machine's own server hands out the same token until shortly before it ends. */
    public static Token until(String text, long expiresAtMillis) {
      long early = Math.min(EARLY_MILLIS, (expiresAtMillis - System.currentTimeMillis()) / 2);
      return new Token(text, expiresAtMillis - early, expiresAtMillis);
    }

    @Override
    public String toString() {
      return "a token";
    }
  }

  /** The pause keeps each of a million files from asking a source that has just failed. */
  public CredentialCache(String sourceName, Source<T> source, long pauseMillis) {
    this.sourceName = sourceName;
    this.source = source;
    this.pauseMillis = pauseMillis;
  }

  public T current() throws StoreException {
    T lease = held.get();
    long now = System.currentTimeMillis();
    if (lease != null && now < lease.renewAtMillis()) {
      return lease;
    }
    return lease != null && now < lease.expiresAtMillis() ? renewEarly(lease) : successorOf(lease);
  }

  public boolean holds(Predicate<T> wanted) {
    T lease = held.get();
    return lease != null && wanted.test(lease);
  }

  /** Forgets what is held if the server has refused it, and returns whether this call did. */
  public boolean drop(Predicate<T> refused) {
    T lease = held.get();
    return lease != null && refused.test(lease) && held.compareAndSet(lease, null);
  }

  /** While the old one still works, nobody waits for the new one or fails for want of it. */
  private T renewEarly(T old) {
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

  private T successorOf(@Nullable T old) throws StoreException {
    try {
      fetching.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException(Kind.UNAVAILABLE, sourceName, "gave no credentials in time.", e);
    }
    try {
      T latest = held.get();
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

  private T fetch() throws StoreException {
    try {
      T fresh = source.obtain();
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
