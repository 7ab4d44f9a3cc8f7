package dev.barge.store.hadoop;

import dev.barge.store.Names;
import dev.barge.store.Precondition;
import dev.barge.store.StoreException;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.Options;

/** Rules for names that hold in all of Hadoop's file systems. */
public final class HadoopPaths {
  private static final int MAX_NAME_CODE_POINTS = 50;

  private HadoopPaths() {}

  /**
   * For a file that makes way for its replacement. It is not a work file's name, or a later run
   * would sweep away the only copy of the old file.
   */
  public static String asideName(String path) {
    String name = Names.last(path);
    int kept = Math.min(MAX_NAME_CODE_POINTS, name.codePointCount(0, name.length()));
    return Names.parent(path)
        + ".barge-old-"
        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
        + "-"
        + name.substring(0, name.offsetByCodePoints(0, kept));
  }

  /** Under /.reserved/raw, an encrypted file looks like any other and reads as ciphertext. */
  public static void refuseReserved(String path, String uri) throws StoreException {
    if (path.equals(".reserved") || path.startsWith(".reserved/")) {
      throw StoreException.invalid(
          uri,
          "is under /.reserved, where encrypted files are read and written as ciphertext."
              + " Use the ordinary path, or start both source and target with hdfs://HOST/.reserved/raw.");
    }
  }

  /** A NameNode can refuse a taken name, but cannot be told which version to replace. */
  public static Options.Rename renameOption(Precondition precondition) {
    return precondition.equals(Precondition.ABSENT)
        ? Options.Rename.NONE
        : Options.Rename.OVERWRITE;
  }
}
