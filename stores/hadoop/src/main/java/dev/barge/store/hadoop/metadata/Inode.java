package dev.barge.store.hadoop.metadata;

import dev.barge.store.Preserved;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** Hadoop's calls for the attributes of one file or directory, by whichever protocol. */
public interface Inode {
  AclStatus acl() throws IOException;

  /** An empty value may be null. */
  Map<String, byte[]> xattrs() throws IOException;

  /** What is null stays as it is. */
  void setOwner(@Nullable String owner, @Nullable String group) throws IOException;

  void setPermission(FsPermission permission) throws IOException;

  void setTime(long modifiedMillis) throws IOException;

  void setAcl(List<AclEntry> entries) throws IOException;

  void removeDefaultAcl() throws IOException;

  void setXattr(String name, byte[] value) throws IOException;

  void removeXattr(String name) throws IOException;

  /** False if it is not a replicated file. */
  boolean setReplication(short replication) throws IOException;

  /** What its parent lists. Nothing for the root. */
  Preserved ofParent() throws IOException;

  /** Gives a directory a policy of its own, or with null takes that away. */
  void setCoding(@Nullable String policy) throws IOException;
}
