package dev.barge.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The Java runtime of the archive that carries its own. It is the one that workers get. */
public final class BundledRuntime {
  private BundledRuntime() {}

  /** Makes it from the Java that is running, in place of whatever is there. */
  public static void make(Path directory) throws IOException {
    Path home = Path.of(System.getProperty("java.home"));
    Directories.delete(directory);
    new WorkerJava.OfClient(home).pack(directory);
    // Without jlink, only what runs has been copied.
    if (!Files.exists(directory.resolve("legal"))) {
      Directories.copy(home.resolve("legal"), directory.resolve("legal"), file -> true);
    }
  }
}
