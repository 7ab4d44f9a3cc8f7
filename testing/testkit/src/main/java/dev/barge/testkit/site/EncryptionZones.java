package dev.barge.testkit.site;

import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.KeyServer;
import java.io.IOException;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A cluster with a real key server, which makes places inside and outside encryption zones. */
public record EncryptionZones(HdfsCluster cluster, KeyServer keyServer) {
  /** A key that anyone may use. */
  public static final String COMMON = "common";

  /** A key that only alice and the superuser may use. */
  public static final String ALICES = "alices";

  private static @Nullable EncryptionZones shared;

  /** Without Kerberos. It starts on first use. */
  public static synchronized EncryptionZones shared() throws IOException {
    if (shared == null) {
      KeyServer keyServer =
          new KeyServer(
              Servers.directory("kms"),
              Map.of(ALICES, "alice," + System.getProperty("user.name")),
              Map.of());
      Map<String, String> settings =
          Map.of(
              "hadoop.security.key.provider.path",
              keyServer.uri(),
              "dfs.blocksize",
              Long.toString(Servers.HDFS_BLOCK_BYTES));
      shared = withKeys(HdfsCluster.start(Servers.directory("hdfs"), settings), keyServer);
    }
    return shared;
  }

  static EncryptionZones withKeys(HdfsCluster cluster, KeyServer keyServer) throws IOException {
    KeyProvider keys = cluster.cluster().getNamesystem().getProvider();
    try {
      for (String name : List.of(COMMON, ALICES)) {
        keys.createKey(name, new KeyProvider.Options(new Configuration()));
      }
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
    return new EncryptionZones(cluster, keyServer);
  }

  /** Any user may write there. */
  public HdfsSite plain() throws IOException {
    HdfsSite site =
        new HdfsSite(cluster.fileSystem(), cluster.uri().toString(), "s" + UUID.randomUUID());
    site.setMode("", "777");
    return site;
  }

  public HdfsSite zone(String key) throws IOException {
    HdfsSite site = plain();
    makeZone(site, "", key);
    return site;
  }

  public void makeZone(HdfsSite site, String directory, String key) throws IOException {
    site.makeDirectory(directory);
    cluster.fileSystem().createEncryptionZone(new Path(site.absolute(directory)), key);
  }
}
