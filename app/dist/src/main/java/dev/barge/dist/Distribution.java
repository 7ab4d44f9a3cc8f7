package dev.barge.dist;

import dev.barge.cli.Commands;
import dev.barge.engine.BundledRuntime;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.AutoComplete;

/**
 * Chooses what goes in the archives. The arguments are the checkout, the version and a directory.
 */
public final class Distribution {
  private final Path checkout;
  private final String version;
  private final Path output;

  /** By their names in an archive. */
  private final SortedMap<String, Path> files = new TreeMap<>();

  private Distribution(Path checkout, String version, Path output) {
    this.checkout = checkout;
    this.version = version;
    this.output = output;
  }

  public static void main(String[] arguments) throws IOException {
    new Distribution(Path.of(arguments[0]), arguments[1], Path.of(arguments[2])).make();
  }

  private void make() throws IOException {
    for (String name : List.of("bin", "legacy", "lib", "native", "barge-cluster.jar")) {
      add(name, checkout.resolve("app/cli/target/barge").resolve(name));
    }
    for (String name : List.of("README.md", "CHANGELOG.md", "LICENSE", "docs")) {
      add(name, checkout.resolve(name));
    }
    generate("THIRD-PARTY-NOTICES.txt", notices());
    generate("share/man/man1/barge.1", ManPage.of(Commands.parser().getCommandSpec(), version));
    generate(
        "share/bash-completion/completions/barge", AutoComplete.bash("barge", Commands.parser()));

    removeOldArchives();
    String name = "barge-" + version;
    Archives.tarGz(output.resolve(name + ".tar.gz"), name, files);
    Archives.zip(output.resolve(name + ".zip"), name, files);

    Path runtime = output.resolve("runtime");
    BundledRuntime.make(runtime);
    add("runtime", runtime);
    Archives.tarGz(output.resolve(name + "-" + platform() + ".tar.gz"), name, files);
  }

  /** Links are followed, since a system's Java is full of links to other places. */
  private void add(String name, Path root) throws IOException {
    try (Stream<Path> tree = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        String inside = Path.of(name).resolve(root.relativize(file)).toString();
        files.put(inside.replace(File.separatorChar, '/'), file);
      }
    }
  }

  private void generate(String name, String text) throws IOException {
    Path file = output.resolve("generated").resolve(name);
    Files.createDirectories(file.getParent());
    files.put(name, Files.writeString(file, text));
  }

  private String notices() throws IOException {
    Notices notices = new Notices(Files.readString(checkout.resolve("LICENSE")), Notices.credits());
    for (Path file : files.values()) {
      String name = file.getFileName().toString();
      if (name.endsWith(".jar") && !name.startsWith("barge-")) {
        String artifact = name.substring(0, name.length() - ".jar".length());
        notices.add(artifact, versionOf(artifact), file);
      }
    }
    return notices.text();
  }

  /**
   * The shipped jars are on this class path too, as ARTIFACT/VERSION/FILE in Maven's repository.
   */
  private static String versionOf(String artifact) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(jar -> Path.of(jar).resolveSibling("").normalize())
        .filter(directory -> directory.resolveSibling("").endsWith(artifact))
        .map(directory -> directory.getFileName().toString())
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(artifact + " is no dependency of barge-cli"));
  }

  private void removeOldArchives() throws IOException {
    try (DirectoryStream<Path> old = Files.newDirectoryStream(output, "barge-*.{tar.gz,zip}")) {
      for (Path archive : old) {
        Files.delete(archive);
      }
    }
  }

  /** As in linux-amd64. */
  private static String platform() {
    String system = System.getProperty("os.name").split(" ", -1)[0].toLowerCase(Locale.ROOT);
    return system + "-" + System.getProperty("os.arch");
  }
}
