package dev.barge.testkit.site;

import dev.barge.testkit.store.FileSite;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** A directory in the shared HDFS, reached as its superuser. */
public class HdfsSite extends FileSite {
  private final FileSystem files;
  private final String cluster;
  private final String root;

  public static HdfsSite create() throws IOException {
    return new HdfsSite("site-" + UUID.randomUUID());
  }

  public HdfsSite(String name) throws IOException {
    this(Servers.hdfs().fileSystem(), Servers.hdfs().uri().toString(), name);
  }

  /** The same in another cluster, given by a client and by its URI. */
  public HdfsSite(FileSystem files, String cluster, String name) throws IOException {
    this.files = files;
    this.cluster = cluster;
    root = "/" + name + "/";
    makeDirectory("");
  }

  public String absolute(String name) {
    return root + name;
  }

  private org.apache.hadoop.fs.Path path(String name) {
    return new org.apache.hadoop.fs.Path(null, null, absolute(name));
  }

  @Override
  public String uri(String name) {
    return cluster + absolute(name);
  }

  @Override
  public void put(String name, byte[] bytes) throws IOException {
    try (OutputStream out = files.create(path(name))) {
      out.write(bytes);
    }
  }

  @Override
  public void makeDirectory(String name) throws IOException {
    files.mkdirs(path(name));
  }

  @Override
  public byte[] bytes(String name) throws IOException {
    try (InputStream in = files.open(path(name))) {
      return in.readAllBytes();
    }
  }

  @Override
  public List<String> names() throws IOException {
    List<String> names = new ArrayList<>();
    collect("", names);
    return names;
  }

  private void collect(String directory, List<String> names) throws IOException {
    for (FileStatus status : files.listStatus(path(directory))) {
      String name = directory + status.getPath().getName() + (status.isDirectory() ? "/" : "");
      names.add(name);
      if (status.isDirectory()) {
        collect(name, names);
      }
    }
  }

  @Override
  public String mode(String name) throws IOException {
    return Integer.toOctalString(files.getFileStatus(path(name)).getPermission().toShort());
  }

  @Override
  public void setMode(String name, String mode) throws IOException {
    files.setPermission(path(name), new FsPermission(Short.parseShort(mode, 8)));
  }

  public void setGroup(String name, String group) throws IOException {
    files.setOwner(path(name), null, group);
  }
}
