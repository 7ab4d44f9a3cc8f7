package dev.barge.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** Finds optional programs, on the PATH or in the checkout's {@code .tools/bin}. */
public final class Programs {
  private final Map<String, String> environment;
  private final Path workingDirectory;

  Programs(Map<String, String> environment, Path workingDirectory) {
    this.environment = environment;
    this.workingDirectory = workingDirectory;
  }

  public static Optional<Path> find(String name) {
    return ofThisProcess().search(name);
  }

  /** For tests: a missing program skips the test, or fails it where {@code CI=true}. */
  public static Path findOrSkip(String name) {
    return ofThisProcess().searchOrSkip(name);
  }

  /** The same for a file that must be at this path below the checkout. */
  public static Path inCheckoutOrSkip(String path) {
    Programs programs = ofThisProcess();
    return programs
        .checkout()
        .map(root -> root.resolve(path))
        .filter(Files::isRegularFile)
        .orElseGet(() -> programs.skip(path + " is missing"));
  }

  /** The same for a directory that must hold this program. */
  static Path homeOrSkip(String directory, String program) {
    String path = inCheckoutOrSkip(directory + "/" + program).toString();
    return Path.of(path.substring(0, path.length() - program.length()));
  }

  private static Programs ofThisProcess() {
    return new Programs(System.getenv(), Path.of("").toAbsolutePath());
  }

  Optional<Path> search(String name) {
    List<Path> directories = new ArrayList<>();
    for (String entry : environment.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty()) {
        directories.add(workingDirectory.resolve(entry));
      }
    }
    checkout().ifPresent(root -> directories.add(root.resolve(".tools/bin")));
    return directories.stream()
        .map(directory -> directory.resolve(name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  Path searchOrSkip(String name) {
    Optional<Path> program = search(name);
    if (program.isPresent()) {
      return program.get();
    }
    return skip(name + " is not on the PATH or in .tools/bin");
  }

  private Path skip(String missing) {
    if ("true".equals(environment.get("CI"))) {
      throw new AssertionError(missing + ", and CI must not skip its tests");
    }
    return Assumptions.abort(missing);
  }

  /** Maven runs tests in a module's directory, below the one that holds {@code .mvn}. */
  private Optional<Path> checkout() {
    for (Path dir = workingDirectory; dir != null; dir = dir.getParent()) {
      if (Files.isDirectory(dir.resolve(".mvn"))) {
        return Optional.of(dir);
      }
    }
    return Optional.empty();
  }
}
