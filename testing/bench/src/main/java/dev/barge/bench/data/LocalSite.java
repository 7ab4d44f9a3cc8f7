package dev.barge.bench.data;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A directory on local disk. */
public record LocalSite(Path root) implements Site {
  /** Barge takes more care over a file that was written a moment ago. */
  static final FileTime LONG_AGO = FileTime.from(Instant.parse("2025-01-01T00:00:00Z"));

  @Override
  public URI uri(String path) {
    return root.resolve(path).toUri();
  }

  @Override
  public void write(String directory, DataFile file) throws IOException {
    Path path = root.resolve(directory).resolve(file.name());
    Files.createDirectories(path.getParent());
    try (InputStream in = file.open()) {
      Files.copy(in, path);
    }
    Files.setLastModifiedTime(path, LONG_AGO);
  }

  @Override
  public Map<String, Listed> list(String directory) throws IOException {
    Path top = root.resolve(directory);
    Map<String, Listed> files = new HashMap<>();
    if (Files.exists(top)) {
      try (Stream<Path> paths = Files.walk(top)) {
        for (Path file : paths.filter(Files::isRegularFile).toList()) {
          files.put(
              top.relativize(file).toString(),
              new Listed(Files.size(file), Files.getLastModifiedTime(file).toMillis()));
        }
      }
    }
    return files;
  }

  @Override
  public InputStream open(String path) throws IOException {
    return Files.newInputStream(root.resolve(path));
  }

  /**
   * Only empties the files and moves them away: for a minute after many deletes, ext4 searches long
   * for each new inode.
   */
  @Override
  public void remove(String directory) throws IOException {
    Path top = root.resolve(directory);
    if (Files.exists(top)) {
      try (Stream<Path> paths = Files.walk(top)) {
        for (Path file : paths.filter(Files::isRegularFile).toList()) {
          Files.write(file, new byte[0]);
        }
      }
      Files.move(top, Files.createTempDirectory(root, "spent").resolve("tree"));
    }
  }
}
