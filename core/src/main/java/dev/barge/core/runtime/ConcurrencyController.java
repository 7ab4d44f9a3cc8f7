package dev.barge.core.runtime;

import java.util.function.IntSupplier;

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

  /** Enough for the files of a usual directory to be in flight together. */
  private static final int BUSY_FLOOR =
      Math.max(24, 4 * Runtime.getRuntime().availableProcessors());

  /** Starting Java keeps the processors busy for a while too. */
  private static final int BUSY_WINDOWS_TO_SHRINK = 6;

  private static final double RISING = 1.15;

  // As shares of the gain that a step up would give if nothing else limited throughput.
  private static final double GAIN_TO_GROW = 0.15;
  private static final double GAIN_TO_GROW_AGAIN = 0.6;

  private static final double KEEP_TO_SHRINK = 0.98;

  /** Large stores throttle a few requests however gently they are used. */
  private static final double TOLERATED_CONGESTION = 0.05;

  private final IntSupplier max;
  private int limit;
  private int limitBeforeProbe;
  private double rateBeforeProbe;
  private double lastRate;
  private boolean opening = true;
  private boolean probing;
  private boolean growing = true;
  private int windowsToWait;
  private int busyWindows;
  private int windowsBetweenProbes = MIN_WINDOWS_BETWEEN_PROBES;

  /** The limit at which a store last pushed back, or 0. */
  private int congestedAt;

  /**
   * What happened in a stretch of time.
   *
   * @param rate work done in a second, in any unit
   * @param prompt tasks that took hardly longer than the job's quickest, and so met no queue
   * @param congested operations that were throttled or stalled
   * @param saturated whether work was waiting throughout
   * @param busy whether this process used all of its processors
   */
  record Window(
      double rate, long completed, long prompt, long congested, boolean saturated, boolean busy) {}

  ConcurrencyController(IntSupplier max) {
    this.max = max;
    this.limit = START;
  }

  int limit() {
    return Math.min(limit, max.getAsInt());
  }

  /** The process ran out of files or threads with this many tasks begun. */
  void ranShort(int tasks) {
    if (tasks > 0) {
      congestedAt = tasks;
      limit = Math.max(1, Math.min(limit, tasks / 2));
      rest(true, windowsBetweenProbes);
    }
  }

  void observe(Window window) {
    limit = limit();
    busyWindows = window.busy() ? busyWindows + 1 : 0;
    if (window.congested() > TOLERATED_CONGESTION * window.completed()) {
      backOff(window);
    } else if (!window.saturated()) {
      probing = false;
    } else if (window.busy()) {
      spareProcessors();
    } else if (onlyDistanceHoldsBack(window)) {
      probe(window.rate());
    } else if (windowsToWait > 0) {
      windowsToWait--;
    } else if (probing) {
      judge(window.rate());
    } else if (window.rate() < lastRate * RISING) {
      // While throughput rises by itself, as it does in a cold JVM, a probe would get the credit.
      probe(window.rate());
    }
    lastRate = window.rate();
  }

  /** A short job on a long link would be over before measured steps had filled it. */
  private boolean onlyDistanceHoldsBack(Window window) {
    // The first tasks all wait alike, for connections and for code to load.
    return opening && lastRate > 0 && window.prompt() >= limit / 2;
  }

  /** More tasks cannot help, and each pushes the others out of the processors' caches. */
  private void spareProcessors() {
    probing = false;
    if (busyWindows >= BUSY_WINDOWS_TO_SHRINK) {
      limit = Math.max(Math.min(limit, BUSY_FLOOR), limit * 3 / 4);
      rest(true, 1);
    }
  }

  /** By the share that was refused, so that the store is left with what it did take. */
  private void backOff(Window window) {
    double taken = (double) window.completed() / (window.completed() + window.congested());
    congestedAt = limit;
    limit = Math.max(1, Math.min(limit - 1, (int) Math.round(limit * Math.max(0.5, taken))));
    windowsBetweenProbes = MIN_WINDOWS_BETWEEN_PROBES;
    rest(true, 1);
  }

  private void judge(double rate) {
    double gain = rate / rateBeforeProbe;
    double shareOfIdeal = (gain - 1) / ((double) limit / limitBeforeProbe - 1);
    if (growing ? shareOfIdeal > GAIN_TO_GROW_AGAIN : gain > KEEP_TO_SHRINK) {
      probe(rate);
      return;
    }
    if (!growing || shareOfIdeal <= GAIN_TO_GROW) {
      limit = limitBeforeProbe;
    }
    rest(!growing, windowsBetweenProbes);
    // Each probe costs throughput and connections, so a level that has held is tested ever less.
    windowsBetweenProbes = Math.min(MAX_WINDOWS_BETWEEN_PROBES, windowsBetweenProbes * 2);
  }

  private void probe(double rate) {
    int next =
        growing
            ? Math.min(max.getAsInt(), stepUp())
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

  /** Steps are short near the level at which the store pushed back. */
  private int stepUp() {
    boolean near = limit * 2 > congestedAt && limit <= congestedAt;
    return near ? limit + Math.max(1, limit / 4) : limit * 2;
  }

  private void rest(boolean growNext, int windows) {
    opening = false;
    probing = false;
    growing = growNext;
    windowsToWait = windows;
  }
}
