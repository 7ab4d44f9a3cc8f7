package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Json;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Names;
import dev.barge.store.Preserved;
import dev.barge.store.hadoop.metadata.Inode;
import dev.barge.store.hadoop.metadata.InodeAttributes;
import dev.barge.store.hadoop.webhdfs.WebClient.Request;
import java.io.IOException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.XAttrCodec;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** A file or directory, through WebHDFS. */
record WebInode(WebClient client, String path) implements Inode {
  /** All but extended attributes, and the ACL if there is one. */
  static Preserved listed(Json status, int mode, long modifiedMillis, boolean isFile) {
    Map<Attribute, String> values =
        InodeAttributes.listed(
                status.textOrEmpty("owner"), status.textOrEmpty("group"), mode, modifiedMillis)
            .values();
    if (!status.textOrEmpty("aclBit").equals("true")) {
      values.put(Attribute.ACL, AttributeText.NONE);
    }
    boolean coded = status.textOrEmpty("ecBit").equals("true");
    values.put(
        Attribute.EC,
        coded ? AttributeText.ofName(status.textOrEmpty("ecPolicy")) : AttributeText.NONE);
    if (isFile) {
      putIfSound(values, Attribute.BLOCKSIZE, status.textOrEmpty("blockSize"));
      putIfSound(values, Attribute.REPLICATION, coded ? "" : status.textOrEmpty("replication"));
    }
    return Preserved.of(values);
  }

  private static void putIfSound(Map<Attribute, String> values, Attribute attribute, String text) {
    if (AttributeText.isSound(attribute, text)) {
      values.put(attribute, text);
    }
  }

  private void put(String op, String... namesAndValues) throws IOException {
    client.run(Request.of("PUT", op, path, namesAndValues), null);
  }

  @Override
  public AclStatus acl() throws IOException {
    Json status = client.json(Request.of("GET", "GETACLSTATUS", path)).object("AclStatus");
    if (!status.has("entries")) {
      throw new IOException("The reply is not an ACL");
    }
    AclStatus.Builder acl = new AclStatus.Builder();
    for (String entry : status.texts("entries")) {
      acl.addEntry(AclEntry.parseAclEntry(entry, /* includePermission= */ true));
    }
    return acl.build();
  }

  @Override
  public Map<String, byte[]> xattrs() throws IOException {
    Json reply = client.json(Request.of("GET", "GETXATTRS", path, "encoding", "HEX"));
    if (!reply.has("XAttrs")) {
      throw new IOException("The reply is not a list of extended attributes");
    }
    Map<String, byte[]> xattrs = new HashMap<>();
    for (Json xattr : reply.objects("XAttrs")) {
      xattrs.put(xattr.required("name"), XAttrCodec.decodeValue(xattr.textOrEmpty("value")));
    }
    return xattrs;
  }

  @Override
  public void setOwner(@Nullable String owner, @Nullable String group) throws IOException {
    if (group != null) {
      put("SETOWNER", "group", group);
    }
    if (owner != null) {
      put("SETOWNER", "owner", owner);
    }
  }

  @Override
  public void setPermission(FsPermission permission) throws IOException {
    put("SETPERMISSION", "permission", Integer.toOctalString(permission.toShort()));
  }

  @Override
  public void setTime(long modifiedMillis) throws IOException {
    put("SETTIMES", "modificationtime", Long.toString(modifiedMillis));
  }

  @Override
  public void setAcl(List<AclEntry> entries) throws IOException {
    put(
        "SETACL",
        "aclspec",
        entries.stream().map(AclEntry::toStringStable).collect(Collectors.joining(",")));
  }

  @Override
  public void removeDefaultAcl() throws IOException {
    put("REMOVEDEFAULTACL");
  }

  @Override
  public void setXattr(String name, byte[] value) throws IOException {
    String hex = "0x" + HexFormat.of().formatHex(value);
    put("SETXATTR", "xattr.name", name, "xattr.value", hex, "flag", "CREATE,REPLACE");
  }

  @Override
  public void removeXattr(String name) throws IOException {
    put("REMOVEXATTR", "xattr.name", name);
  }

  @Override
  public boolean setReplication(short replication) throws IOException {
    return client.done(
        Request.of("PUT", "SETREPLICATION", path, "replication", Short.toString(replication)));
  }

  @Override
  public Preserved ofParent() throws IOException {
    if (path.isEmpty()) {
      return Preserved.NONE;
    }
    String parent = Names.withoutSlash(Names.parent(path));
    return WebReader.entry(parent, client.status(parent)).listed();
  }

  @Override
  public void setCoding(@Nullable String policy) throws IOException {
    if (policy == null) {
      client.run(Request.of("POST", "UNSETECPOLICY", path), null);
    } else {
      put("SETECPOLICY", "ecpolicy", policy);
    }
  }
}
