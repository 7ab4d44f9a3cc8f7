package dev.barge.testkit;

import dev.barge.testkit.net.LoopbackServer;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** A program that listens on a port of 127.0.0.1, and ends with this JVM at the latest. */
final class ServerProcess implements AutoCloseable {
  private static final Duration TIME_TO_START = Duration.ofMinutes(2);

  private final Process process;

  ServerProcess(ProcessBuilder command, int port, Path log) throws IOException {
    process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Instant deadline = Instant.now().plus(TIME_TO_START);
    try {
      while (!answers(port)) {
        if (process.waitFor(20, TimeUnit.MILLISECONDS) || Instant.now().isAfter(deadline)) {
          close();
          throw new IOException("The server did not start: " + Files.readString(log));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  private static boolean answers(int port) {
    try (Socket socket = new Socket(LoopbackServer.address(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
