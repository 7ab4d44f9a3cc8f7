package dev.barge.store.hadoop.metadata;

import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeChange;
import dev.barge.store.AttributeText;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclEntryScope;
import org.apache.hadoop.fs.permission.AclEntryType;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * Reads and sets the attributes of one file or directory in any of Hadoop's file systems. Failures
 * are reported as the URI's.
 */
public record InodeAttributes(
    Inode inode, String uri, Function<Exception, StoreException> explain) {
  private static final int SET_ID = 06000;
  private static final int OTHERS = 0007;

  /** The policy that exempts a directory from the one above it. */
  private static final String REPLICATED = "replication";

  /** As an argument of setTimes. */
  public static final long UNCHANGED = -1;

  /** Connectors to object stores also show their headers as extended attributes. */
  private static final Pattern XATTR = Pattern.compile("(?s)(?:user|trusted|security|raw)\\..+");

  /** Adds to the listed values those of the wanted ones that take a call. */
  public Preserved complete(Preserved listed, Set<Attribute> wanted) throws StoreException {
    Preserved values = listed;
    for (Attribute attribute : List.of(Attribute.ACL, Attribute.XATTR)) {
      if (wanted.contains(attribute) && !listed.has(attribute)) {
        values = values.with(attribute, ask(attribute, Objects.requireNonNull(listed.mode())));
      }
    }
    return values;
  }

  /**
   * The listed access, less what an ACL denies to anyone, since a copy has no ACL to deny it. Takes
   * a call only for an entry that has an ACL, and whose mode gives rights to all.
   */
  public @Nullable Access access(Entry entry) throws StoreException {
    Access listed = entry.access();
    if (listed == null || !mayDeny(entry, listed)) {
      return listed;
    }
    int others = listed.mode() & OTHERS;
    for (AclEntry grant : HdfsAcls.entries(ask(Attribute.ACL, listed.mode()), listed.mode())) {
      boolean isOwner = grant.getType() == AclEntryType.USER && grant.getName() == null;
      if (grant.getScope() == AclEntryScope.ACCESS && !isOwner) {
        others &= new FsPermission(FsAction.NONE, FsAction.NONE, grant.getPermission()).toShort();
      }
    }
    return new Access((listed.mode() & ~OTHERS) | others, null);
  }

  /** An entry that was listed with no attributes may have an ACL too. */
  private static boolean mayDeny(Entry entry, Access listed) {
    return (listed.modeInAnyGroup() & OTHERS) != 0
        && (entry.hasAcl() || (listed.group() == null && entry.listed().isEmpty()));
  }

  private String ask(Attribute attribute, int mode) throws StoreException {
    try {
      return attribute == Attribute.ACL ? HdfsAcls.text(inode.acl(), mode) : xattrs();
    } catch (UnsupportedOperationException e) {
      return AttributeText.NONE;
    } catch (IOException | RuntimeException e) {
      StoreException failure = explain.apply(e);
      if (failure.reason().matches(".*dfs\\.namenode\\.(?:xattrs|acls)\\.enabled.*")) {
        return AttributeText.NONE;
      }
      throw attribute.blame(uri, failure.vanishedIfMissing(uri));
    }
  }

  private String xattrs() throws IOException {
    Map<String, byte[]> xattrs = new HashMap<>();
    inode.xattrs().forEach((name, value) -> xattrs.put(name, value == null ? new byte[0] : value));
    xattrs.keySet().removeIf(name -> !XATTR.matcher(name).matches());
    return AttributeText.ofXattrs(xattrs);
  }

  /** Changes what differs. {@code now} has the extended attributes, if any are wanted. */
  public void apply(boolean isDirectory, Preserved now, Preserved wanted) throws StoreException {
    Integer mode = wanted.mode();
    if (mode != null && (mode & SET_ID) != 0) {
      throw Attribute.MODE.cannotKeep(uri, "HDFS has no set-user-id or set-group-id bit.");
    }
    new AttributeChange(
            uri,
            now,
            wanted,
            (attribute, values) -> {
              try {
                set(isDirectory, now, attribute, values);
              } catch (IOException | RuntimeException e) {
                throw refusal(e);
              }
            })
        .apply();
  }

  /** The NameNode refuses some with a plain IOException, which elsewhere means "try again". */
  private StoreException refusal(Exception error) {
    StoreException failure = explain.apply(error);
    return failure.kind() == Kind.UNAVAILABLE
            && failure.reason().matches("(?s).*(?:XAttr|replication factor).*")
        ? StoreException.invalid(failure.subject(), failure.reason())
        : failure;
  }

  private void set(boolean isDirectory, Preserved now, Attribute attribute, Preserved values)
      throws IOException {
    String text = values.required(attribute);
    switch (attribute) {
      case OWNER -> inode.setOwner(AttributeText.name(text), null);
      case GROUP -> inode.setOwner(null, AttributeText.name(text));
      case MODE -> inode.setPermission(new FsPermission(Short.parseShort(text, 8)));
      case TIMES -> setTime(Long.parseLong(text));
      case ACL -> {
        // Setting an ACL leaves the default entries if the new one has none.
        if (isDirectory
            && !AttributeText.NONE.equals(now.get(Attribute.ACL))
            && !text.contains("default:")) {
          inode.removeDefaultAcl();
        }
        inode.setAcl(HdfsAcls.entries(text, Objects.requireNonNull(values.mode())));
      }
      case XATTR -> setXattrs(now.required(Attribute.XATTR), text);
      case REPLICATION -> {
        if (!inode.setReplication(Short.parseShort(text))) {
          throw StoreException.invalid(uri, "only a replicated file has one.");
        }
      }
      case EC -> setCoding(text);
      case BLOCKSIZE, CHECKSUM -> throw new IllegalArgumentException("Set only at creation");
    }
  }

  /** A directory gets a policy of its own only if it would not inherit the right one. */
  private void setCoding(String text) throws IOException {
    if (text.equals(inode.ofParent().get(Attribute.EC))) {
      inode.setCoding(null);
    } else {
      inode.setCoding(text.equals(AttributeText.NONE) ? REPLICATED : AttributeText.name(text));
    }
  }

  public void setTime(long millis) throws StoreException {
    // A NameNode takes every one of these as "unchanged".
    if (millis < 0) {
      throw StoreException.invalid(uri, "Hadoop has no times before 1970.");
    }
    try {
      inode.setTime(millis);
    } catch (IOException | RuntimeException e) {
      throw explain.apply(e);
    }
  }

  private void setXattrs(String before, String after) throws IOException {
    Map<String, byte[]> old = AttributeText.xattrs(before);
    Map<String, byte[]> wanted = AttributeText.xattrs(after);
    for (String name : old.keySet()) {
      if (!wanted.containsKey(name)) {
        inode.removeXattr(name);
      }
    }
    for (Map.Entry<String, byte[]> xattr : wanted.entrySet()) {
      if (!Arrays.equals(xattr.getValue(), old.get(xattr.getKey()))) {
        inode.setXattr(xattr.getKey(), xattr.getValue());
      }
    }
  }

  /** What every file system lists. A name that it does not know is left out. */
  public static Preserved listed(String owner, String group, int mode, long modifiedMillis) {
    return Preserved.of(
        Map.of(
            Attribute.OWNER,
            AttributeText.ofName(owner),
            Attribute.GROUP,
            AttributeText.ofName(group),
            Attribute.MODE,
            AttributeText.ofMode(mode & 01777),
            Attribute.TIMES,
            Long.toString(modifiedMillis)));
  }
}
