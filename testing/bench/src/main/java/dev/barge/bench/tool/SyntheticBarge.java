package dev.barge.bench.tool;

import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

/** A copy of the built Barge, launcher and all, with the synthetic store among its libraries. */
public final class SyntheticBarge {
  public static final int HEAP_MIB = 256;

  private final String launcher;

  private SyntheticBarge(String launcher) {
    this.launcher = launcher;
  }

  /** Call after {@link Barge#prepare}, which builds what is copied. */
  public static SyntheticBarge install(Path checkout, Path home)
      throws IOException, InterruptedException {
    Path built = checkout.resolve("app/cli/target/barge");
    copyFiles(built.resolve("bin"), home.resolve("bin"));
    copyFiles(built.resolve("lib"), home.resolve("lib"));
    // Barge loads nothing from the benchmark's jar but the store that it declares.
    String ownJar =
        SyntheticBarge.class.getProtectionDomain().getCodeSource().getLocation().toString();
    Files.copy(Path.of(URI.create(ownJar)), home.resolve("lib/synthetic-store.jar"));
    String launcher = home.resolve("bin/barge").toString();
    // The first start makes the class archive.
    Command.of(launcher, "--version").output();
    return new SyntheticBarge(launcher);
  }

  public Command command(String source, String target, Path state) {
    return Barge.job(launcher, "cp", state, "--json", source, target)
        .with(
            Map.of(
                "BARGE_OPTS",
                "-Xmx" + HEAP_MIB + "m " + System.getenv().getOrDefault("BARGE_OPTS", "")));
  }

  private static void copyFiles(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(from)) {
      for (Path file : files) {
        Files.copy(file, to.resolve(file.getFileName()), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }
}
