package dev.barge.engine;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Work on local directory trees. */
final class Directories {
  private Directories() {}

  /** In order. Links are followed, since a system's Java is full of links to other places. */
  static List<Path> files(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** Does nothing if there is no such tree. What cannot be read is of no use to Java either. */
  static void copy(Path from, Path to, Predicate<Path> wanted) throws IOException {
    for (Path file : Files.exists(from) ? files(from) : List.<Path>of()) {
      if (Files.isReadable(file) && wanted.test(file)) {
        Path copy = to.resolve(from.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  /** Lets anyone read the tree and only its owner write, whatever the umask. */
  static void protect(Path root) throws IOException {
    for (Path path : deepestFirst(root)) {
      if (!Files.isSymbolicLink(path)) {
        Files.setPosixFilePermissions(
            path,
            PosixFilePermissions.fromString(Files.isExecutable(path) ? "rwxr-xr-x" : "rw-r--r--"));
      }
    }
  }

  static void delete(Path root) throws IOException {
    if (Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
      for (Path path : deepestFirst(root)) {
        Files.deleteIfExists(path);
      }
    }
  }

  private static List<Path> deepestFirst(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.sorted(Comparator.reverseOrder()).toList();
    }
  }
}
