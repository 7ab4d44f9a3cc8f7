package dev.barge.core.remote;

import dev.barge.store.Algorithm;
import dev.barge.store.Payload;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells builds apart, since a client and its workers must run the same code. */
final class Build {
  static final String ID = id();

  private Build() {}

  /** The jar or directory that holds this code. */
  static Path location() throws URISyntaxException {
    return Path.of(Build.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static String id() {
    try {
      Path code = location();
      return Files.isRegularFile(code)
          ? Payload.of(Files.readAllBytes(code)).checksum(Algorithm.CRC32C).hex()
          : "classes";
    } catch (IOException | URISyntaxException | RuntimeException e) {
      return "unknown";
    }
  }

  /** Code that is not in a plain jar of its own may be of any build. */
  static boolean mayBe(String other) {
    return ID.equals(other) || !ID.matches("\\p{XDigit}+") || !other.matches("\\p{XDigit}+");
  }
}
