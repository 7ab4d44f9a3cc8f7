package dev.barge.store.hadoop.write;

import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The plain calls that writing takes, by whichever protocol. Paths are the store's. */
public interface FileOperations {
  /** Something to write. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Null if nothing is there. It need not tell that a file is open. */
  @Nullable Entry status(String path) throws IOException;

  /** Whether a writer has the file open. False if the file system cannot tell. */
  boolean isOpen(String path) throws IOException;

  /** Starts to close a file whose writer is dead. */
  void recoverLease(String path) throws IOException;

  /** At least the range's bytes, which may be none. */
  InputStream open(Entry file, ByteRange range) throws IOException;

  /** Whether the file is in HDFS, which checks what it reads and joins files without copying. */
  boolean isHdfs(String path) throws IOException;

  /** Whether the file is reached through the router of a federation. */
  boolean isBehindRouter(String path) throws IOException;

  /** Whether a router may keep these two names of one directory in different subclusters. */
  boolean inOtherSubcluster(String work, String path) throws IOException;

  /** The CRC of the file's content, if the file system has one. */
  @Nullable Checksum crc(String path) throws IOException;

  /** Moves the bytes of other files in its directory to the end of the first. */
  void concat(String first, List<String> rest) throws IOException;

  void truncate(String path, long length) throws IOException;

  /** False if refused. What happens when the new name is taken differs between file systems. */
  boolean rename(String from, String to) throws IOException;

  /** Adds permission bits, less the umask, to those that the entry has. */
  void addPermissions(String path, int mode, int bits) throws IOException;

  /** Takes a stream to the start of the range, or else closes it. */
  static InputStream seek(FSDataInputStream in, ByteRange range) throws IOException {
    try {
      if (range.offset() > 0) {
        in.seek(range.offset());
      }
      return in;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(in);
      throw e;
    }
  }
}
