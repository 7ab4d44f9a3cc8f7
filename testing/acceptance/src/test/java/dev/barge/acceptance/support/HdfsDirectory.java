package dev.barge.acceptance.support;

import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.site.Servers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** A new directory in HDFS, reached with Hadoop's own client. */
public record HdfsDirectory(HdfsCluster cluster, String root) {
  public static HdfsDirectory create() throws IOException {
    return create(Servers.hdfs());
  }

  public static HdfsDirectory create(HdfsCluster cluster) throws IOException {
    HdfsDirectory directory = new HdfsDirectory(cluster, "/" + UUID.randomUUID());
    directory.client().mkdirs(directory.path(""));
    return directory;
  }

  public DistributedFileSystem client() {
    return cluster.fileSystem();
  }

  public org.apache.hadoop.fs.Path path(String name) {
    return new org.apache.hadoop.fs.Path(root + "/" + name);
  }

  public String uri(String name) {
    return cluster.uri() + root + "/" + name;
  }

  /** Writes a file, and returns its URI. */
  public String write(String name, byte[] bytes) throws IOException {
    try (OutputStream out = client().create(path(name))) {
      out.write(bytes);
    }
    return uri(name);
  }

  public byte[] read(String name) throws IOException {
    try (InputStream in = client().open(path(name))) {
      return in.readAllBytes();
    }
  }

  /** What the directory holds, hidden files included. */
  public List<String> names() throws IOException {
    return Stream.of(client().listStatus(path("")))
        .map(status -> status.getPath().getName())
        .toList();
  }

  public List<Long> blockLengths(String name) throws IOException {
    return Stream.of(client().getFileBlockLocations(path(name), 0, Long.MAX_VALUE))
        .map(BlockLocation::getLength)
        .toList();
  }
}
