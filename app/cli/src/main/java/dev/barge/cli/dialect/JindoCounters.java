package dev.barge.cli.dialect;

import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.store.StoreException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;

/** Prints the counters of a Jindo DistCp copy. */
final class JindoCounters implements Presenter {
  private final Host host;
  private final Tally tally = new Tally();
  private final LongAdder damaged = new LongAdder();

  JindoCounters(Host host) {
    this.host = host;
  }

  @Override
  public void finished(Outcome outcome) {
    tally.add(outcome);
    StoreException error = outcome.error();
    if (error != null && error.kind() == StoreException.Kind.CORRUPT) {
      damaged.increment();
    }
  }

  @Override
  public int end(boolean succeeded) {
    print(
        host,
        Map.of(
            "FILES_EXPECTED", tally.files(Action.COPIED, Action.SKIPPED, Action.FAILED),
            "BYTES_EXPECTED", tally.bytes(Action.COPIED, Action.SKIPPED, Action.FAILED),
            "FILES_COPIED", tally.files(Action.COPIED),
            "BYTES_COPIED", tally.bytes(Action.COPIED),
            "FILES_SKIPPED", tally.files(Action.SKIPPED),
            "BYTES_SKIPPED", tally.bytes(Action.SKIPPED),
            "COPY_FAILED", tally.files(Action.FAILED),
            "CHECKSUM_DIFF", damaged.sum()));
    return succeeded ? DONE : FAILED;
  }

  /** To standard error, where a MapReduce client logs them. */
  static void print(Host host, Map<String, Long> counters) {
    host.message("JindoDistCp Counters");
    new TreeMap<>(counters).forEach((name, count) -> host.message("  " + name + "=" + count));
  }
}
