package dev.barge.core.runtime;

import dev.barge.core.run.Bandwidth;
import dev.barge.store.ByteRange;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.RequestGate;
import dev.barge.store.Store;
import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The one place where a session is kept to its bandwidth and its request rates. */
public final class Traffic {
  private static final int MIN_SLICE_BYTES = 512;

  /** Small enough that a slow link still shows progress. */
  private static final int MAX_SLICE_BYTES = 64 * 1024;

  private static final int SLICES_PER_SECOND = 20;

  private final Attempts attempts;

  @SuppressWarnings("ThreadLocalUsage") // Each session has its own caps.
  private final ThreadLocal<@Nullable Boolean> urgent = new ThreadLocal<>();

  private final Bandwidth bandwidth;
  private final @Nullable SharedLimits sharedLimits;
  private final Bandwidth ofJob;
  private final Map<Flow, RateLimiter> limiters = new ConcurrentHashMap<>();

  Traffic(Attempts attempts, Bandwidth bandwidth, @Nullable SharedLimits sharedLimits) {
    this.attempts = attempts;
    this.bandwidth = bandwidth;
    this.sharedLimits = sharedLimits;
    this.ofJob = sharedLimits == null ? Bandwidth.UNLIMITED : sharedLimits.bandwidth();
    if (bandwidth.isLimited()) {
      for (Flow flow : List.of(Flow.STARTS, Flow.READS, Flow.WRITES)) {
        limiters.put(flow, new RateLimiter(() -> (double) rate(bandwidth), System::nanoTime));
      }
    }
  }

  private static long rate(Bandwidth limit) {
    return limit.isLimited() ? limit.bytesPerSecond(Instant.now()) : 0;
  }

  /** The lower of the limits, or 0 for none. */
  private long bytesPerSecond() {
    long own = rate(bandwidth);
    long shared = rate(ofJob);
    return own == 0 || shared == 0 ? own + shared : Math.min(own, shared);
  }

  /**
   * Waits until a worker may have at least this much, and returns how much it gets. It gets more
   * only to spare it asking all the time.
   */
  public long grant(Flow flow, long atLeast, int workers) throws InterruptedException {
    RateLimiter limiter = limiters.get(flow);
    if (limiter == null) {
      return atLeast;
    }
    long amount = Math.max(atLeast, (long) (limiter.perSecond() / SLICES_PER_SECOND / workers));
    limiter.take(amount);
    return amount;
  }

  /** A gate that counts requests, and caps them unless the rate is 0. */
  public RequestGate gate(Flow flow, double requestsPerSecond, IntConsumer counter) {
    if (requestsPerSecond > 0) {
      limiters.put(flow, new RateLimiter(() -> requestsPerSecond, System::nanoTime));
    }
    return new RequestGate() {
      @Override
      public void pass(int requests) throws StoreException {
        pace(flow, requests);
        counter.accept(requests);
      }

      @Override
      public void received(int bytes) throws StoreException {
        Attempt attempt = attempts.current();
        if (attempt != null) {
          attempt.moved(bytes);
        }
        pace(Flow.READS, bytes);
      }
    };
  }

  /**
   * Waits until a transfer of this length may start. If all started at once they would share the
   * bandwidth, and a stop would find every one of them unfinished.
   */
  public void admit(long bytes) throws StoreException {
    pace(Flow.STARTS, bytes);
  }

  /** Returns what an admitted transfer did not use. */
  public void unused(long bytes) {
    RateLimiter starts = limiters.get(Flow.STARTS);
    if (starts != null) {
      starts.giveBack(bytes);
    }
    if (sharedLimits != null) {
      sharedLimits.giveBack(Flow.STARTS, bytes);
    }
  }

  /** How much to write at a time. */
  public int sliceBytes() {
    long rate = bytesPerSecond();
    return rate == 0
        ? MAX_SLICE_BYTES
        : (int) Math.max(MIN_SLICE_BYTES, Math.min(MAX_SLICE_BYTES, rate / SLICES_PER_SECOND));
  }

  public void beforeWriting(int bytes) throws StoreException {
    pace(Flow.WRITES, bytes);
  }

  /** Opens a range, whose bytes count if they cross a network. */
  public Download read(Store store, Entry file, ByteRange range) throws StoreException {
    Download download = store.read(file, range);
    if (!(bandwidth.isLimited() || ofJob.isLimited()) || !store.traits().isRemote()) {
      return download;
    }
    Download.Reader paced =
        (buffer, offset, length) -> {
          int count =
              download.read(
                  buffer, offset, bytesPerSecond() == 0 ? length : Math.min(length, sliceBytes()));
          pace(Flow.READS, Math.max(count, 0));
          return count;
        };
    return Download.of(download.details(), paced, download::close);
  }

  /** Does work whose requests count against the caps, but do not wait their turn. */
  public <T> T ahead(StoreCall<T> work) throws StoreException {
    urgent.set(true);
    try {
      return work.run();
    } finally {
      urgent.remove();
    }
  }

  private void pace(Flow flow, long amount) throws StoreException {
    RateLimiter limiter = limiters.get(flow);
    if (limiter == null && sharedLimits == null) {
      return;
    }
    if (limiter != null && urgent.get() != null) {
      limiter.takeAhead(amount);
      return;
    }
    Threads.Blocking turn =
        () -> {
          if (limiter != null) {
            limiter.take(amount);
          }
          if (sharedLimits != null) {
            sharedLimits.take(flow, amount);
          }
        };
    Attempt attempt = attempts.current();
    if (attempt == null) {
      Threads.block(turn);
    } else {
      attempt.excusing(() -> Threads.block(turn));
    }
  }
}
