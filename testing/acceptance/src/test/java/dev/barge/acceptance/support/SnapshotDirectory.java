package dev.barge.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Names;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** A snapshottable directory. The source is {@code src} in it, so files can come and go unseen. */
public final class SnapshotDirectory {
  public final HdfsSite site;
  public final DistributedFileSystem files;

  public SnapshotDirectory(HdfsSite site) throws IOException {
    this(site, Servers.hdfs().fileSystem());
  }

  public SnapshotDirectory(HdfsSite site, DistributedFileSystem files) throws IOException {
    this.site = site;
    this.files = files;
    site.makeDirectory("src");
    files.allowSnapshot(root());
  }

  public Path root() {
    return new Path(site.absolute(""));
  }

  /** "../x" is beside the source. */
  public Path path(String name) {
    return new Path(site.absolute("src/" + name));
  }

  public String uri() {
    return site.uri("src");
  }

  public SortedMap<String, String> tree() throws IOException {
    return site.tree("src/");
  }

  /** Makes files that hold their own names, and a directory for a name that ends in a slash. */
  public SnapshotDirectory with(String... names) throws IOException {
    for (String name : names) {
      if (name.endsWith("/")) {
        files.mkdirs(path(name));
      } else {
        put(name, name);
      }
    }
    return this;
  }

  public void put(String name, String text) throws IOException {
    try (OutputStream out = files.create(path(name))) {
      out.write(text.getBytes(UTF_8));
    }
  }

  public void append(String name, String text) throws IOException {
    startAppending(name, text).close();
  }

  /** DataNodes have the text, but the file stays open. */
  public FSDataOutputStream startAppending(String name, String text) throws IOException {
    FSDataOutputStream out =
        files.exists(path(name)) ? files.append(path(name)) : files.create(path(name));
    out.write(text.getBytes(UTF_8));
    out.hflush();
    return out;
  }

  public void rename(String from, String to) throws IOException {
    files.mkdirs(path(Names.parent(to)));
    assertThat(files.rename(path(from), path(to))).isTrue();
  }

  public void delete(String name) throws IOException {
    assertThat(files.delete(path(name), true)).isTrue();
  }

  public void snapshot(String name) throws IOException {
    files.createSnapshot(root(), name);
  }

  public List<String> snapshots() throws IOException {
    return Stream.of(files.listStatus(new Path(root(), ".snapshot")))
        .map(status -> status.getPath().getName())
        .toList();
  }
}
