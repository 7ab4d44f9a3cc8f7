package dev.barge.testkit;

import dev.barge.testkit.net.LoopbackServer;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A server's process, which ends with the JVM at the latest. */
final class Daemon implements AutoCloseable {
  static final Duration TIME_LIMIT = Duration.ofMinutes(2);

  private final String program;
  private final Path log;
  private final Process process;
  private final Thread killOnExit;

  /** Fails until the server is ready. */
  interface Check {
    void run() throws IOException;
  }

  Daemon(ProcessBuilder command, Path log) throws IOException {
    this.program = command.command().get(0);
    this.log = log;
    this.process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    this.killOnExit = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(killOnExit);
  }

  /** Returns once it takes connections at this port of 127.0.0.1. */
  static Daemon listening(ProcessBuilder command, int port, Path log) throws IOException {
    Daemon daemon = new Daemon(command, log);
    daemon.await(() -> new Socket(LoopbackServer.address(), port).close());
    return daemon;
  }

  long pid() {
    return process.pid();
  }

  void await(Check ready) throws IOException {
    long start = System.nanoTime();
    while (true) {
      try {
        ready.run();
        return;
      } catch (IOException notYet) {
        if (endsWithin(Duration.ofMillis(50)) || System.nanoTime() - start > TIME_LIMIT.toNanos()) {
          throw failure("did not start");
        }
      }
    }
  }

  /** For a program that sets a server up, and ends. */
  void awaitSuccess() throws IOException {
    if (!endsWithin(TIME_LIMIT) || process.exitValue() != 0) {
      throw failure("failed");
    }
  }

  private boolean endsWithin(Duration time) throws IOException {
    try {
      return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted while waiting for " + program, e);
    }
  }

  private IOException failure(String what) throws IOException {
    return new IOException(program + " " + what + ": " + Files.readString(log).strip());
  }

  @Override
  public void close() {
    // The data is throwaway, so a graceful stop would only take longer.
    process.destroyForcibly();
    try {
      process.waitFor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS);
      Runtime.getRuntime().removeShutdownHook(killOnExit);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IllegalStateException alreadyExiting) {
      // Called from another shutdown hook.
    }
  }
}
