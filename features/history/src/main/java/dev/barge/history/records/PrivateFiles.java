package dev.barge.history.records;

import dev.barge.store.StoreException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** Makes files that only the user can read. */
public final class PrivateFiles {
  public static final String FILE = "rw-------";
  static final String DIRECTORY = "rwx------";

  private PrivateFiles() {}

  /** A stream and not a channel, which one interrupted thread would close for all. */
  static FileOutputStream create(Path file) throws IOException {
    Files.createFile(file, mode(file, FILE));
    return new FileOutputStream(file.toFile());
  }

  /** Windows has no modes: there a file takes the rights of its directory. */
  public static FileAttribute<?>[] mode(Path path, String mode) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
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
