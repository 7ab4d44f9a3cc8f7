package dev.barge.history.records;

import dev.barge.store.OwnerOnly;
import dev.barge.store.StoreException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Opens new files that only the user can read, and tells why that fails. */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** A stream and not a channel, which one interrupted thread would close for all. */
  static FileOutputStream create(Path file) throws IOException {
    return new FileOutputStream(OwnerOnly.createFile(file).toFile());
  }

  /** Why a file could not be used. The JDK's message is often just the path. */
  public static String reason(IOException error) {
    if (error instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (error instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    return error instanceof FileSystemException failure && failure.getReason() != null
        ? failure.getReason()
        : StoreException.summary(error);
  }
}
