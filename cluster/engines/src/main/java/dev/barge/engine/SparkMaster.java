package dev.barge.engine;

import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Refuses a job for which Spark is sure to have no cluster, before anything is written. */
final class SparkMaster {
  static final String KEY = "spark.master";

  private SparkMaster() {}

  /** {@code given} is from the command line. What is left in doubt, the submitter finds out. */
  static void requireCluster(@Nullable String given, Path sparkSubmit, Settings settings)
      throws StoreException {
    String master = given != null ? given : configured(sparkSubmit, settings);
    if (master != null && master.strip().matches("local(\\[.*)?")) {
      throw StoreException.invalid(
          "--engine spark",
          "Spark's master is %s, which is no cluster. Name one, as in --engine-conf spark.master=yarn."
              .formatted(master.strip()));
    }
  }

  /** Null if a script or a variable may have a say. */
  private static @Nullable String configured(Path sparkSubmit, Settings settings) {
    try {
      Path program = sparkSubmit.toRealPath();
      String named = settings.environment("SPARK_CONF_DIR");
      Path directory = named != null ? Path.of(named) : program.resolve("../../conf").normalize();
      // A vendor's wrapper stands apart from Spark's own programs.
      if (!Files.exists(program.resolveSibling("spark-class"))
          || Files.exists(directory.resolve("spark-env.sh"))
          || settings.clientVariable("MASTER", "SPARK_SUBMIT_OPTS") != null) {
        return null;
      }
      Path defaults = directory.resolve("spark-defaults.conf");
      String text =
          Files.exists(defaults) ? Files.readString(defaults, StandardCharsets.ISO_8859_1) : "";
      return Settings.parse(defaults.toString(), text).getOrDefault(KEY, "local");
    } catch (IOException unreadable) {
      return null;
    }
  }
}
