package dev.barge.cli;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.run.Bandwidth;
import dev.barge.core.text.Sizes;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The options that say where a job runs. */
final class EngineOptions {
  /** Set by {@code hadoop jar} and {@code spark-submit}, and by users who always want a cluster. */
  private static final String DEFAULT_ENGINE = "BARGE_ENGINE";

  private static final String DEFAULT_WORKERS = "BARGE_WORKERS";
  private static final String LOCAL = "local";
  private static final List<String> OF_CLUSTERS =
      List.of(
          "--workers",
          "--queue",
          "--worker-memory",
          "--worker-cores",
          "--worker-bandwidth",
          "--engine-conf",
          "--shared-paths",
          "--client-address");

  private EngineOptions() {}

  /** Null for the embedded engine. */
  static @Nullable ClusterOptions read(CommonOptions options) throws StoreException {
    String given = options.value("--engine");
    String engine =
        (given != null ? given : options.environment().getOrDefault(DEFAULT_ENGINE, ""))
            .strip()
            .toLowerCase(Locale.ROOT);
    if (engine.equals(LOCAL) || (given == null && engine.isEmpty())) {
      for (String option : OF_CLUSTERS) {
        // With --engine local they stand, so that a job can be moved by changing one word.
        if (given == null && options.has(option)) {
          throw StoreException.invalid(
              option, "is for a cluster. Add --engine mapreduce or --engine spark.");
        }
      }
      return null;
    }
    String bandwidth = options.value("--worker-bandwidth");
    return new ClusterOptions(
        engine,
        number(options, "--workers", defaultWorkers(options)),
        options.value("--queue"),
        memoryMiB(options.value("--worker-memory")),
        number(options, "--worker-cores", ClusterOptions.DEFAULT_CORES),
        options.pairs("--engine-conf"),
        options.isOn("--shared-paths"),
        bandwidth == null ? Bandwidth.UNLIMITED : workerBandwidth(bandwidth),
        options.value("--client-address"));
  }

  /** That of {@code spark-submit --num-executors}, if it started this command. */
  private static int defaultWorkers(CommonOptions options) throws StoreException {
    String text = options.environment().getOrDefault(DEFAULT_WORKERS, "").strip();
    if (!text.matches("\\d{0,9}")) {
      throw StoreException.invalid(DEFAULT_WORKERS, "must be a whole number.");
    }
    return text.isEmpty() ? ClusterOptions.DEFAULT_WORKERS : Integer.parseInt(text);
  }

  private static Bandwidth workerBandwidth(String text) throws StoreException {
    try {
      return Bandwidth.parse(text);
    } catch (StoreException e) {
      throw StoreException.invalid("--worker-bandwidth", e.reason());
    }
  }

  private static int number(CommonOptions options, String option, int unset) throws StoreException {
    String text = options.matching(option, "\\d{1,9}", "a whole number");
    return text == null ? unset : Integer.parseInt(text);
  }

  private static int memoryMiB(@Nullable String text) throws StoreException {
    if (text == null) {
      return ClusterOptions.DEFAULT_MEMORY_MIB;
    }
    OptionalLong bytes =
        text.strip().matches("[\\d.]+") ? OptionalLong.empty() : Sizes.tryParse(text);
    if (bytes.isEmpty()) {
      throw StoreException.mustBe("--worker-memory", "a size with its unit, such as 2GiB", text);
    }
    return (int) Math.min(Integer.MAX_VALUE, bytes.getAsLong() >> 20);
  }
}
