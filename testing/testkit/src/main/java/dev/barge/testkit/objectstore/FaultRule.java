package dev.barge.testkit.objectstore;

import java.util.function.Predicate;

/** A fault in force. */
public final class FaultRule {
  final Fault fault;
  private final Predicate<S3Request> condition;
  private long toSkip;
  private long remaining;
  private int hits;

  FaultRule(Fault fault, Predicate<S3Request> condition, long toSkip, long times) {
    this.fault = fault;
    this.condition = condition;
    this.toSkip = toSkip;
    this.remaining = times;
  }

  /** How often the fault has struck, for a test to prove that it did. */
  public synchronized int hits() {
    return hits;
  }

  public synchronized void remove() {
    remaining = 0;
  }

  synchronized boolean claim(S3Request request) {
    if (remaining <= 0 || !condition.test(request)) {
      return false;
    }
    if (toSkip > 0) {
      toSkip--;
      return false;
    }
    remaining--;
    hits++;
    return true;
  }
}
