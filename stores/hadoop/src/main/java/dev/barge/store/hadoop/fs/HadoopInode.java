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
record HadoopInode(HadoopFsAdapter fs, FileSystem files, Path path) implements Inode {
  @Override
  public AclStatus acl() throws IOException {
    return fs.call(() -> files.getAclStatus(path));
  }

  @Override
  public Map<String, byte[]> xattrs() throws IOException {
    return fs.call(() -> files.getXAttrs(path));
  }

  @Override
  public void setOwner(@Nullable String owner, @Nullable String group) throws IOException {
    fs.run(() -> files.setOwner(path, owner, group));
  }

  @Override
  public void setPermission(FsPermission permission) throws IOException {
    fs.run(() -> files.setPermission(path, permission));
  }

  @Override
  public void setTime(long modifiedMillis) throws IOException {
    fs.run(() -> files.setTimes(path, modifiedMillis, /* atime= */ -1));
  }

  @Override
  public void setAcl(List<AclEntry> entries) throws IOException {
    fs.run(() -> files.setAcl(path, entries));
  }

  @Override
  public void removeDefaultAcl() throws IOException {
    fs.run(() -> files.removeDefaultAcl(path));
  }

  @Override
  public void setXattr(String name, byte[] value) throws IOException {
    fs.run(() -> files.setXAttr(path, name, value));
  }

  @Override
  public void removeXattr(String name) throws IOException {
    fs.run(() -> files.removeXAttr(path, name));
  }

  @Override
  public boolean setReplication(short replication) throws IOException {
    return fs.call(() -> files.setReplication(path, replication));
  }

  @Override
  public Preserved ofParent() throws IOException {
    return path.isRoot()
        ? Preserved.NONE
        : FileStatuses.listed(fs.call(() -> files.getFileStatus(path.getParent())));
  }

  @Override
  public void setCoding(@Nullable String policy) throws IOException {
    if (!(files instanceof DistributedFileSystem hdfs)) {
      throw new UnsupportedOperationException("erasure coding");
    }
    if (policy == null) {
      fs.run(() -> hdfs.unsetErasureCodingPolicy(path));
    } else {
      fs.run(() -> hdfs.setErasureCodingPolicy(path, policy));
    }
  }
}
