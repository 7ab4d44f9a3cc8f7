package dev.barge.bench.data;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Local trees, which may be missing or in the course of being deleted by a server. */
public final class LocalTrees {
  private LocalTrees() {}

  public static void delete(Path path) throws IOException {
    empty(path);
    Files.deleteIfExists(path);
  }

  /** The size of all the files in a tree that nothing is changing. */
  public static long bytes(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    }
  }

  static void empty(Path directory) throws IOException {
    if (!Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try (DirectoryStream<Path> children = Files.newDirectoryStream(directory)) {
      for (Path child : children) {
        delete(child);
      }
    } catch (NoSuchFileException alreadyGone) {
      // Which is what was wanted.
    }
  }
}
