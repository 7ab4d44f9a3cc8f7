package dev.barge.core.incremental;

import dev.barge.core.Job;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.StateDirectory;
import dev.barge.store.Attribute;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The snapshot that a target holds, apart from the names that its ledger has as pending or failed.
 *
 * @param stamp tells it from a later one of the same name
 * @param bytes its size before anything was read from it, or {@link #UNKNOWN}
 * @param options a digest of all that decides what the target should hold
 */
record Baseline(String name, long stamp, long bytes, String options) {
  static final long UNKNOWN = -1;

  /** Stands for the options where the target's files do not each have one source's name. */
  static final String RESHAPED = "0".repeat(32);

  /** Users' ledgers hold this form. */
  private static final Pattern STORED =
      Pattern.compile("(-?\\d{1,18}) (-?\\d{1,18}) ([0-9a-f]{32}) (.+)", Pattern.DOTALL);

  static @Nullable Baseline of(Ledger ledger) {
    Matcher stored = STORED.matcher(String.valueOf(ledger.fact(Ledger.Fact.SNAPSHOT)));
    return stored.matches()
        ? new Baseline(
            stored.group(4),
            Long.parseLong(stored.group(1)),
            Long.parseLong(stored.group(2)),
            stored.group(3))
        : null;
  }

  void saveIn(Ledger ledger) {
    ledger.set(Ledger.Fact.SNAPSHOT, "", stamp + " " + bytes + " " + options + " " + name);
  }

  static String optionsOf(Job job) {
    List<String> values =
        new ArrayList<>(
            List.of(job.kind().name(), job.existing().name(), Attribute.labels(job.preserve())));
    new TreeMap<>(job.filter().rules())
        .forEach((rule, given) -> given.forEach(value -> values.add(rule + "=" + value)));
    return StateDirectory.digest(values);
  }
}
