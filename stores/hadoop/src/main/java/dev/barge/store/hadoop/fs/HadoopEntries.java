package dev.barge.store.hadoop.fs;

import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.hadoop.HadoopSupport;
import dev.barge.store.hadoop.InodeAttributes;
import java.util.Objects;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;

/** Turns the status that any of Hadoop's file systems gives into an entry. */
final class HadoopEntries {
  private HadoopEntries() {}

  static Entry entry(String path, FileStatus status) {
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
    String version =
        status instanceof HdfsFileStatus inode
            ? Versions.ofInode(inode.getFileId(), status.getLen(), modified)
            : Versions.anonymous(
                status.getLen(),
                modified,
                status instanceof EtagSource tagged ? Objects.toString(tagged.getEtag(), "") : "");
    Entry file = Entry.file(path, status.getLen(), modified, version, access).listing(listed);
    LocatedBlocks blocks =
        status instanceof HdfsLocatedFileStatus located ? located.getLocatedBlocks() : null;
    return blocks != null && blocks.isUnderConstruction() ? Versions.open(file) : file;
  }

  /** Only HDFS is sure to list whether there is an ACL, and the others' layouts are made up. */
  static Preserved listed(FileStatus status) {
    return status instanceof HdfsFileStatus inode
        ? HadoopSupport.listed(inode)
        : InodeAttributes.listed(
            Objects.toString(status.getOwner(), ""),
            Objects.toString(status.getGroup(), ""),
            status.getPermission().toShort(),
            status.getModificationTime());
  }
}
