package dev.barge.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private file in {@code java.io.tmpdir}, for a reader or writer that needs a path. */
public record TempFile(Path path) implements AutoCloseable {
  /** {@code failure} is as in "cannot keep a manifest here". */
  public static TempFile create(String failure) throws StoreException {
    try {
      return new TempFile(Files.createTempFile("barge-", ".tmp"));
    } catch (IOException e) {
      throw StoreException.noScratchSpace(failure, e);
    }
  }

  /** Takes its name away. Whoever has it open goes on, and not even a kill leaves it behind. */
  @Override
  public void close() {
    // Windows keeps a file that is open.
    if (!path.toFile().delete()) {
      path.toFile().deleteOnExit();
    }
  }
}
