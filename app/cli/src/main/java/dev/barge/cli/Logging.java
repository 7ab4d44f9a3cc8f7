package dev.barge.cli;

/** Keeps Hadoop and the AWS SDK quiet. */
final class Logging {
  private Logging() {}

  /**
   * Must run before any library logs. Even when verbose only warnings show, since more holds keys.
   */
  static void configure(boolean verbose) {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", verbose ? "warn" : "off");
    // Both sides open their stores at once, and SLF4J warns if one logs while the other starts it.
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    System.setProperty("org.slf4j.simpleLogger.log.org.apache.hadoop.util.NativeCodeLoader", "off");
  }
}
