package dev.barge.cli.dialect;

import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.store.StoreException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;

/** Prints the counters of a Jindo DistCp copy. */
final class JindoOutput implements DialectOutput {
  private final Console console;
  private final Counters counters = new Counters();
  private final LongAdder damaged = new LongAdder();

  JindoOutput(Console console) {
    this.console = console;
  }

  @Override
  public void finished(Outcome outcome) {
    counters.add(outcome);
    StoreException error = outcome.error();
    if (error != null && error.kind() == StoreException.Kind.CORRUPT) {
      damaged.increment();
    }
  }

  @Override
  public int end(boolean succeeded) {
    print(
        console,
        Map.of(
            "FILES_EXPECTED", counters.files(Action.COPIED, Action.SKIPPED, Action.FAILED),
            "BYTES_EXPECTED", counters.bytes(Action.COPIED, Action.SKIPPED, Action.FAILED),
            "FILES_COPIED", counters.files(Action.COPIED),
            "BYTES_COPIED", counters.bytes(Action.COPIED),
            "FILES_SKIPPED", counters.files(Action.SKIPPED),
            "BYTES_SKIPPED", counters.bytes(Action.SKIPPED),
            "COPY_FAILED", counters.files(Action.FAILED),
            "CHECKSUM_DIFF", damaged.sum()));
    return succeeded ? ExitCode.DONE : ExitCode.FAILED;
  }

  /** To standard error, where a MapReduce client logs them. */
  static void print(Console console, Map<String, Long> counters) {
    console.message("JindoDistCp Counters");
    new TreeMap<>(counters).forEach((name, count) -> console.message("  " + name + "=" + count));
  }
}
