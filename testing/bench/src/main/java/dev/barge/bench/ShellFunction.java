package dev.barge.bench;

import dev.barge.bench.tool.Command;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes a command as a bash function that has a fresh target each time it is called. */
final class ShellFunction {
  /** Stands for the run's name wherever a command holds it. */
  static final String RUN = "__RUN__";

  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

  private ShellFunction() {}

  /** The function's arguments go before the command, for a wrapper such as {@code perf stat}. */
  static String define(String name, Command command) {
    StringBuilder exports = new StringBuilder();
    command
        .fullEnvironment()
        .forEach(
            (variable, value) -> {
              // Options set for one call are added, as the benchmark adds its caller's.
              String more = variable.endsWith("_OPTS") ? "\" ${" + variable + "-}\"" : "";
              exports.append("  export " + variable + "=" + quote(value) + more + "\n");
            });
    return """
        %s() (
          run=$(date +%%s)-$RANDOM
          unset "${!AWS_@}" "${!HADOOP_@}" "${!RCLONE_@}" {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
        %s  "$@" %s
        )
        """
        .formatted(
            name,
            exports,
            command.arguments().stream()
                .map(ShellFunction::quote)
                .collect(Collectors.joining(" ")));
  }

  static String quote(String word) {
    return PLAIN.matcher(word).matches()
        ? word.replace(RUN, "${run}")
        : "'" + word.replace("'", "'\\''").replace(RUN, "'${run}'") + "'";
  }
}
