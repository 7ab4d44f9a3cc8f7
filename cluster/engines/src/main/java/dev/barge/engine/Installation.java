package dev.barge.engine;

import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Barge's directory, with {@code bin} and {@code lib}. */
record Installation(Path home) {
  static Installation find(Settings settings) throws StoreException {
    Installation own = new Installation(ownJar().resolveSibling("..").normalize());
    if (own.isWhole()) {
      return own;
    }
    String named = settings.environment("BARGE_HOME");
    if (named != null && new Installation(Path.of(named)).isWhole()) {
      return new Installation(Path.of(named).toAbsolutePath());
    }
    throw StoreException.invalid(
        "BARGE_HOME",
        "must name Barge's directory, the one with bin and lib, since workers run from a copy of it.");
  }

  private static Path ownJar() {
    try {
      return Path.of(
          Installation.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private boolean isWhole() {
    return Files.isRegularFile(lib().resolve("barge-cli.jar")) && Files.isRegularFile(clusterJar());
  }

  Path lib() {
    return home.resolve("lib");
  }

  Path clusterJar() {
    return lib().resolve("barge-cluster.jar");
  }

  /** Those of the class path, in the order of their names. */
  List<Path> jars() throws IOException {
    try (Stream<Path> files = Files.list(lib())) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    }
  }
}
