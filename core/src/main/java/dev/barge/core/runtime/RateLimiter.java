package dev.barge.core.runtime;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;

/** Spaces out bytes or requests to a rate, first come first served. */
final class RateLimiter {
  /** How much of an idle time may be made up for. */
  private static final double BURST_SECONDS = 0.1;

  /** The rate may change during a wait. */
  private static final long MAX_SLEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final DoubleSupplier perSecond;
  private final LongSupplier clockNanos;
  private final ReentrantLock turn = new ReentrantLock(/* fair= */ true);

  /** Negative while what was taken last is being paid for. */
  private double balance;

  private long balanceNanos;

  /** A rate of 0 is no limit. */
  RateLimiter(DoubleSupplier perSecond, LongSupplier clockNanos) {
    this.perSecond = perSecond;
    this.clockNanos = clockNanos;
    this.balanceNanos = clockNanos.getAsLong();
  }

  double perSecond() {
    return perSecond.getAsDouble();
  }

  void take(long amount) throws InterruptedException {
    turn.lockInterruptibly();
    try {
      for (long nanos = tryTake(amount); nanos > 0; nanos = tryTake(amount)) {
        TimeUnit.NANOSECONDS.sleep(Math.min(nanos, MAX_SLEEP_NANOS));
      }
    } finally {
      turn.unlock();
    }
  }

  /** Takes the amount at once. Those who wait pay for it. */
  synchronized void takeAhead(long amount) {
    balance -= amount;
  }

  /** Takes the amount and returns 0, or says how long to wait. */
  synchronized long tryTake(long amount) {
    double rate = perSecond.getAsDouble();
    long now = clockNanos.getAsLong();
    balance = Math.min(rate * BURST_SECONDS, balance + rate * (now - balanceNanos) / 1e9);
    balanceNanos = now;
    if (rate == 0) {
      balance = 0;
    } else if (balance < 0) {
      return (long) Math.ceil(-balance / rate * 1e9);
    } else {
      balance -= amount;
    }
    return 0;
  }

  synchronized void giveBack(long amount) {
    balance += amount;
  }
}
