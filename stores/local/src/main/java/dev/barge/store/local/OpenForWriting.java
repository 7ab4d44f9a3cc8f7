package dev.barge.store.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.ResourceBudget;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that processes had open or mapped for writing during one scan of Linux's {@code /proc}.
 *
 * <p>The scan takes inode numbers from the kernel's text, and touches a file only when it is asked
 * about one of that number, so another process's hung mount does not hold it up.
 */
final class OpenForWriting {
  /** By inode number. Mappings are also here by path, which starts with a slash. */
  private final Map<String, List<Handle>> handles = new HashMap<>();

  /**
   * A descriptor or a mapping.
   *
   * @param link leads to the file for as long as the process holds it so
   * @param device a mapping's, as in {@code fe:01}; null for a descriptor
   */
  private record Handle(String link, String inode, @Nullable String device) {}

  private OpenForWriting() {}

  /** Processes that end meanwhile, or that this user may not look into, hold nothing. */
  static OpenForWriting scan(String proc) {
    OpenForWriting writers = new OpenForWriting();
    for (String name : list(proc)) {
      if (Character.isDigit(name.charAt(0))) {
        String process = proc + "/" + name;
        // In this order, since a file is mapped before its descriptor is closed.
        for (String descriptor : list(process + "/fd")) {
          writers.addDescriptor(process, descriptor);
        }
        writers.addMappings(process);
      }
    }
    return writers;
  }

  private static String[] list(String directory) {
    String[] names = new File(directory).list();
    if (names != null) {
      return names;
    }
    // The slower way tells why it fails.
    try (Stream<Path> files = Files.list(Path.of(directory))) {
      return files.map(file -> file.getFileName().toString()).toArray(String[]::new);
    } catch (IOException | UncheckedIOException e) {
      requireLookedAt(e);
      return new String[0];
    }
  }

  /** A scan that had no descriptor to look with must not say that a file has no writer. */
  private static void requireLookedAt(Exception failure) {
    if (ResourceBudget.shortage(failure) != null) {
      throw new IllegalStateException(failure);
    }
  }

  private void addDescriptor(String process, String descriptor) {
    String link = process + "/fd/" + descriptor;
    Path path = Path.of(link);
    try {
      // The link's own mode tells how the file was opened.
      if (!Files.getPosixFilePermissions(path, LinkOption.NOFOLLOW_LINKS)
          .contains(PosixFilePermission.OWNER_WRITE)) {
        return;
      }
      String name = Files.readSymbolicLink(path).toString();
      if (!name.startsWith("/") || Names.isWorkFile(Names.last(name))) {
        return;
      }
      String info = read(process + "/fdinfo/" + descriptor);
      int start = info.indexOf("\nino:");
      // Linux tells it from 5.14 on.
      String inode =
          start < 0
              ? Files.getAttribute(path, "unix:ino").toString()
              : asListed(info.substring(start + "\nino:".length(), info.indexOf('\n', start + 1)));
      add(inode, new Handle(link, inode, null));
    } catch (IOException e) {
      // It was closed meanwhile.
      requireLookedAt(e);
    }
  }

  /** A line is {@code RANGE rw-s OFFSET DEVICE INODE PATH}, where "s" means shared. */
  private void addMappings(String process) {
    String maps;
    try {
      maps = read(process + "/maps");
    } catch (IOException e) {
      requireLookedAt(e);
      return;
    }
    for (int start = 0, end; (end = maps.indexOf('\n', start)) >= 0; start = end + 1) {
      int rights = maps.indexOf(' ', start) + 1;
      if (maps.charAt(rights + 1) == 'w' && maps.charAt(rights + 3) == 's') {
        String[] fields = maps.substring(rights, end).split(" ", 5);
        String path = new String(fields[4].stripLeading().getBytes(ISO_8859_1), UTF_8);
        if (path.startsWith("/")) {
          Handle handle = new Handle(process + "/root" + path, asListed(fields[3]), fields[2]);
          add(handle.inode(), handle);
          // Before Linux 6.8, overlayfs shows the device and inode of the layer below.
          add(path, handle);
        }
      }
    }
  }

  /** Java's inode numbers have a sign. */
  private static String asListed(String inode) {
    return Long.toString(Long.parseUnsignedLong(inode.strip()));
  }

  private static String read(String file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  private void add(String key, Handle handle) {
    handles.putIfAbsent(key, new ArrayList<>());
    handles.get(key).add(handle);
  }

  boolean include(Entry file) {
    String inode = LocalFiles.inode(file.version());
    String path = LocalFiles.uri(file.path());
    return anyIsOf(handles.get(inode), path) || anyIsOf(handles.get(path), path);
  }

  private static boolean anyIsOf(@Nullable List<Handle> candidates, String path) {
    if (candidates == null) {
      return false;
    }
    Identity file = Identity.of(path);
    if (file == null) {
      // Nothing shows that the inode was another device's.
      return true;
    }
    return candidates.stream().anyMatch(handle -> isOf(handle, file, path));
  }

  private static boolean isOf(Handle handle, Identity file, String path) {
    boolean sameInode = handle.inode().equals(file.inode());
    if (sameInode && file.deviceText().equals(handle.device())) {
      return true;
    }
    // In btrfs and overlayfs, only stat tells the device that a file has for its readers.
    Identity held = Identity.of(handle.link());
    if (held != null && held.inode().equals(file.inode())) {
      return held.device() == file.device();
    }
    if (handle.device() == null) {
      // The descriptor may have moved to another number.
      return true;
    }
    // The mapped name is gone, but its directory tells the device. Shared memory claims the root.
    String directory = Names.parent(handle.link());
    Identity there =
        sameInode && !directory.matches(".*/\\d+/root/") ? Identity.of(directory) : null;
    Identity here = Identity.of(Names.parent(path));
    return there != null && here != null && there.device() == here.device();
  }

  private record Identity(long device, String inode) {
    static @Nullable Identity of(String path) {
      try {
        Path file = Path.of(path);
        return new Identity(
            (Long) Files.getAttribute(file, "unix:dev"),
            Files.getAttribute(file, "unix:ino").toString());
      } catch (IOException | InvalidPathException e) {
        return null;
      }
    }

    /** Linux puts the major number's 12 bits between the minor's lowest 8 and its others. */
    String deviceText() {
      return "%02x:%02x".formatted((device >> 8) & 0xfff, (device & 0xff) | (device >> 20 << 8));
    }
  }
}
