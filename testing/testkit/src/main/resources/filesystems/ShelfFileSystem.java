package example.shelf;

import java.io.FileNotFoundException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CompositeCrcFileChecksum;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.BlockMissingException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.DataChecksum;
import org.apache.hadoop.util.Progressable;

/**
 * A connector as third parties write them, over the directory {@code fs.shelf.root}/AUTHORITY. Its
 * rename refuses a taken name, and it declares no capability. {@code fs.shelf.features} turns on
 * concat, append, crc and times, and other kinds of rename. Tests cannot see this class, so they
 * name faults by files in {@code faults}, and read what it did in {@code log}.
 */
public class ShelfFileSystem extends FileSystem {
  private static final AtomicLong CLOCK = new AtomicLong();

  protected java.nio.file.Path shelf;
  private URI uri;
  private Collection<String> features;

  @Override
  public String getScheme() {
    return "shelf";
  }

  @Override
  public void initialize(URI name, Configuration configuration) throws IOException {
    super.initialize(name, configuration);
    uri = URI.create(name.getScheme() + "://" + name.getAuthority());
    shelf = java.nio.file.Path.of(configuration.get("fs.shelf.root"));
    features = configuration.getTrimmedStringCollection("fs.shelf.features");
  }

  private java.nio.file.Path local(Path path) {
    checkPath(path);
    return shelf.resolve(uri.getAuthority() + path.toUri().getPath());
  }

  /** A fault's file holds how many more times it strikes. */
  private boolean strikes(String fault) throws IOException {
    synchronized (CLOCK) {
      java.nio.file.Path file = shelf.resolve("faults").resolve(fault);
      int left = Files.exists(file) ? Integer.parseInt(Files.readString(file)) : 0;
      if (left > 0) {
        Files.writeString(file, Integer.toString(left - 1));
      }
      return left > 0;
    }
  }

