package dev.barge.core.remote;

import java.util.HashSet;
import java.util.Set;

/**
 * Tells a few bad nodes from a cluster on which no worker can start. A bad node fails sooner than a
 * good one connects, so the first failure says little.
 */
final class LaunchFailures {
  private final int wanted;
  private final Set<String> reported = new HashSet<>();
  private int count;
  private boolean anyConnected;

  /** What one more failure means for the job. */
  enum Severity {
    FATAL,
    NEW,
    REPEATED
  }

  LaunchFailures(int wanted) {
    this.wanted = wanted;
  }

  synchronized void workerConnected() {
    anyConnected = true;
  }

  synchronized Severity add(String diagnosis) {
    if (++count >= wanted && !anyConnected) {
      return Severity.FATAL;
    }
    return reported.add(diagnosis) ? Severity.NEW : Severity.REPEATED;
  }
}
