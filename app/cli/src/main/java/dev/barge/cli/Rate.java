package dev.barge.cli;

/** The smoothed rate of a count, measured from its first change. */
final class Rate {
  private static final double SMOOTHING_SECONDS = 10;

  /** The first bytes come in a burst, or a trickle. */
  private static final double SECONDS_TO_SETTLE = 2;

  private long last;
  private double movingSeconds;
  private double perSecond;

  /** Takes the count as it is, so many seconds after the call before. */
  void add(long count, double seconds) {
    if (last > 0 || movingSeconds > 0) {
      movingSeconds += seconds;
      double weight = Math.min(1, seconds / Math.min(SMOOTHING_SECONDS, movingSeconds));
      perSecond += weight * (Math.max(0, count - last) / seconds - perSecond);
    }
    last = count;
  }

  double perSecond() {
    return perSecond;
  }

  /** Infinite until there is enough to go by. */
  double secondsFor(long more) {
    return movingSeconds < SECONDS_TO_SETTLE ? Double.POSITIVE_INFINITY : more / perSecond;
  }
}
