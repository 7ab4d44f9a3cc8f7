package dev.barge.store.hadoop.write;

import dev.barge.store.Access;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.HadoopErrors;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes hidden files, checks their content, and only then renames them into place. A subclass
 * knows how its file system creates and publishes a file.
 */
public abstract class WorkFiles {
  public static final long MIN_PART_BYTES = 16 << 20;

  /**
   * How often a lock is written anew, until a router puts it in the subcluster of the one that it
   * replaces. From anywhere else, the lock would be missing for a moment.
   */
  private static final int MAX_LOCK_REWRITES = 30;

  final FileOperations files;
  protected final String root;
  final RequestGate gate;

  /** A work file whose content is known to be right. */
  public record Checked(Entry entry, Verification how) {}

  protected WorkFiles(FileOperations files, String root, RequestGate gate) {
    this.files = files;
    this.root = root;
    this.gate = gate;
  }

  /** Starts a file in parts, joined in the best way that its directory allows. */
  public abstract Upload begin(NewFile file) throws StoreException;

  /** A missing file is no error. */
  public abstract void delete(String path) throws StoreException;

  /** Writes and closes a file whose name is free. Returns how it was checked, if it was. */
  protected abstract Verification create(NewFile file, String work, Payload content)
      throws IOException;

  /** Adds to a closed file that was just seen to end where the range starts. */
  protected abstract void append(
      NewFile file, String work, ByteRange range, FileOperations.Content content)
      throws IOException;

  /** The length of the parts of an {@link AppendUpload}. */
  protected abstract long appendBytes(NewFile file) throws IOException;

  /** Whether DataNodes check what {@link #append} adds, and it stays within its range. */
  protected abstract boolean checksAppends();

  /** Whether every stored upload has its parts' indexes in their names. */
  protected abstract boolean hasIndexedParts();

  /** Gives a file its attributes and its name. */
  protected abstract Receipt publish(NewFile file, Checked work) throws IOException;

  /**
   * For a work file that is gone: an earlier try may have renamed it, and lost the reply.
   *
   * @param work as that try saw it, if it was this process's
   */
  protected abstract Receipt findPublished(NewFile file, @Nullable Checked work, Checksum crc32c)
      throws IOException;

  protected abstract StoreException translate(String uri, Throwable failure);

  /** The work file as the store's own listing would show it. */
  protected Entry asListed(Entry work) {
    return work;
  }

  protected String uri(NewFile file) {
    return root + file.path();
  }

  /** Reports any failure as the file's. */
  protected <T> T translating(NewFile file, Call<T> call) throws StoreException {
    return translating(uri(file), call);
  }

  protected <T> T translating(String uri, Call<T> call) throws StoreException {
    try {
      return call.run();
    } catch (IOException | RuntimeException | LinkageError e) {
      throw translate(uri, e);
    }
  }

  public Receipt writeWhole(NewFile file, Payload content) throws StoreException {
    for (int rewrites = Names.isOfLocks(file.path()) ? MAX_LOCK_REWRITES : 0; ; rewrites--) {
      String work = file.newWorkFile();
      try {
        Checked written = write(file, work, content);
        if (rewrites == 0 || !files.inOtherSubcluster(work, file.path())) {
          return publish(file, written);
        }
        delete(work);
      } catch (IOException | RuntimeException | LinkageError e) {
        StoreException failure = translate(uri(file), e);
        discard(work, failure);
        throw failure;
      }
    }
  }

  /** The token is an {@link AppendUpload}'s work file, or a {@link ConcatUpload}'s part size. */
  public @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    if (isWorkFileBeside(file, token)) {
      Part first = parts.get(0);
      return new AppendUpload(
          this,
          file,
          token,
          first == null ? translating(file, () -> appendBytes(file)) : first.length());
    }
    return token.matches("[1-9]\\d{0,17}")
            && parts.values().stream().allMatch(part -> isWorkFileBeside(file, part.token()))
        ? new ConcatUpload(this, file, Long.parseLong(token), parts)
        : null;
  }

  private static boolean isWorkFileBeside(NewFile file, String path) {
    return Names.isWorkFile(Names.last(path))
        && Names.parent(path).equals(Names.parent(file.path()));
  }

  protected Checked write(NewFile file, String work, Payload content) throws IOException {
    Verification how = create(file, work, content);
    // A router may send a new file's first block, or the call that closes an empty one, to a file
    // with the same id in another subcluster.
    boolean routed = files.isBehindRouter(work);
    if (routed && content.length() == 0 && files.isOpen(work)) {
      throw StoreException.damaged(uri(file), "an empty file", "an open one");
    }
    // HDFS's close() hides some failures of the pipeline.
    Entry written = requireLength(file, work, content.length());
    return how != Verification.NONE && !(routed && how == Verification.DATANODE_CRC)
        ? new Checked(written, how)
        : require(file, written, content.checksum(Algorithm.CRC32C));
  }

  protected Entry requireLength(NewFile file, String work, long length) throws IOException {
    Entry entry = files.status(work);
    if (entry == null || entry.size() != length) {
      throw StoreException.damaged(
          uri(file), length + " bytes", entry == null ? "no file" : entry.size());
    }
    return entry;
  }

  protected Checked require(NewFile file, Entry work, Checksum crc32c) throws IOException {
    Verification how = compare(work, crc32c);
    if (how == Verification.NONE) {
      throw mismatch(file, crc32c);
    }
    return new Checked(work, how);
  }

  StoreException mismatch(NewFile file, Checksum crc32c) {
    return StoreException.damaged(uri(file), crc32c, "other bytes on reading back");
  }

  /** How the file was shown to have this CRC32C; {@code NONE} if it has another. */
  Verification compare(Entry file, Checksum crc32c) throws IOException {
    if (file.size() > 0 && crc32c.equals(files.crc(file.path()))) {
      return Verification.SERVER_CRC32C;
    }
    return readsBack(file, ByteRange.whole(file), crc32c)
        ? Verification.READ_BACK
        : Verification.NONE;
  }

  boolean readsBack(Entry file, ByteRange range, Checksum crc32c) throws IOException {
    try (InputStream in =
        range.length() == 0 ? InputStream.nullInputStream() : files.open(file, range)) {
      return Checksum.crc32cOf(in, range.length(), gate).equals(crc32c);
    } catch (IOException e) {
      // It can be written again, as after a router has given it a block of another subcluster.
      if (HadoopErrors.lacksBlocks(e)) {
        return false;
      }
      throw e;
    }
  }

  /** Returns whether there was any to restore. */
  public boolean restoreGroupAccess(Entry created, @Nullable Access wanted) throws StoreException {
    Access has = created.access();
    if (wanted == null
        || has == null
        || wanted.groupOnlyBits() == 0
        || !Objects.equals(has.group(), wanted.group())) {
      return false;
    }
    String path = Names.withoutSlash(created.path());
    return translating(
        root + created.path(),
        Call.of(() -> files.addPermissions(path, has.mode(), wanted.groupOnlyBits())));
  }

  /** Removes a work file after a failure. False if it may still be there. */
  public boolean discard(String work, Exception failure) {
    return Call.after(failure, false, Call.of(() -> delete(work)));
  }
}
