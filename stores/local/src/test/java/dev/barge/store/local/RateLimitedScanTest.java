package dev.barge.store.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** On a clock that only scans, pauses and the test move. A scan's result is when it began. */
class RateLimitedScanTest implements RateLimitedScan.Clock {
  private static final long SCAN_NANOS = 100_000_000;

  private final AtomicLong time = new AtomicLong();
  private final AtomicLong slept = new AtomicLong();
  private final AtomicInteger scans = new AtomicInteger();
  private final RateLimitedScan<Long> paced =
      new RateLimitedScan<>(
          () -> {
            scans.incrementAndGet();
            return time.getAndAdd(SCAN_NANOS);
          },
          this);

  @Override
  public long now() {
    return time.incrementAndGet();
  }

  @Override
  public void sleep(long nanos) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    time.addAndGet(Math.max(0, nanos));
    slept.addAndGet(Math.max(0, nanos));
  }

  @Test
  void oneScanAnswersAllThreads() throws Exception {
    long listed = now();
    ExecutorService threads = Executors.newFixedThreadPool(32);
    try {
      Callable<Long> ask = () -> paced.since(listed);
      for (Future<Long> answer : threads.invokeAll(Collections.nCopies(1000, ask))) {
        assertThat(answer.get()).isGreaterThan(listed);
      }
    } finally {
      threads.shutdown();
    }
    assertThat(scans).hasValue(1);
  }

  @Test
  void aScanThatWasUnderWayDoesNotAnswer() throws InterruptedException {
    long during = paced.since(now()) + SCAN_NANOS / 2;
    assertThat(paced.since(during)).isGreaterThan(during);
  }

  @Test
  void aListingThatTricklesGetsFreshAnswersFromFewScans() throws InterruptedException {
    long apart = 1_000_000;
    for (long listed = 0; listed < 50_000 * apart; listed += apart) {
      time.accumulateAndGet(listed, Math::max);
      assertThat(paced.since(listed)).isGreaterThan(listed);
    }
    // Back to back, there would be 500.
    assertThat(scans.get()).isBetween(50, 55);
  }

  @Test
  void theFirstFewScansAndRareOnesDoNotWait() throws InterruptedException {
    for (int i = 0; i < 4; i++) {
      paced.since(now());
    }
    for (int i = 0; i < 20; i++) {
      time.addAndGet(10 * SCAN_NANOS);
      paced.since(now());
    }
    assertThat(scans).hasValue(24);
    assertThat(slept).hasValue(0);
  }

  @Test
  void anInterruptedCallerLeavesTheScanToTheNext() throws InterruptedException {
    paced.since(now());
    long listed = now();
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> paced.since(listed)).isInstanceOf(InterruptedException.class);
    assertThat(paced.since(listed)).isGreaterThan(listed);
  }
}
