package dev.barge.cli.records;

import dev.barge.core.state.OwnerOnly;
import dev.barge.store.StoreException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Makes files that only the user can read. */
final class PrivateFiles {
  private PrivateFiles() {}

  /** A stream and not a channel, which one interrupted thread would close for all. */
  static FileOutputStream create(Path file) throws IOException {
    OwnerOnly.createFile(file);
    return new FileOutputStream(file.toFile());
  }

  /** Why a file could not be used. The JDK's message is often just the path. */
  static String reason(IOException error) {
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
