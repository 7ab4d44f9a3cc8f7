package dev.barge.store.local;

import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Precondition;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What differs on Windows. The first component of a store's path is a drive or a share, as in
 * {@code C:/data} or {@code \\server\share/data}.
 */
final class WindowsFiles {
  private static final Pattern FORBIDDEN = Pattern.compile("[<>:\"\\\\|?*\\x00-\\x1f]");
  private static final Pattern DEVICE =
      Pattern.compile("(?is)(CON|CONIN\\$|CONOUT\\$|PRN|AUX|NUL|(COM|LPT)[1-9¹²³]) *(\\..*)?");

  private WindowsFiles() {}

  /** A drive with no slash would mean its working directory. */
  static String uri(String path) {
    return path.contains("/") ? path : path + "/";
  }

  /** A URI has a slash before the drive. */
  static String typed(String path) {
    return path.replaceFirst("^/(?=[A-Za-z]:)", "");
  }

  static String path(Path absolute) {
    StringBuilder path =
        new StringBuilder(String.valueOf(absolute.getRoot()).replaceFirst("\\\\$", ""));
    absolute.forEach(name -> path.append('/').append(name));
    return path.toString();
  }

  /** Windows would take these for other files, streams or devices. */
  static @Nullable String nameProblem(String directory, String name) {
    String[] components = name.split("/", -1);
    for (int i = directory.isEmpty() ? 1 : 0; i < components.length; i++) {
      String component = components[i];
      if (FORBIDDEN.matcher(component).find()) {
        return "on Windows a name cannot hold < > : \" \\ | ? * or a control character";
      }
      if (component.endsWith(".") || component.endsWith(" ")) {
        return "on Windows a name cannot end in a dot or a space";
      }
      if (DEVICE.matcher(component).matches()) {
        return "on Windows " + component + " is the name of a device";
      }
    }
    return null;
  }

  static @Nullable Entry entry(String path, Path file) throws IOException {
    BasicFileAttributes stat;
    try {
      stat = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    } catch (NoSuchFileException e) {
      return null;
    }
    if (stat.isSymbolicLink()) {
      return Entry.link(path);
    }
    long millis = stat.lastModifiedTime().toMillis();
    if (stat.isDirectory()) {
      Path real = file.toRealPath();
      // Java calls a junction a directory.
      return stat.isOther() && !real.equals(file)
          ? Entry.link(path)
          : Entry.directory(path, millis, null).identifiedBy(real.toString());
    }
    // Java tells neither a file's number nor its change time. The time of creation tells a copy
    // from its source, but cannot stand for the number, since a rename may change it.
    long created = stat.creationTime().to(TimeUnit.NANOSECONDS);
    long modified = stat.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    String version = "0:" + created + ":" + stat.size() + ":" + modified;
    return Entry.file(path, stat.size(), millis, version, null);
  }

  /** A file that has kept its name has kept its time of creation. */
  static boolean isSameFile(String earlierVersion, Entry file) {
    int end = file.version().indexOf(':', "0:".length());
    return earlierVersion.startsWith(file.version().substring(0, end + 1));
  }

  /** One at a time, or two names that differ in case could both pass the check. */
  static synchronized void publish(
      Path work, Path target, Precondition precondition, LocalRenames renames) throws IOException {
    requireOwnName(target);
    if (!precondition.equals(Precondition.ABSENT)) {
      renames.move(work, target, precondition);
      return;
    }
    try {
      // Here the system itself refuses a taken name, also where there are no hard links.
      Files.move(work, target);
    } catch (FileAlreadyExistsException e) {
      throw StoreException.preconditionFailed(path(target));
    }
  }

  /** Refuses a name that leads to another's file: by case, as a short name, or by a link. */
  static void requireOwnName(Path file) throws StoreException {
    Path parent = file.getParent();
    try {
      if (parent == null) {
        return;
      }
      Path real = file.toRealPath();
      if (!path(real).equals(Names.asDirectory(path(parent.toRealPath())) + file.getFileName())) {
        throw StoreException.invalid(
            path(file), "is to Windows the same as " + real + ". Rename or remove one of them.");
      }
    } catch (NoSuchFileException e) {
      // The name is free.
    } catch (IOException e) {
      throw LocalFiles.translate(path(file), e);
    }
  }

  /** Only a handle that may write can flush, and Java cannot open a directory. */
  static void flush(Path file) throws StoreException {
    if (Files.isDirectory(file)) {
      return;
    }
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(true);
    } catch (IOException e) {
      throw LocalFiles.translate(path(file), e);
    }
  }
}
