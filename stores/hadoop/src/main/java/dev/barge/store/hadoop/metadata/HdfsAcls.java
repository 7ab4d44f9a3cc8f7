package dev.barge.store.hadoop.metadata;

import dev.barge.store.AttributeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclStatus;
import org.apache.hadoop.fs.permission.AclUtil;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** Translates between HDFS's ACLs and their text, which has the entries of the mode too. */
final class HdfsAcls {
  private HdfsAcls() {}

  /** {@code mode} serves where the status has none. */
  static String text(AclStatus status, int mode) {
    FsPermission permission =
        Objects.requireNonNullElse(status.getPermission(), new FsPermission((short) mode));
    StringJoiner text = new StringJoiner(",").setEmptyValue(AttributeText.NONE);
    if (!status.getEntries().isEmpty()) {
      for (AclEntry entry : AclUtil.getAclFromPermAndEntries(permission, status.getEntries())) {
        String name = entry.getName();
        text.add(named(entry, name == null ? null : AttributeText.ofName(name)).toStringStable());
      }
    }
    return text.toString();
  }

  /** For no ACL, the entries that say no more than the mode. */
  static List<AclEntry> entries(String text, int mode) {
    if (text.equals(AttributeText.NONE)) {
      return AclUtil.getMinimalAcl(new FsPermission((short) mode));
    }
    List<AclEntry> entries = new ArrayList<>();
    for (AclEntry entry : AclEntry.parseAclSpec(text, /* includePermission= */ true)) {
      String name = entry.getName();
      entries.add(named(entry, name == null ? null : AttributeText.name(name)));
    }
    return entries;
  }

  private static AclEntry named(AclEntry entry, @Nullable String name) {
    return new AclEntry.Builder()
        .setScope(entry.getScope())
        .setType(entry.getType())
        .setName(name)
        .setPermission(entry.getPermission())
        .build();
  }
}
