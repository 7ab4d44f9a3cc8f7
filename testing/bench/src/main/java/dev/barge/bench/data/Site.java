package dev.barge.bench.data;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Map;

/**
 * A server's files as the benchmark itself sees them, through a client that is not under test.
 * Paths have no leading or trailing slash.
 */
public interface Site {
  /** A file as a listing shows it. */
  record Listed(long size, long modifiedMillis) {}

  URI uri(String path);

  void write(String directory, DataFile file) throws IOException;

  /** Every file below {@code directory}, hidden ones too, by relative name. */
  Map<String, Listed> list(String directory) throws IOException;

  InputStream open(String path) throws IOException;

  /** Whether a file that is listed with the right size has the right content. */
  default boolean holds(String directory, DataFile file) throws IOException {
    try (InputStream in = open(directory + "/" + file.name())) {
      return file.matches(in);
    }
  }

  /** Removes a tree, if it is there, and returns only when the server has no work left from it. */
  void remove(String directory) throws IOException, InterruptedException;
}
