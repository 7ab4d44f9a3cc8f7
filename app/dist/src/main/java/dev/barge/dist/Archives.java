package dev.barge.dist;

import dev.barge.store.Names;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/**
 * Writes files into an archive, below one directory. Maven's assembly plugin would compress the
 * jars a second time, which is most of the work and gains little.
 */
final class Archives {
  private static final int BUFFER_BYTES = 1 << 16;

  private Archives() {}

  static void tarGz(Path archive, String top, SortedMap<String, Path> files) throws IOException {
    try (Gzip gzip = new Gzip(Files.newOutputStream(archive));
        TarArchiveOutputStream tar =
            new TarArchiveOutputStream(new BufferedOutputStream(gzip, BUFFER_BYTES), "UTF-8")) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (String directory : directories(top, files)) {
        tar.putArchiveEntry(new TarArchiveEntry(directory));
        tar.closeArchiveEntry();
      }
      for (Map.Entry<String, Path> named : files.entrySet()) {
        Path file = named.getValue();
        TarArchiveEntry entry = new TarArchiveEntry(top + "/" + named.getKey());
        entry.setSize(Files.size(file));
        entry.setModTime(Files.getLastModifiedTime(file).toMillis());
        entry.setMode(mode(file));
        gzip.setLevel(level(file));
        tar.putArchiveEntry(entry);
        tar.write(file);
        tar.closeArchiveEntry();
      }
    }
  }

  static void zip(Path archive, String top, SortedMap<String, Path> files) throws IOException {
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(archive)) {
      for (String directory : directories(top, files)) {
        ZipArchiveEntry entry = new ZipArchiveEntry(directory);
        entry.setUnixMode(UnixStat.DIR_FLAG | 0755);
        zip.putArchiveEntry(entry);
        zip.closeArchiveEntry();
      }
      for (Map.Entry<String, Path> named : files.entrySet()) {
        Path file = named.getValue();
        ZipArchiveEntry entry = new ZipArchiveEntry(top + "/" + named.getKey());
        entry.setTime(Files.getLastModifiedTime(file).toMillis());
        entry.setUnixMode(mode(file));
        zip.setLevel(level(file));
        zip.putArchiveEntry(entry);
        zip.write(file);
        zip.closeArchiveEntry();
      }
    }
  }

  /** Without entries of their own, they would get the umask of whoever unpacks them as root. */
  private static SortedSet<String> directories(String top, SortedMap<String, Path> files) {
    SortedSet<String> directories = new TreeSet<>();
    for (String name : files.keySet()) {
      for (String above = Names.parent(top + "/" + name);
          !above.isEmpty();
          above = Names.parent(above)) {
        directories.add(above);
      }
    }
    return directories;
  }

  /** Whatever the umask of the build. */
  private static int mode(Path file) {
    return UnixStat.FILE_FLAG | (Files.isExecutable(file) ? 0755 : 0644);
  }

  private static int level(Path file) {
    return file.toString().endsWith(".jar") ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED;
  }

  private static final class Gzip extends GZIPOutputStream {
    Gzip(OutputStream out) throws IOException {
      super(out, BUFFER_BYTES);
    }

    void setLevel(int level) {
      def.setLevel(level);
    }
  }
}
