package dev.barge.store.hadoop.fs;

import dev.barge.store.Attribute;
import dev.barge.store.ByteRange;
import dev.barge.store.Delegation;
import dev.barge.store.Entry;
import dev.barge.store.Payload;
import dev.barge.store.Preserved;
import dev.barge.store.Probes;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import dev.barge.store.hadoop.metadata.Inode;
import dev.barge.store.hadoop.metadata.Versions;
import dev.barge.store.hadoop.write.FileOperations;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Options;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link FsStore} needs of a file system. Paths are the store's, as literal text. Failures
 * are Hadoop's exceptions, which the store explains.
 */
public interface FsAdapter extends FileOperations, Closeable {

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

  /** Like {@link #status}, but tells if a file is open. */
  default @Nullable Entry fullStatus(String path) throws IOException {
    Entry entry = status(path);
    return entry != null && entry.isFile() && isOpen(path) ? Versions.open(entry) : entry;
  }

  /** The same for what was a file, which may take fewer calls. */
  default @Nullable Entry restat(Entry file) throws IOException {
    return fullStatus(file.path());
  }

  /** Whether a file is open though {@link #isOpen} has just denied it. May ask as a writer does. */
  default boolean hasHiddenLease(String path) throws IOException {
    return false;
  }

  Pages list(String directory);

  /** Whether nothing would show that this range was damaged on its way. */
  default boolean isUnprotected(Entry file, ByteRange range) {
    return false;
  }

  long blockBytes(String directory) throws IOException;

  /** Writes and closes a new file. Returns how its content was checked, if it was. */
  Verification create(String path, Layout layout, Payload content) throws IOException;

  void append(String path, boolean durable, long length, Content content) throws IOException;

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
   * A path in a mounted file system.
   *
   * @param root the file system's URI, with its slash
   */
  record Mounted(FsAdapter fs, String root, String path) {}

  /** For a view: the file in a store of its own, if it has one. */
  default @Nullable DirectPath direct(String file) throws IOException {
    return null;
  }

  /** For a view: what shows at or below the path, by the path at which it shows. */
  default Map<String, Mounted> mounts(String path) throws IOException {
    return Map.of();
  }
}
