package dev.barge.store.hadoop.hdfs;

import dev.barge.store.BoundedCache;
import dev.barge.store.hadoop.metadata.FileStatuses;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.DatanodeInfoWithStorage;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.jspecify.annotations.Nullable;

/**
 * Where a listing found the bytes of a small file. Unlike Hadoop's status, it shares what files
 * have in common.
 *
 * @param rights equal for files that the same users may read
 * @param isDated see {@link FileStatuses#isDated}
 * @param block null if the file is empty
 */
record ListedBlock(
    String version,
    String rights,
    boolean isDated,
    @Nullable ExtendedBlock block,
    List<DatanodeInfoWithStorage> replicas) {
  /** Beyond this, a call costs nothing beside the bytes. */
  private static final long MAX_FILE_BYTES = 1 << 20;

  private static final BoundedCache<String, DatanodeInfoWithStorage> STORAGES =
      new BoundedCache<>();
  private static final BoundedCache<String, String> RIGHTS = new BoundedCache<>();

  static boolean isSmall(long size) {
    return size <= MAX_FILE_BYTES;
  }

  /**
   * Null unless it is a small, closed and sound file, with no ACL, encryption or erasure coding.
   */
  static @Nullable ListedBlock of(HdfsFileStatus status) {
    if (!(status instanceof HdfsLocatedFileStatus file)
        || !isSmall(file.getLen())
        || file.hasAcl()
        || file.isEncrypted()
        || file.isErasureCoded()) {
      return null;
    }
    LocatedBlocks blocks = file.getLocatedBlocks();
    if (blocks == null || FileStatuses.isOpen(file) || blocks.locatedBlockCount() > 1) {
      return null;
    }
    String text = file.getOwner() + "/" + file.getGroup() + "/" + file.getPermission().toShort();
    String rights = RIGHTS.get(text, () -> text);
    if (blocks.locatedBlockCount() == 0) {
      return file.getLen() == 0
          ? new ListedBlock(
              FileStatuses.version(file), rights, FileStatuses.isDated(file), null, List.of())
          : null;
    }
    LocatedBlock only = blocks.get(0);
    DatanodeInfoWithStorage[] replicas = only.getLocations().clone();
    for (int i = 0; i < replicas.length; i++) {
      DatanodeInfoWithStorage replica = replicas[i];
      replicas[i] = STORAGES.get(replica.getStorageID() + replica.getXferAddr(), () -> replica);
    }
    // In a snapshot, the block may have grown since.
    return only.isCorrupt() || replicas.length == 0 || only.getBlockSize() != file.getLen()
        ? null
        : new ListedBlock(
            FileStatuses.version(file),
            rights,
            FileStatuses.isDated(file),
            only.getBlock(),
            List.of(replicas));
  }

  LocatedBlocks located() {
    if (block == null) {
      return new LocatedBlocks(0, false, List.of(), null, true, null, null);
    }
    LocatedBlock only =
        new LocatedBlock(
            block,
            replicas.toArray(DatanodeInfoWithStorage[]::new),
            replicas.stream().map(DatanodeInfoWithStorage::getStorageID).toArray(String[]::new),
            replicas.stream()
                .map(DatanodeInfoWithStorage::getStorageType)
                .toArray(StorageType[]::new),
            /* startOffset= */ 0,
            /* corrupt= */ false,
            /* cachedLocs= */ null);
    return new LocatedBlocks(
        block.getNumBytes(), false, new ArrayList<>(List.of(only)), only, true, null, null);
  }
}
