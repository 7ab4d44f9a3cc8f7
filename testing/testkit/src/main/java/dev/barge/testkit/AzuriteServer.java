package dev.barge.testkit;

import dev.barge.testkit.net.LoopbackServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Microsoft's emulator of the Blob service on 127.0.0.1, with one account. It is optional: where it
 * is missing, starting it skips the test as {@link Programs#findOrSkip} does.
 */
public final class AzuriteServer implements AutoCloseable {
  public static final String ACCOUNT = "bargetest";

  private static final Duration TIME_LIMIT = Duration.ofMinutes(2);
  private static final Pattern LISTENING = Pattern.compile("listens on (http://\\S+)\\s");

  private final Process process;
  private final URI endpoint;
  private final String key;

  private AzuriteServer(Process process, URI endpoint, String key) {
    this.process = process;
    this.endpoint = endpoint;
    this.key = key;
  }

  /** Starts on a free port, with its files under {@code dir}, until closed or the JVM ends. */
  public static AzuriteServer start(Path dir) throws IOException {
    Path program = Programs.findOrSkip("azurite-blob");
    Path log = Files.createDirectories(dir).resolve("azurite.log");
    byte[] random = new byte[64];
    new SecureRandom().nextBytes(random);
    String key = Base64.getEncoder().encodeToString(random);
    ProcessBuilder builder =
        new ProcessBuilder(
                program.toString(),
                "--blobHost",
                LoopbackServer.HOST,
                "--blobPort",
                "0",
                "--location",
                dir.toString(),
                "--disableTelemetry",
                "--skipApiVersionCheck",
                "--silent")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    // The user's own AZURITE_ settings could point at a real database.
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().put("AZURITE_ACCOUNTS", ACCOUNT + ":" + key);
    Process process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    try {
      return new AzuriteServer(process, awaitAddress(process, log), key);
    } catch (IOException e) {
      process.destroyForcibly();
      throw e;
    }
  }

  private static URI awaitAddress(Process process, Path log) throws IOException {
    long start = System.nanoTime();
    try {
      do {
        Matcher listening = LISTENING.matcher(Files.readString(log));
        if (listening.find()) {
          return URI.create(listening.group(1));
        }
      } while (!process.waitFor(50, TimeUnit.MILLISECONDS)
          && System.nanoTime() - start < TIME_LIMIT.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new IOException("Azurite did not start: " + Files.readString(log).strip());
  }

  /** Without the account, which comes first in each path. */
  public URI endpoint() {
    return endpoint;
  }

  public String key() {
    return key;
  }

  @Override
  public void close() {
    // The data is throwaway, so a graceful stop would only take longer.
    process.destroyForcibly();
  }
}
