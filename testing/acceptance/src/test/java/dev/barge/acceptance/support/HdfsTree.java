package dev.barge.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;

/** A new directory in HDFS, whose attributes tests set and read with Hadoop's own client. */
public final class HdfsTree {
  public static final long OLD_MILLIS = 1_234_567_890_123L;

  public final HdfsDirectory directory;
  public final DistributedFileSystem files;

  public HdfsTree() throws IOException {
    this(Servers.hdfs());
  }

  public HdfsTree(HdfsCluster cluster) throws IOException {
    directory = HdfsDirectory.create(cluster);
    files = directory.client();
  }

  /** Has every kind of attribute but erasure coding below {@code src}: 5 files, 4 directories. */
  public static HdfsTree varied() throws IOException {
    HdfsTree tree = new HdfsTree();
    for (String name : List.of("plain", "shared/acl", "locked/frozen", "locked/_SUCCESS")) {
      tree.put("src/" + name);
    }
    tree.put("src/laid out", Site.noise(3000), 2, 1024);
    tree.files.mkdirs(tree.path("src/shared/empty"));
    tree.files.setOwner(tree.path("src/plain"), "zoë o'neil", "sales+ops");
    tree.files.setOwner(tree.path("src/shared"), "alice", "analysts");
    tree.files.setOwner(tree.path("src"), "hive", "hadoop");
    tree.acl("src/shared/acl", "user:bob:rw-,group::---,group:audit:r--,other::---");
    tree.acl("src/shared", "user:bob:r-x,default:user:carol:rwx");
    tree.xattr("src/plain", "user.note", "a, b=c\n");
    tree.xattr("src/locked/frozen", "user.größe", "");
    tree.xattr("src/locked", "user.kind", "table");
    tree.mode("src/plain", "764").mode("src/shared/empty", "1777").mode("src", "751");
    tree.mode("src/locked/frozen", "400").mode("src/locked", "555");
    long millis = OLD_MILLIS;
    for (String name : tree.describe("src").keySet()) {
      tree.files.setTimes(tree.path("src" + name), millis++, -1);
    }
    return tree;
  }

  public Path path(String name) {
    return directory.path(name);
  }

  public String uri(String name) {
    return directory.uri(name);
  }

  public FileStatus status(String name) throws IOException {
    return files.getFileStatus(path(name));
  }

  public HdfsTree put(String name) throws IOException {
    directory.write(name, name.getBytes(UTF_8));
    return this;
  }

  public void put(String name, byte[] bytes, int replication, long blockBytes) throws IOException {
    try (OutputStream out = files.create(path(name), true, 4096, (short) replication, blockBytes)) {
      out.write(bytes);
    }
  }

  public HdfsTree mode(String name, String octal) throws IOException {
    files.setPermission(path(name), new FsPermission(Short.parseShort(octal, 8)));
    return this;
  }

  public String mode(String name) throws IOException {
    return Integer.toOctalString(status(name).getPermission().toShort());
  }

  public void acl(String name, String entries) throws IOException {
    files.modifyAclEntries(path(name), AclEntry.parseAclSpec(entries, true));
  }

  public void xattr(String name, String key, String value) throws IOException {
    files.setXAttr(path(name), key, value.getBytes(UTF_8));
  }

  /** The content and every attribute of a directory and of all in it, by relative name. */
  public SortedMap<String, String> describe(String top) throws IOException {
    SortedMap<String, String> tree = new TreeMap<>();
    describe(top, "", tree);
    return tree;
  }

  private void describe(String top, String name, SortedMap<String, String> tree)
      throws IOException {
    Path path = path(top + name);
    FileStatus status = files.getFileStatus(path);
    SortedMap<String, String> xattrs = new TreeMap<>();
    files
        .getXAttrs(path)
        .forEach(
            (key, value) -> xattrs.put(key, value == null ? "" : HexFormat.of().formatHex(value)));
    ErasureCodingPolicy coding = files.getErasureCodingPolicy(path);
    tree.put(
        name,
        List.of(
                status.getOwner(),
                status.getGroup(),
                status.getPermission(),
                status.getModificationTime(),
                files.getAclStatus(path).getEntries(),
                xattrs,
                status.getReplication(),
                status.getBlockSize(),
                coding == null ? "replicated" : coding.getName(),
                status.isFile() ? Site.describe(directory.read(top + name)) : "directory")
            .toString());
    if (status.isDirectory()) {
      for (FileStatus child : files.listStatus(path)) {
        describe(top, name + "/" + child.getPath().getName(), tree);
      }
    }
  }
}
