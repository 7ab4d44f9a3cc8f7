package dev.barge.core.verify;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Picks an even share of a sequence of unknown length: its first element, and others that differ
 * from run to run.
 */
final class Sampler {
  private final double share;
  private double due = -1;

  Sampler(double share) {
    this.share = share;
  }

  boolean picksNext() {
    if (due < 0) {
      due = ThreadLocalRandom.current().nextDouble();
      return share > 0;
    }
    due += share;
    boolean picked = due >= 1;
    due -= picked ? 1 : 0;
    return picked;
  }
}
