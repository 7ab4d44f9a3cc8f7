package dev.barge.store.hadoop.fs;

import dev.barge.store.Preserved;
import dev.barge.store.hadoop.metadata.FileStatuses;
import dev.barge.store.hadoop.metadata.Inode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;

/** A file or directory in a {@link FileSystem}, whose setters may do nothing and not say so. */
record HadoopInode(HadoopVolume volume, FileSystem files, Path path) implements Inode {
  @Override
  public AclStatus acl() throws IOException {
    return volume.call(() -> files.getAclStatus(path));
  }

  @Override
  public Map<String, byte[]> xattrs() throws IOException {
    return volume.call(() -> files.getXAttrs(path));
  }

  @Override
  public void setOwner(@Nullable String owner, @Nullable String group) throws IOException {
    volume.run(() -> files.setOwner(path, owner, group));
  }

  @Override
  public void setPermission(FsPermission permission) throws IOException {
    volume.run(() -> files.setPermission(path, permission));
  }

  @Override
  public void setTime(long modifiedMillis) throws IOException {
    volume.run(() -> files.setTimes(path, modifiedMillis, /* atime= */ -1));
  }

  @Override
  public void setAcl(List<AclEntry> entries) throws IOException {
    volume.run(() -> files.setAcl(path, entries));
  }

  @Override
  public void removeDefaultAcl() throws IOException {
    volume.run(() -> files.removeDefaultAcl(path));
  }

  @Override
  public void setXattr(String name, byte[] value) throws IOException {
    volume.run(() -> files.setXAttr(path, name, value));
  }

  @Override
  public void removeXattr(String name) throws IOException {
    volume.run(() -> files.removeXAttr(path, name));
  }

  @Override
  public boolean setReplication(short replication) throws IOException {
    return volume.call(() -> files.setReplication(path, replication));
  }

  @Override
  public Preserved ofParent() throws IOException {
    return path.isRoot()
        ? Preserved.NONE
        : FileStatuses.listed(volume.call(() -> files.getFileStatus(path.getParent())));
  }

  @Override
  public void setCoding(@Nullable String policy) throws IOException {
    if (!(files instanceof DistributedFileSystem hdfs)) {
      throw new UnsupportedOperationException("erasure coding");
    }
    if (policy == null) {
      volume.run(() -> hdfs.unsetErasureCodingPolicy(path));
    } else {
      volume.run(() -> hdfs.setErasureCodingPolicy(path, policy));
    }
  }
}
