package dev.barge.store.hadoop.metadata;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import org.apache.hadoop.fs.FileChecksum;
import org.jspecify.annotations.Nullable;

/** The CRCs of whole files that Hadoop's file systems keep. */
public final class CompositeCrcs {
  private CompositeCrcs() {}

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
