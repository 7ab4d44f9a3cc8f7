package dev.barge.bench;

import java.util.Locale;

/**
 * The bytes that a kill made cross the link twice, beside the most that it should.
 *
 * @param crossedAtKill what would be sent again by a tool that cannot resume
 */
record Resent(long bytes, long crossedAtKill, long partsInFlight, long partBytes) {
  String goal() {
    return String.format(
        Locale.ROOT,
        "sends again at most the parts in flight: %d of %,d MiB, %,d MiB",
        partsInFlight,
        partBytes >> 20,
        bound() >> 20);
  }

  String measured() {
    return String.format(Locale.ROOT, "%,.1f MiB", bytes / (double) (1 << 20));
  }

  Report.Verdict verdict() {
    // With a bound that loose, only a tool that kept a whole part has shown anything.
    boolean shownToResume = bound() < crossedAtKill || bytes <= crossedAtKill - partBytes;
    return bytes <= bound() && !shownToResume
        ? Report.Verdict.CANNOT_BE_MISSED
        : Report.Verdict.of(bytes <= bound());
  }

  private long bound() {
    return partsInFlight * partBytes;
  }
}
