package dev.barge.store.hadoop.hdfs;

import dev.barge.store.Names;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.HadoopErrors;
import dev.barge.store.hadoop.metadata.FileStatuses;
import dev.barge.store.hadoop.metadata.Inode;
import dev.barge.store.hadoop.metadata.InodeAttributes;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.XAttrSetFlag;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/** A file or directory, through the NameNode's own protocol. */
record HdfsInode(HdfsClient client, String path) implements Inode {

  /** {@code subject} is the path that failures are about. */
  static InodeAttributes attributes(HdfsClient client, String subject, String path) {
    String uri = client.uri(subject);
    return new InodeAttributes(
        new HdfsInode(client, path), uri, e -> HadoopErrors.translate(uri, e));
  }

  private String absolute() {
    return HdfsClient.absolute(path);
  }

  private void run(Call.Action action) throws StoreException {
    client.run(path, action);
  }

  @Override
  public AclStatus acl() throws StoreException {
    return client.call(path, () -> client.getAclStatus(absolute()));
  }

  @Override
  public Map<String, byte[]> xattrs() throws StoreException {
    return client.call(path, () -> client.getXAttrs(absolute()));
  }

  @Override
  public void setOwner(@Nullable String owner, @Nullable String group) throws StoreException {
    run(() -> client.setOwner(absolute(), owner, group));
  }

  @Override
  public void setPermission(FsPermission permission) throws StoreException {
    run(() -> client.setPermission(absolute(), permission));
  }

  @Override
  public void setTime(long modifiedMillis) throws StoreException {
    run(() -> client.setTimes(absolute(), modifiedMillis, InodeAttributes.UNCHANGED));
  }

  @Override
  public void setAcl(List<AclEntry> entries) throws StoreException {
    run(() -> client.setAcl(absolute(), entries));
  }

  @Override
  public void removeDefaultAcl() throws StoreException {
    run(() -> client.removeDefaultAcl(absolute()));
  }

  @Override
  public void setXattr(String name, byte[] value) throws StoreException {
    run(() -> client.setXAttr(absolute(), name, value, EnumSet.allOf(XAttrSetFlag.class)));
  }

  @Override
  public void removeXattr(String name) throws StoreException {
    run(() -> client.removeXAttr(absolute(), name));
  }

  @Override
  public boolean setReplication(short replication) throws StoreException {
    return client.call(path, () -> client.setReplication(absolute(), replication));
  }

  @Override
  public Preserved ofParent() throws StoreException {
    HdfsFileStatus parent = path.isEmpty() ? null : client.status(Names.parent(path));
    return parent == null ? Preserved.NONE : FileStatuses.listed((FileStatus) parent);
  }

  @Override
  public void setCoding(@Nullable String policy) throws StoreException {
    if (policy == null) {
      run(() -> client.unsetErasureCodingPolicy(absolute()));
    } else {
      run(() -> client.setErasureCodingPolicy(absolute(), policy));
    }
  }
}
