package dev.barge.core.run;

/**
 * Chooses how much runs at once. It tries more, then less, and keeps a change only if throughput
 * justifies it. When more work only lengthens a server's queue, latency rises and throughput does
 * not, so this also spares a store that never asks clients to slow down.
 */
final class ConcurrencyController {
  private static final int START = 64;
  private static final int PROBING_FLOOR = 16;
  private static final int MIN_WINDOWS_BETWEEN_PROBES = 6;
  private static final int MAX_WINDOWS_BETWEEN_PROBES = 24;
  private static final double GAIN_TO_GROW = 1.15;
  private static final double GAIN_TO_GROW_AGAIN = 1.6;
  private static final double KEEP_TO_SHRINK = 0.98;

  /** Large stores throttle a few requests however gently they are used. */
  private static final double TOLERATED_CONGESTION = 0.05;

  private final int max;
  private int limit;
  private int limitBeforeProbe;
  private double rateBeforeProbe;
  private double lastRate;
  private boolean probing;
  private boolean growing = true;
  private int windowsToWait;
  private int windowsBetweenProbes = MIN_WINDOWS_BETWEEN_PROBES;

  /**
   * What happened in a stretch of time.
   *
   * @param rate work done in a second, in any unit
   * @param congested operations that were throttled or stalled
   * @param saturated whether work was waiting throughout
   */
  record Window(double rate, long completed, long congested, boolean saturated) {}

  ConcurrencyController(int max) {
    this.max = max;
    this.limit = Math.min(START, max);
  }

  int limit() {
    return limit;
  }

  void observe(Window window) {
    if (window.congested() > TOLERATED_CONGESTION * window.completed()) {
      limit = Math.max(1, limit / 2);
      windowsBetweenProbes = MIN_WINDOWS_BETWEEN_PROBES;
      rest(true, 1);
    } else if (!window.saturated()) {
      probing = false;
    } else if (windowsToWait > 0) {
      windowsToWait--;
    } else if (probing) {
      judge(window.rate());
    } else if (window.rate() < lastRate * GAIN_TO_GROW) {
      // While throughput rises by itself, as it does in a cold JVM, a probe would get the credit.
      probe(window.rate());
    }
    lastRate = window.rate();
  }

  private void judge(double rate) {
    double gain = rate / rateBeforeProbe;
    if (gain > (growing ? GAIN_TO_GROW_AGAIN : KEEP_TO_SHRINK)) {
      probe(rate);
      return;
    }
    if (!growing || gain <= GAIN_TO_GROW) {
      limit = limitBeforeProbe;
    }
    rest(!growing, windowsBetweenProbes);
    // Each probe costs throughput and connections, so a level that has held is tested ever less.
    windowsBetweenProbes = Math.min(MAX_WINDOWS_BETWEEN_PROBES, windowsBetweenProbes * 2);
  }

  private void probe(double rate) {
    int next =
        growing
            ? Math.min(max, limit * 2)
            : Math.max(Math.min(limit, PROBING_FLOOR), limit * 3 / 4);
    if (next == limit) {
      rest(!growing, windowsBetweenProbes);
      return;
    }
    limitBeforeProbe = limit;
    rateBeforeProbe = rate;
    limit = next;
    probing = true;
    // The next window still shows the change-over, with its new connections.
    windowsToWait = 1;
  }

  private void rest(boolean growNext, int windows) {
    probing = false;
    growing = growNext;
    windowsToWait = windows;
  }
}