  private void log(String line) throws IOException {
    Files.writeString(
        shelf.resolve("log"), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private void require(String feature) throws IOException {
    if (!features.contains(feature)) {
      throw new IOException("Not supported: " + feature);
    }
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    RandomAccessFile file = new RandomAccessFile(local(path).toFile(), "r");
    log("open " + path.getName());
    if (strikes("lose-block")) {
      file.close();
      throw new BlockMissingException(path.toString(), "No block", 0);
    }
    return new FSDataInputStream(
        new FSInputStream() {
          @Override
          public void seek(long position) throws IOException {
            file.seek(position);
          }

          @Override
          public long getPos() throws IOException {
            return file.getFilePointer();
          }

          @Override
          public boolean seekToNewSource(long position) {
            return false;
          }

          @Override
          public int read() throws IOException {
            return file.read();
          }

          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = file.read(buffer, offset, length);
            if (count > 0 && strikes("damage-read")) {
              buffer[offset] ^= 1;
            }
            return count;
          }

          @Override
          public void close() throws IOException {
            file.close();
          }
        });
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    Files.createFile(local(path));
    setPermission(path, permission);
    return writer(local(path), "write");
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress)
      throws IOException {
    require("append");
    log("append");
    return writer(local(path), "append");
  }

  private FSDataOutputStream writer(java.nio.file.Path file, String how) throws IOException {
    OutputStream stream =
        new FilterOutputStream(Files.newOutputStream(file, StandardOpenOption.APPEND)) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            if (length > 1 && strikes("break-" + how)) {
              out.write(bytes, offset, length / 2);
              throw new IOException("Connection reset");
            }
            if (length > 1 && strikes("damage-" + how)) {
              out.write(bytes[offset] ^ 1);
              out.write(bytes, offset + 1, length - 1);
            } else {
              out.write(bytes, offset, length);
            }
          }

          @Override
          public void close() throws IOException {
            super.close();
            long now = CLOCK.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis()));
            Files.setLastModifiedTime(file, FileTime.fromMillis(now));
          }
        };
    return new FSDataOutputStream(stream, null);
  }

  @Override
  public void concat(Path first, Path[] rest) throws IOException {
    require("concat");
    log("concat " + (rest.length + 1));
    boolean backwards = rest.length > 1 && strikes("shuffle-concat");
    try (OutputStream out = writer(local(first), "concat")) {
      for (int i = 0; i < rest.length; i++) {
        java.nio.file.Path next = local(rest[backwards ? rest.length - 1 - i : i]);
        Files.copy(next, out);
        Files.delete(next);
      }
    }
    if (rest.length > 1 && strikes("lose-concat-reply")) {
      throw new IOException("Connection reset");
    }
  }

  @Override
  public FileChecksum getFileChecksum(Path path, long length) throws IOException {
    if (!features.contains("crc")) {
      return null;
    }
    CRC32C crc = new CRC32C();
    try (InputStream in = new CheckedInputStream(Files.newInputStream(local(path)), crc)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return new CompositeCrcFileChecksum((int) crc.getValue(), DataChecksum.Type.CRC32C, 512);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    java.nio.file.Path target =
        Files.isDirectory(local(to)) ? local(to).resolve(from.getName()) : local(to);
    boolean publishing = from.getName().endsWith(".tmp");
    if (!from.getName().startsWith(".barge-old-")
        && !to.getName().startsWith(".")
        && !Files.exists(target)
        && strikes("rival")) {
      Files.writeString(target, "theirs");
    }
    if (Files.exists(target) && !features.contains("overwriting-rename")) {
      if (features.contains("throwing-rename")) {
        throw new FileAlreadyExistsException(to.toString());
      }
      return false;
    }
    boolean restoring = from.getName().startsWith(".barge-old-");
    if ((publishing && strikes("refuse-publish")) || (restoring && strikes("refuse-restore"))) {
      throw new IOException("Service unavailable");
    }
    if (publishing && strikes("break-publish")) {
      Files.write(target, Arrays.copyOf(Files.readAllBytes(local(from)), 1));
      throw new IOException("Connection reset");
    }
    Files.move(local(from), target, StandardCopyOption.ATOMIC_MOVE);
    if (features.contains("copying-rename")) {
      Files.setLastModifiedTime(target, FileTime.fromMillis(System.currentTimeMillis()));
    }
    if (publishing && strikes("lose-publish-reply")) {
      throw new IOException("Connection reset");
    }
    return true;
  }

  /** Like some connectors to object stores, it pays no heed to {@code recursive}. */
  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    if (!Files.exists(local(path))
        || (!path.getName().startsWith(".") && strikes("refuse-delete"))) {
      return false;
    }
    if (Files.isDirectory(local(path))) {
      for (FileStatus child : listStatus(path)) {
        delete(child.getPath(), true);
      }
    }
    return Files.deleteIfExists(local(path));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    FileStatus self = getFileStatus(path);
    if (!self.isDirectory()) {
      return new FileStatus[] {self};
    }
    List<FileStatus> children = new ArrayList<>();
    try (Stream<java.nio.file.Path> files = Files.list(local(path))) {
      for (java.nio.file.Path file : files.toList()) {
        try {
          children.add(
              getFileStatus(new Path(path, new Path(null, null, "" + file.getFileName()))));
        } catch (FileNotFoundException gone) {
          // Renamed meanwhile.
        }
      }
    }
    return children.toArray(FileStatus[]::new);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    java.nio.file.Path file = local(path);
    if (features.contains("log-user")) {
      log(UserGroupInformation.getCurrentUser().getUserName());
    }
    if (path.getName().equals("f") && strikes("lose-token")) {
      throw new IOException("Cannot log in", new FileNotFoundException("/run/token"));
    }
    try {
      if (!Files.exists(file)) {
        throw new NoSuchFileException(path.toString());
      }
      return new FileStatus(
          Files.size(file),
          Files.isDirectory(file),
          1,
          getDefaultBlockSize(),
          features.contains("timeless") ? 0 : Files.getLastModifiedTime(file).toMillis(),
          0,
          new FsPermission((short) ((Integer) Files.getAttribute(file, "unix:mode") & 0777)),
          "owner",
          "group",
          makeQualified(path));
    } catch (NoSuchFileException e) {
      throw new FileNotFoundException(path.toString());
    }
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    if (!Files.isDirectory(local(path))) {
      Files.createDirectories(local(path));
      setPermission(path, permission);
    }
    return true;
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    Files.setAttribute(local(path), "unix:mode", (int) permission.toShort());
  }

  @Override
  public void setTimes(Path path, long modified, long accessed) throws IOException {
    if (strikes("refuse-times")) {
      throw new IOException("Not supported: times");
    }
    if (features.contains("times")) {
      Files.setLastModifiedTime(local(path), FileTime.fromMillis(modified));
    }
  }

  @Override
  @SuppressWarnings("deprecation")
  public long getDefaultBlockSize() {
    return 4 << 20;
  }

  @Override
  public URI getUri() {
    return uri;
  }

  @Override
  public void setWorkingDirectory(Path path) {}

  @Override
  public Path getWorkingDirectory() {
    return new Path("/");
  }
}
