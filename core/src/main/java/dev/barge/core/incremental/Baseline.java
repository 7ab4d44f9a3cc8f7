package dev.barge.core.incremental;

import dev.barge.core.job.JobSpec;
import dev.barge.core.state.Fact;
import dev.barge.core.state.Journal;
import dev.barge.core.text.Digest;
import dev.barge.store.Attribute;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The snapshot that a target holds, apart from the names that its journal has as pending or failed.
 *
 * @param stamp tells it from a later one of the same name
 * @param bytes its size before anything was read from it, or {@link #UNKNOWN}
 * @param options a digest of all that decides what the target should hold
 */
record Baseline(String name, long stamp, long bytes, String options) {
  static final long UNKNOWN = -1;

  /** Stands for the options where the target's files do not each have one source's name. */
  static final String TRANSFORMED = "0".repeat(32);

  /** Users' journals hold this form. */
  private static final Pattern STORED =
      Pattern.compile("(-?\\d{1,18}) (-?\\d{1,18}) ([0-9a-f]{32}) (.+)", Pattern.DOTALL);

  static final Fact<Baseline> FACT =
      new Fact<>(Journal.BASELINE.kind(), Baseline::format, Baseline::parse);

  /** A name at which the target may not hold the snapshot yet. */
  static final Fact<Boolean> PENDING = Fact.flag("SNAPSHOT_PENDING");

  /** For a file that was open in the snapshot: the size that it was listed with. */
  static final Fact<Long> OPEN = Fact.number("SNAPSHOT_OPEN");

  private static @Nullable Baseline parse(String text) {
    Matcher stored = STORED.matcher(text);
    return stored.matches()
        ? new Baseline(
            stored.group(4),
            Long.parseLong(stored.group(1)),
            Long.parseLong(stored.group(2)),
            stored.group(3))
        : null;
  }

  private String format() {
    return stamp + " " + bytes + " " + options + " " + name;
  }

  static String optionsOf(JobSpec job) {
    List<String> values =
        new ArrayList<>(
            List.of(job.kind().name(), job.existing().name(), Attribute.labels(job.preserve())));
    new TreeMap<>(job.filter().rules())
        .forEach((rule, given) -> given.forEach(value -> values.add(rule + "=" + value)));
    return Digest.of(values);
  }
}
