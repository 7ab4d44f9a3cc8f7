package dev.barge.testkit;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** A real NameNode and one DataNode in this process, listening on 127.0.0.1 only. */
public final class HdfsCluster implements AutoCloseable {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "dfs.replication", "1",
          "dfs.datanode.hostname", "127.0.0.1",
          // Let tests make files of many blocks from a few bytes.
          "dfs.namenode.fs-limits.min-block-size", "0",
          "dfs.block.scanner.volume.bytes.per.second", "0",
          // By default, close() sleeps 400 ms whenever it overtakes the DataNode's block report.
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10",
          "dfs.client.block.write.locateFollowingBlock.retries", "12");

  private final MiniDFSCluster cluster;
  private final DistributedFileSystem fileSystem;

  private HdfsCluster(MiniDFSCluster cluster) throws IOException {
    this.cluster = cluster;
    this.fileSystem = cluster.getFileSystem();
  }

  /** Formats and starts a cluster under {@code dir}. {@code conf} overrides the defaults. */
  public static HdfsCluster start(Path dir, Map<String, String> conf) throws IOException {
    return start(dir, conf, 0);
  }

  /** The same with the NameNode on {@code port}, or on any free port if that is 0. */
  public static HdfsCluster start(Path dir, Map<String, String> conf, int port) throws IOException {
    Path root = dir.toAbsolutePath();
    Configuration settings = new HdfsConfiguration();
    settings.set("hadoop.tmp.dir", root.resolve("tmp").toString());
    DEFAULTS.forEach(settings::set);
    conf.forEach(settings::set);
    MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(settings, root.toFile())
            .nameNodePort(port)
            .numDataNodes(1)
            .build();
    try {
      cluster.waitActive();
      return new HdfsCluster(cluster);
    } catch (IOException | RuntimeException e) {
      cluster.shutdown();
      throw e;
    }
  }

  /** {@code hdfs://127.0.0.1:PORT}, with no trailing slash. */
  public URI uri() {
    return URI.create("hdfs://127.0.0.1:" + cluster.getNameNodePort());
  }

  /** A superuser's client, which the cluster owns and closes. */
  public DistributedFileSystem fileSystem() {
    return fileSystem;
  }

  public MiniDFSCluster cluster() {
    return cluster;
  }

  @Override
  public void close() {
    cluster.shutdown();
  }
}
