package dev.barge.core.remote;

import java.util.HashSet;
import java.util.Set;

/**
 * Tells a few bad nodes from a cluster on which no worker can start. A bad node fails sooner than a
 * good one connects, so the first failure says little.
 */
final class LaunchFailures {
  private final int wanted;
  private final Set<String> told = new HashSet<>();
  private int count;
  private boolean anyConnected;

  /** What one more means. */
  enum Meaning {
    HOPELESS,
    NEWS,
    KNOWN
  }

  LaunchFailures(int wanted) {
    this.wanted = wanted;
  }

  synchronized void workerConnected() {
    anyConnected = true;
  }

  synchronized Meaning add(String diagnosis) {
    if (++count >= wanted && !anyConnected) {
      return Meaning.HOPELESS;
    }
    return told.add(diagnosis) ? Meaning.NEWS : Meaning.KNOWN;
  }
}
