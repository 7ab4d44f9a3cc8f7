package dev.barge.testkit.site;

import dev.barge.testkit.CephServer;
import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.MinioServer;
import dev.barge.testkit.SeaweedServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The real servers, started on first use and shared by all tests, which keep to their own paths.
 */
public final class Servers {
  /** Small, so that files of a few tens of MiB have many blocks and several chunks. */
  public static final long HDFS_BLOCK_BYTES = 4 << 20;

  private static @Nullable HdfsCluster hdfs;
  private static @Nullable MinioServer minio;
  private static @Nullable SeaweedServer seaweed;
  private static @Nullable CephServer ceph;

  private Servers() {}

  public static synchronized HdfsCluster hdfs() {
    try {
      if (hdfs == null) {
        hdfs =
            HdfsCluster.start(
                directory("hdfs"), Map.of("dfs.blocksize", Long.toString(HDFS_BLOCK_BYTES)));
      }
      return hdfs;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** In a JVM with Kerberos, no cluster can run without it. */
  static synchronized void useAsHdfs(HdfsCluster secured) {
    hdfs = secured;
  }

  /** Skips the calling test where MinIO is not installed. */
  public static synchronized MinioServer minio() {
    try {
      if (minio == null) {
        minio = MinioServer.start(directory("minio"));
        Runtime.getRuntime().addShutdownHook(new Thread(minio::close));
      }
      return minio;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Skips the calling test where SeaweedFS is not installed. */
  public static synchronized SeaweedServer seaweed() throws IOException {
    if (seaweed == null) {
      seaweed = SeaweedServer.start(directory("seaweed"));
    }
    return seaweed;
  }

  /** Skips the calling test where Ceph is not installed. */
  public static synchronized CephServer ceph() throws IOException {
    if (ceph == null) {
      ceph = CephServer.start(directory("ceph"));
    }
    return ceph;
  }

  /** Under the compiled tests, which every build clears. */
  public static Path directory(String name) throws IOException {
    return Files.createTempDirectory(Path.of("target/test-classes").toAbsolutePath(), name);
  }
}
