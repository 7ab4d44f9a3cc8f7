package dev.barge.store.local;

import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Translates paths, attributes and errors between the JDK's terms and the store's. */
final class LocalFiles {
  static final String NOT_ENCODABLE =
      "the name does not fit this process's character set (set LC_ALL to a UTF-8 locale)";

  /** The kernel stamps files from a clock that ticks at least every 10 ms. */
  private static final long TICK_MILLIS = 20;

  /** Some file systems keep whole seconds, and FAT only even ones. */
  private static final long COARSE_TICK_MILLIS = 2000;

  private static final int TYPE = 0170000;
  private static final int REGULAR = 0100000;
  private static final int DIRECTORY = 0040000;
  private static final int LINK = 0120000;

  /** From the highest bit of a mode to the lowest. */
  private static final PosixFilePermission[] BITS = PosixFilePermission.values();

  /** Where files have no mode, inode or change time, and paths start with a drive. */
  static final boolean WINDOWS = File.separatorChar == '\\';

  static final boolean LINUX = "Linux".equals(System.getProperty("os.name"));

  private LocalFiles() {}

  static String uri(String path) {
    return WINDOWS ? WindowsFiles.uri(path) : "/" + path;
  }

  static Path file(String path) {
    return Path.of(uri(path));
  }

  /** The reverse of {@link #file}. */
  static String path(Path absolute) {
    return WINDOWS ? WindowsFiles.path(absolute) : absolute.toString().substring(1);
  }

  static boolean encodes(String name) {
    try {
      return !file(name).toString().isEmpty();
    } catch (InvalidPathException e) {
      return false;
    }
  }

  static @Nullable Entry entry(String path, Path file) throws IOException {
    if (WINDOWS) {
      return WindowsFiles.entry(path, file);
    }
    Map<String, Object> stat;
    try {
      stat =
          Files.readAttributes(
              file, "unix:mode,size,lastModifiedTime,ctime,ino,dev", LinkOption.NOFOLLOW_LINKS);
    } catch (NoSuchFileException e) {
      return null;
    }
    int mode = (Integer) field(stat, "mode");
    FileTime modified = (FileTime) field(stat, "lastModifiedTime");
    return switch (mode & TYPE) {
      case DIRECTORY ->
          Entry.directory(path, modified.toMillis(), access(file, mode))
              .identifiedBy(field(stat, "dev") + ":" + field(stat, "ino"));
      case REGULAR -> {
        long size = (Long) field(stat, "size");
        long changedNanos = ((FileTime) field(stat, "ctime")).to(TimeUnit.NANOSECONDS);
        String version =
            field(stat, "ino") + ":" + size + ":" + modified.toMillis() + ":" + changedNanos;
        yield Entry.file(path, size, modified.toMillis(), version, access(file, mode));
      }
      case LINK -> Entry.link(path);
      default -> Entry.unusable(path, "is a pipe, socket or device, not a file. --exclude it.");
    };
  }

  /** False also where Java cannot tell, as on Windows. */
  static boolean isHardLinked(Path file) throws IOException {
    return file.getFileSystem().supportedFileAttributeViews().contains("unix")
        && (Integer) Files.getAttribute(file, "unix:nlink", LinkOption.NOFOLLOW_LINKS) > 1;
  }

  static long changedMillis(Entry file) {
    return changedNanos(file.version()) / 1_000_000;
  }

  /** The time by the file system's clock, given a file that has just been changed. */
  static long clockMillis(Entry fresh) {
    return WINDOWS ? System.currentTimeMillis() : changedMillis(fresh);
  }

  /** The longest that the clock which stamped this file stands still. */
  static long tickMillis(Entry file) {
    return changedNanos(file.version()) % 1_000_000_000 == 0 ? COARSE_TICK_MILLIS : TICK_MILLIS;
  }

  private static long changedNanos(String version) {
    return Long.parseLong(version.substring(version.lastIndexOf(':') + 1));
  }

  /**
   * A new file often gets the inode of one just deleted, so this also asks when it was born. Where
   * Java gives the modification time for that, an edited file counts as another, which is safe.
   */
  static boolean isSameFile(String earlierVersion, Entry file) {
    try {
      return inode(earlierVersion).equals(inode(file.version()))
          && Files.readAttributes(
                      file(file.path()), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                  .creationTime()
                  .to(TimeUnit.NANOSECONDS)
              <= changedNanos(earlierVersion);
    } catch (IOException e) {
      return false;
    }
  }

  /** Whether this is still the earlier file, with the time that it was given. */
  static boolean isUnedited(Entry now, Entry earlier, long modifiedMillis) {
    return now.isFile()
        && inode(now.version()).equals(inode(earlier.version()))
        && now.size() == earlier.size()
        && now.modifiedMillis() == modifiedMillis;
  }

  static String inode(String version) {
    return version.substring(0, Math.max(0, version.indexOf(':')));
  }

  private static Object field(Map<String, Object> stat, String name) {
    return Objects.requireNonNull(stat.get(name));
  }

  /** A group's name is slow to look up, and matters only where it has rights of its own. */
  private static Access access(Path file, int mode) throws IOException {
    Access access = new Access(mode & 0777, "");
    return new Access(access.mode(), access.groupOnlyBits() == 0 ? null : group(file));
  }

  private static String group(Path file) throws IOException {
    return Files.readAttributes(file, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
        .group()
        .getName();
  }

  static FileAttribute<?>[] permissions(int mode) {
    return WINDOWS
        ? new FileAttribute<?>[0]
        : new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(bits(mode))};
  }

  static void restoreGroupAccess(Path file, @Nullable Access access) throws IOException {
    if (!WINDOWS
        && access != null
        && access.groupOnlyBits() != 0
        && group(file).equals(access.group())) {
      // By number, to keep a set-group-id bit that was inherited.
      int mode = (Integer) Files.getAttribute(file, "unix:mode");
      Files.setAttribute(file, "unix:mode", (mode & 07777) | access.groupOnlyBits());
    }
  }

  private static Set<PosixFilePermission> bits(int mode) {
    Set<PosixFilePermission> bits = EnumSet.noneOf(PosixFilePermission.class);
    for (int i = 0; i < BITS.length; i++) {
      if ((mode & (0400 >> i)) != 0) {
        bits.add(BITS[i]);
      }
    }
    return bits;
  }

  static StoreException translate(String uri, IOException error) {
    if (error instanceof StoreException known) {
      return known;
    }
    if (error instanceof AccessDeniedException) {
      return StoreException.denied(
          uri, "permission denied. Check its mode and its directory's.", error);
    }
    if (error instanceof NoSuchFileException) {
      return new StoreException(Kind.NOT_FOUND, uri, "no such file or directory.", error);
    }
    String reason =
        error instanceof FileSystemException detailed && detailed.getReason() != null
            ? detailed.getReason()
            : StoreException.summary(error);
    if (reason.contains("No space left")
        || reason.contains("not enough space")
        || reason.contains("quota exceeded")) {
      return new StoreException(
          Kind.NO_SPACE, uri, reason + ". Free some space, then run again.", error);
    }
    return StoreException.failed(uri, reason + ".", error);
  }

  /** For handles that were only read, where a failed close loses nothing. */
  static void release(Closeable handle) {
    try {
      handle.close();
    } catch (IOException ignored) {
      // See above.
    }
  }
}
