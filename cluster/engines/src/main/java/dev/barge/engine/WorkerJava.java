package dev.barge.engine;

import dev.barge.store.StoreException;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Java on which workers run. */
sealed interface WorkerJava {
  String RUNTIME = "barge.worker.runtime";
  String JAVA = "barge.worker.java";

  /** The directory in the archive. */
  String PACKED = "java";

  static WorkerJava of(Map<String, String> settings) throws StoreException {
    String runtime = settings.get(RUNTIME);
    String onNodes = settings.get(JAVA);
    if (runtime != null && onNodes != null) {
      throw StoreException.invalid(RUNTIME, "contradicts " + JAVA + ". Give one of them.");
    }
    if (onNodes != null) {
      if (!onNodes.startsWith("/")) {
        throw StoreException.invalid(
            JAVA, "must be the absolute path of a Java home on the nodes.");
      }
      return new OnNodes(Path.of(onNodes));
    }
    if (runtime == null) {
      return new OfClient(Path.of(System.getProperty("java.home")));
    }
    Path given = Path.of(runtime).toAbsolutePath();
    if (!Files.isRegularFile(given) && !Files.isRegularFile(given.resolve("bin/java"))) {
      throw StoreException.invalid(
          RUNTIME,
          "must be a Java home on this machine, or a tar of one, and " + given + " is neither.");
    }
    return new Given(given);
  }

  /** Absolute, or in the archive. */
  default String program() {
    return PACKED + "/bin/java";
  }

  void describe(Fingerprint fingerprint) throws IOException;

  /** Makes the directory, if the archive is to hold a runtime. */
  void pack(Path directory) throws IOException;

  private static void copy(Path home, Path directory) throws IOException {
    for (String part : List.of("bin", "conf", "lib")) {
      Directories.copy(
          home.resolve(part),
          directory.resolve(part),
          file ->
              !file.getFileName().toString().matches("src\\.zip|ct\\.sym|.*\\.(jsa|debuginfo)"));
    }
  }

  /** The one that runs the client, less the modules that no worker needs. */
  record OfClient(Path home) implements WorkerJava {
    /** Hadoop uses java.beans, which is in java.desktop. */
    private static final String MODULES =
        "java.desktop java.instrument java.logging java.management java.naming java.net.http"
            + " java.security.jgss java.security.sasl java.sql java.xml jdk.charsets jdk.crypto.ec"
            + " jdk.httpserver jdk.management jdk.naming.dns jdk.net jdk.security.auth"
            + " jdk.security.jgss jdk.unsupported";

    private static final String TRUSTED = "lib/security/cacerts";

    @Override
    public void describe(Fingerprint fingerprint) throws IOException {
      fingerprint.add(MODULES);
      for (String property : List.of("java.vendor", "java.runtime.version", "os.name", "os.arch")) {
        fingerprint.add(System.getProperty(property, ""));
      }
      for (String name : List.of(TRUSTED, "conf/security/java.security")) {
        if (Files.isReadable(home.resolve(name))) {
          fingerprint.add(home.resolve(name));
        }
      }
    }

    @Override
    public void pack(Path directory) throws IOException {
      ModuleFinder system = ModuleFinder.ofSystem();
      String modules =
          Stream.of(MODULES.split(" ", -1))
              .filter(module -> system.find(module).isPresent())
              .collect(Collectors.joining(","));
      try {
        Programs.run(
            home,
            List.of(
                home.resolve("bin/jlink").toString(),
                "-J-XX:TieredStopAtLevel=1",
                "--add-modules=" + modules,
                "--no-header-files",
                "--no-man-pages",
                "--output=" + directory));
      } catch (IOException noJlinkOrNoModules) {
        Directories.delete(directory);
        copy(home, directory);
      }
      // What jlink gives is as the vendor shipped it, without what the site has come to trust.
      for (String part : List.of("conf/security", "lib/security")) {
        Directories.copy(home.resolve(part), directory.resolve(part), file -> true);
      }
    }
  }

  /** The user's, which may be for another platform: a directory or a tar. */
  record Given(Path path) implements WorkerJava {
    @Override
    public void describe(Fingerprint fingerprint) throws IOException {
      for (Path part :
          Files.isDirectory(path)
              ? List.of(path.resolve("bin"), path.resolve("lib"))
              : List.of(path)) {
        for (Path file : Files.exists(part) ? Directories.files(part) : List.<Path>of()) {
          fingerprint.add(file);
        }
      }
    }

    @Override
    public void pack(Path directory) throws IOException {
      if (Files.isDirectory(path)) {
        copy(path, directory);
        return;
      }
      Path unpacked = Files.createDirectory(directory.resolveSibling("unpacked"));
      Programs.run(unpacked, List.of("tar", "-xf", path.toString()));
      Path java =
          Directories.files(unpacked).stream()
              .filter(file -> file.endsWith("bin/java"))
              .findFirst()
              .orElseThrow(() -> StoreException.invalid(path.toString(), "holds no bin/java."));
      copy(java.resolveSibling("..").normalize(), directory);
      Directories.delete(unpacked);
    }
  }

  /** One that is installed on every node. */
  record OnNodes(Path home) implements WorkerJava {
    @Override
    public String program() {
      return home.resolve("bin/java").toString();
    }

    @Override
    public void describe(Fingerprint fingerprint) {}

    @Override
    public void pack(Path directory) {}
  }
}
