package dev.barge.acceptance.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One of the build's archives, unpacked in a read-only directory whose path has a space. */
public final class UnpackedArchive implements AutoCloseable {
  private final Path scratch;
  private final Path home;
  private final Map<Path, String> asUnpacked;

  private UnpackedArchive(Path scratch, String suffix) throws IOException {
    this.scratch = scratch;
    Path place = Files.createDirectory(scratch.resolve("read only"));
    run("tar", "-xzf", archive(suffix).toString(), "-C", place.toString());
    home = place.resolve(name());
    run("chmod", "-R", "a-w", home.toString());
    asUnpacked = describe();
  }

  public static UnpackedArchive plain(Path scratch) throws IOException {
    return new UnpackedArchive(scratch, ".tar.gz");
  }

  public static UnpackedArchive withRuntime(Path scratch) throws IOException {
    return new UnpackedArchive(scratch, "-linux-" + System.getProperty("os.arch") + ".tar.gz");
  }

  /** A quick build makes none, and then the test is skipped. */
  public static Path archive(String suffix) throws IOException {
    return Programs.inCheckoutOrSkip("app/dist/target/" + name() + suffix);
  }

  public static String name() throws IOException {
    return "barge-" + Files.readString(Barge.HOME.resolve("lib/version")).strip();
  }

  /** Where .ci/run puts that release of Java. */
  public static String javaHome(int release) {
    Path java = Programs.inCheckoutOrSkip(".tools/jdk" + release + "/bin/java");
    return java.getParent().getParent().toString();
  }

  /** The variables of a machine that has only Java 8. */
  public static Map<String, String> onlyJava8() {
    String home = javaHome(8);
    return Map.of(
        "BARGE_JAVA_HOME", "", "JAVA_HOME", home, "PATH", home + "/bin:" + System.getenv("PATH"));
  }

  public Path home() {
    return home;
  }

  /** A command that reaches one of its files by an absolute link to a relative one. */
  public List<String> linked(String file) throws IOException {
    Path links = Files.createTempDirectory(scratch, "links ");
    Path relative =
        Files.createSymbolicLink(links.resolve("relative"), links.relativize(home.resolve(file)));
    return List.of(Files.createSymbolicLink(links.resolve("absolute"), relative).toString());
  }

  private Map<Path, String> describe() throws IOException {
    Map<Path, String> files = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(home)) {
      for (Path file : tree.toList()) {
        files.put(file, Files.getAttribute(file, "unix:ctime").toString());
      }
    }
    return files;
  }

  private void run(String... command) {
    new Barge(scratch).start(List.of(command), List.of()).await().exits(0);
  }

  /** Fails if anything in it has changed, since modes do not stop root. */
  @Override
  public void close() throws IOException {
    Map<Path, String> now = describe();
    run("chmod", "-R", "u+w", home.toString());
    assertThat(now).isEqualTo(asUnpacked);
  }
}
