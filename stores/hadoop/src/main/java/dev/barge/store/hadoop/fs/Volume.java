package dev.barge.store.hadoop.fs;

import dev.barge.store.Attribute;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Delegation;
import dev.barge.store.Entry;
import dev.barge.store.Payload;
import dev.barge.store.Preserved;
import dev.barge.store.Probes;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import dev.barge.store.hadoop.Appender.Bytes;
import dev.barge.store.hadoop.Inode;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Options;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link VolumeStore} needs of a file system. Paths are the store's, as literal text.
 * Failures are Hadoop's exceptions, which the store explains.
 */
public interface Volume extends Closeable {
  /** Starts a version that does not name the file itself, as a file id does. */
  String ANONYMOUS = "~";

  /**
   * How a file is to be written.
   *
   * @param mode before the umask
   * @param preserved has the replication and erasure coding, unless they are to be the usual ones
   */
  record Layout(int mode, long blockBytes, Preserved preserved, boolean durable) {
    public @Nullable Long replication() {
      return preserved.number(Attribute.REPLICATION);
    }
  }

  /** What Hadoop's interface has a place for in any file system. */
  Set<Attribute> COMMON_ATTRIBUTES =
      Set.of(
          Attribute.OWNER,
          Attribute.GROUP,
          Attribute.MODE,
          Attribute.TIMES,
          Attribute.ACL,
          Attribute.XATTR);

  /** A directory's entries. After a failure, the same page is asked for again. */
  interface Pages {
    /** Null at the end. */
    @Nullable List<Entry> next() throws IOException;
  }

  /** Null if nothing is there. It need not tell that a file is open. */
  @Nullable Entry status(String path) throws IOException;

  /** Like {@link #status}, but tells if a file is open. */
  default @Nullable Entry fullStatus(String path) throws IOException {
    Entry entry = status(path);
    return entry != null && entry.isFile() && isOpen(path) ? Versions.open(entry) : entry;
  }

  /** The same for what was a file, which may take fewer calls. */
  default @Nullable Entry lookAgain(Entry file) throws IOException {
    return fullStatus(file.path());
  }

  /** Whether a writer has the file open. False if the file system cannot tell. */
  boolean isOpen(String path) throws IOException;

  /** Whether a file is open though {@link #isOpen} has just denied it. May ask as a writer does. */
  default boolean isOpenUnseen(String path) throws IOException {
    return false;
  }

  Pages list(String directory);

  /** At least the range's bytes, which may be none. */
  InputStream open(Entry file, ByteRange range) throws IOException;

  /** Whether nothing would show that this range was damaged on its way. */
  default boolean isUnprotected(Entry file, ByteRange range) {
    return false;
  }

  /** Whether the file is in HDFS, which checks what it reads and joins files without copying. */
  boolean isHdfs(String path) throws IOException;

  /** Whether the file is reached through the router of a federation. */
  boolean isBehindRouter(String path) throws IOException;

  /**
   * Whether a router has these two names in one directory in different subclusters, or may have.
   */
  boolean areApart(String work, String path) throws IOException;

  /** The CRC of the file's content, if the file system has one. */
  @Nullable Checksum crc(String path) throws IOException;

  long blockBytes(String directory) throws IOException;

  /** Writes and closes a new file. Returns how its content was checked, if it was. */
  Verification create(String path, Layout layout, Payload content) throws IOException;

  void append(String path, boolean durable, long length, Bytes content) throws IOException;

  /** Moves the bytes of other files in its directory to the end of the first. */
  void concat(String first, List<String> rest) throws IOException;

  void truncate(String path, long length) throws IOException;

  /** Starts to close a file whose writer is dead. */
  void recover(String path) throws IOException;

  /** False if refused. What happens when the new name is taken differs between file systems. */
  boolean rename(String from, String to) throws IOException;

  /** Whether {@link #renameAtomically} is on offer for this existing file. */
  boolean hasAtomicRename(String path) throws IOException;

  /** Renames a file in its directory in one step, which overwrites or refuses a taken name. */
  void renameAtomically(String from, String to, Options.Rename option) throws IOException;

  /** Deletes a file or an empty directory. False if it did not. */
  boolean delete(String path) throws IOException;

  /** Moves a file to the trash. False if there is none, or the file is in it. */
  boolean trash(String path) throws IOException;

  /** The mode is before the umask. */
  boolean makeDirectories(String path, int mode) throws IOException;

  /** Adds permission bits, less the umask, to those that the entry has. */
  void widen(String path, int mode, int bits) throws IOException;

  Set<Attribute> preservable();

  Inode inode(String path) throws IOException;

  /** Empty if the settings are enough. */
  Optional<Delegation> delegate(String store) throws IOException;

  /** The hosts that hold the most of a range. */
  default List<String> hosts(Entry file, ByteRange range) throws IOException {
    return List.of();
  }

  default Probes probes() throws StoreException {
    return Probes.NONE;
  }

  /**
   * A path in a mounted volume.
   *
   * @param root the volume's URI, with its slash
   */
  record Mounted(Volume volume, String root, String path) {}

  /** For a view: what shows at or below the path, by the path at which it shows. */
  default Map<String, Mounted> mounts(String path) throws IOException {
    return Map.of();
  }
}
