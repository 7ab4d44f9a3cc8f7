package dev.barge.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Makes files and directories that only the user can read. Windows has no modes: there they take
 * the rights of their directory, which in a user's profile are as narrow.
 */
public final class OwnerOnly {
  public static final String FILE = "rw-------";
  private static final String DIRECTORY = "rwx------";

  private OwnerOnly() {}

  public static Path createFile(Path file) throws IOException {
    return Files.createFile(file, mode(file, FILE));
  }

  public static Path createDirectory(Path directory) throws IOException {
    return Files.createDirectory(directory, mode(directory, DIRECTORY));
  }

  public static Path createDirectories(Path directory) throws IOException {
    return Files.createDirectories(directory, mode(directory, DIRECTORY));
  }

  /** False also where that cannot be told. */
  public static boolean isOurDirectory(Path directory) throws IOException {
    if (!hasModes(directory)) {
      return false;
    }
    PosixFileAttributes found =
        Files.readAttributes(directory, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    return found.isDirectory()
        && found.permissions().equals(PosixFilePermissions.fromString(DIRECTORY))
        && found.owner().getName().equals(user());
  }

  /** The user's name, or the number by which files know a user that has none. */
  public static String user() {
    String name = System.getProperty("user.name");
    try {
      return name.equals("?") ? Files.getOwner(Path.of("/proc/self")).getName() : name;
    } catch (IOException e) {
      return name;
    }
  }

  public static FileAttribute<?>[] mode(Path path, String mode) {
    return hasModes(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }

  private static boolean hasModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
