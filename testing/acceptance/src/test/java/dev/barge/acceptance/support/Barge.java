package dev.barge.acceptance.support;

import dev.barge.cli.Cli;
import dev.barge.cli.Main;
import dev.barge.cli.console.Console;
import dev.barge.store.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Runs the barge command in an environment that holds only what a test puts there. */
public final class Barge {
  public static final Path HOME =
      Path.of("../../app/cli/target/barge").toAbsolutePath().normalize();
  public static final String CLUSTER_JAR = HOME.resolve("barge-cluster.jar").toString();
  private static final Path LAUNCHER = HOME.resolve("bin/barge");
  private static final long TIME_LIMIT_SECONDS = 240;

  private final Path scratch;
  private final Map<String, String> environment = new HashMap<>();

  public Barge(Path scratch) {
    this.scratch = scratch;
    environment.put("HOME", scratch.toString());
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.put("NO_GCE_CHECK", "true");
    // A test that forgets its endpoint must still stay on loopback.
    environment.put("AWS_ENDPOINT_URL", "http://127.0.0.1:1");
  }

  public Barge with(String variable, String value) {
    environment.put(variable, value);
    return this;
  }

  public Barge with(Map<String, String> variables) {
    environment.putAll(variables);
    return this;
  }

  public Map<String, String> environment() {
    return Map.copyOf(environment);
  }

  /** Runs the command in this JVM, which is quick. */
  public Run run(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Secrets secrets = new Secrets();
    int exit =
        new Cli(new Console(out, err, false, secrets), environment, secrets)
            .run(onChosenEngine(arguments));
    return new Run(
        exit, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
  }

  /** With {@code -Dbarge.engine=threads}, every job that runs in this JVM has workers. */
  private static String[] onChosenEngine(String... arguments) {
    String engine = System.getProperty("barge.engine");
    List<String> words = new ArrayList<>(List.of(arguments));
    if (engine != null && !words.isEmpty() && words.get(0).matches("cp|mirror|mv|verify")) {
      words.addAll(1, LoopbackEngine.options(engine, 2));
    }
    return words.toArray(String[]::new);
  }

  /** Runs the packaged launcher in its own process. */
  public Run launch(String... arguments) {
    return start(arguments).await();
  }

  /** Runs in its own process, but with the tests' class path and directory, for their engines. */
  public Run launchWithTestEngines(String... arguments) {
    List<String> java =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());
    return start(java, Path.of("").toAbsolutePath(), arguments).await();
  }

  public Started start(String... arguments) {
    return start(List.of(LAUNCHER.toString()), scratch, arguments);
  }

  /** Starts a program that hands over to the launcher. */
  public Started start(List<String> program, List<String> arguments) {
    return start(program, scratch, arguments.toArray(String[]::new));
  }

  private Started start(List<String> program, Path directory, String... arguments) {
    List<String> command = new ArrayList<>(program);
    command.addAll(List.of(arguments));
    try {
      Path out = Files.createTempFile(scratch, "out", ".txt");
      Path err = Files.createTempFile(scratch, "err", ".txt");
      ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
      builder.environment().clear();
      builder.environment().put("PATH", System.getenv("PATH"));
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      builder.environment().putAll(environment);
      return new Started(
          builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A launched command that may still be running. */
  public record Started(Process process, Path out, Path err) {
    public static final int KILLED = 137;

    /** Sends SIGKILL once the condition holds, which it must before the command ends. */
    public void killWhen(Callable<Boolean> condition) throws Exception {
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIME_LIMIT_SECONDS);
      try {
        while (!condition.call() && !process.waitFor(5, TimeUnit.MILLISECONDS)) {
          if (System.nanoTime() > deadline) {
            throw new AssertionError("The moment never came: " + Files.readString(err));
          }
        }
      } finally {
        process.destroyForcibly();
      }
      await().exits(KILLED);
    }

    public Run await() {
      try {
        if (!process.waitFor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS)) {
          process.destroyForcibly();
          throw new AssertionError("barge did not end: " + Files.readString(err));
        }
        return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
      } catch (IOException | InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }
}
