package dev.barge.core.remote;

import dev.barge.core.job.JobSpec;
import dev.barge.core.run.Bandwidth;
import dev.barge.core.runtime.Flow;
import dev.barge.core.runtime.SharedLimits;
import dev.barge.store.StoreException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * What a worker may send. Under a limit it draws on the client's one account, so the limit is the
 * job's however the work is spread. It also needs a lease for each request: the client gives a
 * silent worker's tasks to others, so one that wakes up later must not go on with them.
 */
final class LeasedLimits implements SharedLimits {
  private static final long LEASE_POLL_MILLIS = 20;

  private final JobSpec.Limits limits;
  private final ClientCalls client;
  private final long leaseNanos;
  private final Map<Flow, Account> accounts = new EnumMap<>(Flow.class);
  private volatile long leaseEndNanos;

  private record Account(AtomicLong balance, ReentrantLock lock) {}

  private record TakeQuota(Flow flow, long atLeast) implements ClientCall<Long> {
    @Override
    public Long answer(Cluster cluster) throws InterruptedException {
      return cluster.grant(flow, atLeast);
    }
  }

  LeasedLimits(JobSpec.Limits limits, ClientCalls client, long leaseNanos) {
    this.limits = limits;
    this.client = client;
    this.leaseNanos = leaseNanos;
    this.leaseEndNanos = System.nanoTime();
    for (Flow flow : Flow.values()) {
      accounts.put(flow, new Account(new AtomicLong(), new ReentrantLock(/* fair= */ true)));
    }
  }

  void renewLease(long nanos) {
    leaseEndNanos = nanos + leaseNanos;
  }

  @Override
  public Bandwidth bandwidth() {
    return limits.bandwidth();
  }

  private boolean isLimited(Flow flow) {
    return switch (flow) {
      case SOURCE_REQUESTS -> limits.sourceRequestsPerSecond() > 0;
      case TARGET_REQUESTS -> limits.targetRequestsPerSecond() > 0;
      default -> bandwidth().isLimited() && bandwidth().bytesPerSecond(Instant.now()) > 0;
    };
  }

  @Override
  public void take(Flow flow, long amount) throws StoreException, InterruptedException {
    if (isLimited(flow)) {
      Account account = Objects.requireNonNull(accounts.get(flow));
      account.lock().lockInterruptibly();
      try {
        long lacking = amount - account.balance().get();
        long granted = lacking > 0 ? client.ask(new TakeQuota(flow, lacking)) : 0;
        account.balance().addAndGet(granted - amount);
      } finally {
        account.lock().unlock();
      }
    }
    while (System.nanoTime() - leaseEndNanos > 0) {
      Thread.sleep(LEASE_POLL_MILLIS);
    }
  }

  @Override
  public void giveBack(Flow flow, long amount) {
    if (isLimited(flow)) {
      Objects.requireNonNull(accounts.get(flow)).balance().addAndGet(amount);
    }
  }
}
