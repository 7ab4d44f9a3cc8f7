package dev.barge.bench.tool;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A command line, and what it adds to the environment. */
public record Command(Map<String, String> environment, List<String> arguments) {
  /** The caller's own settings, which could tune one tool or lead it to a real service. */
  private static final Pattern NOT_INHERITED =
      Pattern.compile("(?i)(AWS|AZURE|HADOOP|OCI|RCLONE|S3)_.*|(HTTPS?|ALL)_PROXY");

  private static final Map<String, String> ISOLATION =
      Map.of(
          "AWS_EC2_METADATA_DISABLED", "true",
          "AWS_CONFIG_FILE", "/dev/null",
          "AWS_SHARED_CREDENTIALS_FILE", "/dev/null");

  public static Command of(String... arguments) {
    return new Command(Map.of(), List.of(arguments));
  }

  /** This command as the argument of another, such as {@code time}. */
  public Command under(String... wrapper) {
    List<String> wrapped = new ArrayList<>(List.of(wrapper));
    wrapped.addAll(arguments);
    return new Command(environment, wrapped);
  }

  public Command with(Map<String, String> variables) {
    Map<String, String> all = new TreeMap<>(environment);
    all.putAll(variables);
    return new Command(all, arguments);
  }

  /** Starts with all output in {@code log}. The caller must see that the process ends. */
  public Process start(Path log) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(arguments).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(NOT_INHERITED.asMatchPredicate());
    builder.environment().putAll(fullEnvironment());
    return builder.redirectInput(new File("/dev/null")).start();
  }

  /** Runs with all output in {@code log}. Returns the exit code, or none if time ran out. */
  public OptionalInt run(Path log, Duration limit) throws IOException, InterruptedException {
    Process process = start(log);
    try {
      return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)
          ? OptionalInt.of(process.exitValue())
          : OptionalInt.empty();
    } finally {
      if (process.isAlive()) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().waitFor();
      }
    }
  }

  /** Runs a command that must succeed, and returns the lines it printed. */
  public List<String> output() throws IOException, InterruptedException {
    Path log = Files.createTempFile("command", ".log");
    try {
      // Long enough for a first build, with its downloads.
      if (run(log, Duration.ofMinutes(30)).orElse(-1) != 0) {
        throw new IOException(String.join(" ", arguments) + " failed: " + Files.readString(log));
      }
      return Files.readAllLines(log);
    } finally {
      Files.delete(log);
    }
  }

  /** Everything that is set for the command, in order of name. */
  public Map<String, String> fullEnvironment() {
    Map<String, String> all = new TreeMap<>(ISOLATION);
    all.putAll(environment);
    return all;
  }
}
