package dev.barge.core.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Runs on a clock of its own, which moves only when a taker is told to wait or is idle. */
class RateLimiterTest {
  private static final long SECOND = 1_000_000_000L;
  private static final long RATE = 10 << 20;

  private long now;
  private double rate = RATE;

  private void take(RateLimiter limiter, long amount) {
    for (long wait = limiter.tryTake(amount); wait > 0; wait = limiter.tryTake(amount)) {
      now += wait;
    }
  }

  @Property(tries = 20, seed = "1")
  void everyTenSecondsCarryTheRateToWithinTwoPercent(
      @ForAll long seed, @ForAll @IntRange(min = 0, max = 3600) int idleSeconds) {
    Random random = new Random(seed);
    RateLimiter limiter = new RateLimiter(() -> rate, () -> now);
    now += idleSeconds * SECOND;
    long start = now;
    long[] perSecond = new long[31];
    while (now - start < 30 * SECOND) {
      int bytes = 1 + random.nextInt(64 * 1024);
      take(limiter, bytes);
      perSecond[(int) ((now - start) / SECOND)] += bytes;
    }
    for (int first = 0; first <= 20; first++) {
      assertThat(Arrays.stream(perSecond, first, first + 10).sum())
          .isCloseTo(10 * RATE, withinPercentage(2));
    }
  }

  @Test
  void aDebtIsPaidAtTheRateThatHoldsNow() {
    RateLimiter limiter = new RateLimiter(() -> rate, () -> now);
    assertThat(limiter.tryTake(10 * RATE)).isZero();
    assertThat(limiter.tryTake(1)).isEqualTo(10 * SECOND);
    rate = 5.0 * RATE;
    assertThat(limiter.tryTake(1)).isEqualTo(2 * SECOND);
    rate = 0;
    assertThat(limiter.tryTake(1)).isZero();
  }

  @Test
  void whatIsGivenBackNeedNotBeWaitedFor() {
    RateLimiter limiter = new RateLimiter(() -> rate, () -> now);
    take(limiter, 10 * RATE);
    limiter.giveBack(9 * RATE);
    assertThat(limiter.tryTake(1)).isEqualTo(SECOND);
  }
}
