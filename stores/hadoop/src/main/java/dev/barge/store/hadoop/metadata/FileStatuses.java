package dev.barge.store.hadoop.metadata;

import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.jspecify.annotations.Nullable;

/** Turns the status that any of Hadoop's file systems gives into an entry. */
public final class FileStatuses {
  private FileStatuses() {}

  public static Entry entry(String path, FileStatus status) {
    long length = status.getLen();
    long modified = status.getModificationTime();
    String etag = status instanceof EtagSource tagged ? Objects.toString(tagged.getEtag(), "") : "";
    return entry(
        path,
        status,
        status instanceof HdfsFileStatus inode
            ? Versions.ofInode(inode.getFileId(), length, modified)
            : Versions.anonymous(length, modified, etag));
  }

  /** For the NameNode's own protocol, in which every file has an id. */
  public static Entry ofNameNode(String path, HdfsFileStatus status) {
    return entry(path, (FileStatus) status, version(status));
  }

  public static String version(HdfsFileStatus status) {
    return Versions.withId(status.getFileId(), status.getLen(), status.getModificationTime());
  }

  private static Entry entry(String path, FileStatus status, String version) {
    if (status.isSymlink()) {
      return Entry.link(path);
    }
    boolean groupKnown = !status.hasAcl() && !Objects.toString(status.getGroup(), "").isEmpty();
    Access access =
        new Access(status.getPermission().toShort() & 0777, groupKnown ? status.getGroup() : null);
    long modified = status.getModificationTime();
    Preserved listed = listed(status);
    if (status.isDirectory()) {
      return Entry.directory(path, modified, access).listing(listed);
    }

    Entry file = Entry.file(path, status.getLen(), modified, version, access).listing(listed);
    return status instanceof HdfsFileStatus inode && isOpen(inode) ? Versions.open(file) : file;
  }

  /**
   * Whether a file's time may be one that it was given. Until it is opened, its access time is that
   * of its creation, which a given time precedes.
   */
  public static boolean isDated(HdfsFileStatus status) {
    return status.getModificationTime() < status.getAccessTime();
  }

  /** Only a status with locations tells. */
  public static boolean isOpen(HdfsFileStatus status) {
    LocatedBlocks blocks =
        status instanceof HdfsLocatedFileStatus located ? located.getLocatedBlocks() : null;
    return blocks != null && blocks.isUnderConstruction();
  }

  /**
   * All but extended attributes and ACLs. Only HDFS is sure to list that there is no ACL, and the
   * others' layouts are made up.
   */
  public static Preserved listed(FileStatus status) {
    Preserved common =
        InodeAttributes.listed(
            Objects.toString(status.getOwner(), ""),
            Objects.toString(status.getGroup(), ""),
            status.getPermission().toShort(),
            status.getModificationTime());
    if (!(status instanceof HdfsFileStatus inode)) {
      return common;
    }
    Map<Attribute, String> values = common.values();
    if (!status.hasAcl()) {
      values.put(Attribute.ACL, AttributeText.NONE);
    }
    ErasureCodingPolicy coding = coding(inode);
    values.put(
        Attribute.EC, coding == null ? AttributeText.NONE : AttributeText.ofName(coding.getName()));
    if (status.isFile()) {
      values.put(Attribute.BLOCKSIZE, Long.toString(status.getBlockSize()));
      if (coding == null) {
        values.put(Attribute.REPLICATION, Short.toString(status.getReplication()));
      }
    }
    return Preserved.of(values);
  }

  /** The policy in force, be it its own or inherited. Null for replication. */
  public static @Nullable ErasureCodingPolicy coding(@Nullable HdfsFileStatus status) {
    ErasureCodingPolicy policy = status == null ? null : status.getErasureCodingPolicy();
    return policy == null || policy.isReplicationPolicy() ? null : policy;
  }
}
