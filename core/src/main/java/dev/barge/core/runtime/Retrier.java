package dev.barge.core.runtime;

import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import dev.barge.store.Threads;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one place where operations on stores are retried, timed out and cancelled. Each pass has its
 * own.
 */
public final class Retrier {
  private static final long FIRST_BACKOFF_MILLIS = 100;
  private static final long MAX_BACKOFF_MILLIS = 10_000;
  private static final long THROTTLING_NANOS = TimeUnit.MINUTES.toNanos(10);
  private static final long BRIEF_THROTTLING_NANOS = TimeUnit.SECONDS.toNanos(90);
  private static final long BRIEF_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(15);
  private static final int BRIEF_ATTEMPTS = 4;
  private static final int STALLS = 3;

  /** Some seconds of backing off, which a busy moment does not last. */
  private static final int TRIES_BEFORE_NOTICE = 6;

  private static final Logger LOG = LoggerFactory.getLogger(Retrier.class);

  private final Scheduler scheduler;
  private final Attempts attempts;

  /** Where its requests are counted, if it is a pass's. */
  final @Nullable Progress progress;

  private final Policy patient;
  private final Policy brief;
  private final Policy cleanup;

  private final CountDownLatch cancelled = new CountDownLatch(1);
  private final Set<Thread> recalled = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Consumer<StoreException>> onLongThrottling =
      new AtomicReference<>();

  /** Something that is safe to do again. */
  public interface Operation<T extends @Nullable Object> {
    T run(Attempt attempt) throws StoreException;
  }

  /** An {@link Operation} that may find nothing. */
  public interface Search<T> {
    @Nullable T run(Attempt attempt) throws StoreException;
  }

  /** An {@link Operation} with no result. */
  public interface Action {
    void run(Attempt attempt) throws StoreException;
  }

  private record Policy(
      int attempts, int stalls, long timeoutNanos, long throttlingNanos, boolean cancellable) {}

  Retrier(Resources resources, @Nullable Progress progress) {
    this.scheduler = resources.scheduler();
    this.attempts = resources.attempts;
    this.progress = progress;
    Tuning tuning = resources.tuning;
    long timeout = tuning.stallTimeout().toNanos();
    long briefTimeout = Math.min(timeout, BRIEF_TIMEOUT_NANOS);
    int briefAttempts = Math.min(tuning.attempts(), BRIEF_ATTEMPTS);
    patient = new Policy(tuning.attempts(), STALLS, timeout, THROTTLING_NANOS, true);
    brief = new Policy(briefAttempts, 1, briefTimeout, BRIEF_THROTTLING_NANOS, true);
    cleanup = new Policy(briefAttempts, 1, briefTimeout, briefTimeout, false);
  }

  /** Tells of the first operation that a store keeps putting off, which may go on for minutes. */
  public void onLongThrottling(Consumer<StoreException> listener) {
    onLongThrottling.set(listener);
  }

  public <T> T call(String uri, Operation<T> operation) throws StoreException {
    return retry(uri, patient, operation);
  }

  public <T> @Nullable T callNullable(String uri, Search<T> operation) throws StoreException {
    return call(uri, attempt -> Optional.ofNullable(operation.run(attempt))).orElse(null);
  }

  public void run(String uri, Action action) throws StoreException {
    retry(uri, patient, asOperation(action));
  }

  /** For first contact, when a store that does not answer is most likely a wrong address. */
  public <T> T callBriefly(String uri, Operation<T> operation) throws StoreException {
    return retry(uri, brief, operation);
  }

  /** Runs even after {@link #cancel}. */
  public void cleanUp(String uri, Action action) throws StoreException {
    retry(uri, cleanup, asOperation(action));
  }

  private static Operation<Boolean> asOperation(Action action) {
    return attempt -> {
      action.run(attempt);
      return true;
    };
  }

  private <T> T retry(String uri, Policy policy, Operation<T> operation) throws StoreException {
    long startNanos = System.nanoTime();
    int failures = 0;
    int stalls = 0;
    for (int tries = 0; ; tries++) {
      try {
        // A slow store gets longer each time, so that slow is not taken for dead.
        return attempt(uri, policy, policy.timeoutNanos() * (stalls + 1), operation);
      } catch (StoreException e) {
        boolean again =
            switch (e.kind()) {
              case UNAVAILABLE, CORRUPT -> ++failures < policy.attempts();
              case STALLED -> ++stalls < policy.stalls();
              case THROTTLED -> System.nanoTime() - startNanos < policy.throttlingNanos();
              default -> false;
            };
        if (!again) {
          throw e;
        }
        if (e.kind() == Kind.THROTTLED || e.kind() == Kind.STALLED) {
          scheduler.reportCongestion();
        }
        if (e.kind() == Kind.THROTTLED && tries + 1 >= TRIES_BEFORE_NOTICE) {
          Optional.ofNullable(onLongThrottling.getAndSet(null))
              .ifPresent(listener -> listener.accept(e));
        }
        LOG.debug("Trying again after {} tries: {}", tries + 1, e.getMessage());
        backOff(tries, policy);
      }
    }
  }

  private <T> T attempt(String uri, Policy policy, long timeoutNanos, Operation<T> operation)
      throws StoreException {
    Attempt attempt = new Attempt(this, policy.cancellable(), timeoutNanos, scheduler::reportBytes);
    try {
      return attempts.run(
          attempt,
          () -> {
            if (isCancelled(policy)) {
              throw Threads.cancelled();
            }
            return scheduler.easingShortages(uri, () -> operation.run(attempt));
          });
    } catch (StoreException | RuntimeException e) {
      if (!attempt.end()) {
        throw e;
      }
      throw isCancelled(policy) ? Threads.cancelled() : stalled(uri, timeoutNanos, e);
    } finally {
      attempt.end();
    }
  }

  private static StoreException stalled(String uri, long timeoutNanos, Exception cause) {
    return new StoreException(
            Kind.STALLED,
            cause instanceof StoreException known && !known.isCancelled() ? known.subject() : uri,
            "no progress for %d s. Check the address, the server and the network."
                .formatted(TimeUnit.NANOSECONDS.toSeconds(timeoutNanos)),
            cause)
        .withAdditionOf(cause);
  }

  private void backOff(int tries, Policy policy) throws StoreException {
    long ceiling = Math.min(MAX_BACKOFF_MILLIS, FIRST_BACKOFF_MILLIS << Math.min(tries, 10));
    long millis = ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling);
    CountDownLatch wakeUp = policy.cancellable() ? cancelled : new CountDownLatch(1);
    Threads.block(() -> scheduler.stepAside(() -> wakeUp.await(millis, TimeUnit.MILLISECONDS)));
  }

  private boolean isCancelled(Policy policy) {
    return policy.cancellable() && (isCancelled() || recalled.contains(Thread.currentThread()));
  }

  public boolean isCancelled() {
    return cancelled.getCount() == 0;
  }

  /** Makes every running and later operation fail, apart from clean-ups. */
  public synchronized void cancel() {
    if (isCancelled()) {
      return;
    }
    cancelled.countDown();
    attempts.interrupt(attempt -> attempt.cancellable && attempt.retrier.equals(this));
  }

  /** Like {@link #cancel}, for one thread's operations, until that thread calls {@link #goOn}. */
  public void recall(Thread thread) {
    recalled.add(thread);
    attempts.interrupt(attempt -> attempt.cancellable && attempt.thread.equals(thread));
  }

  public void goOn() {
    recalled.remove(Thread.currentThread());
  }
}
