package dev.barge.store.hadoop;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.StoreException;
import java.io.IOException;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/** The CRCs of whole files that Hadoop's file systems keep. */
public final class CompositeCrcs {
  private CompositeCrcs() {}

  /** The CRC of a file's content, folded from the CRCs of its blocks. Null if HDFS has none. */
  static @Nullable Checksum of(HdfsClient client, String path, HdfsFileStatus status)
      throws StoreException {
    // In an encryption zone the stored CRCs cover ciphertext.
    if (status.getLen() == 0
        || status.getFileEncryptionInfo() != null
        || !client.hasCompositeCrcs()) {
      return null;
    }
    client.expectCalls(1);
    try {
      return from(client.getFileChecksumWithCombineMode(HdfsClient.absolute(path), Long.MAX_VALUE));
    } catch (IOException | RuntimeException e) {
      // Old clusters, mixed CRC types and open files. A read will meet any real fault.
      return null;
    }
  }

  /** Null if it is of another kind. */
  public static @Nullable Checksum from(FileChecksum checksum) {
    Algorithm algorithm =
        switch (checksum.getAlgorithmName()) {
          case "COMPOSITE-CRC32C" -> Algorithm.CRC32C;
          case "COMPOSITE-CRC32" -> Algorithm.CRC32;
          default -> null;
        };
    return algorithm == null || checksum.getBytes().length != Integer.BYTES
        ? null
        : Checksum.ofBytes(algorithm, checksum.getBytes());
  }
}
