package dev.barge.testkit.site;

import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.HdfsRouter;
import dev.barge.testkit.HdfsRouter.Release;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.util.SequentialNumber;
import org.jspecify.annotations.Nullable;

/** Two subclusters and a router of each release, started on first use and shared by all tests. */
public final class Federation {
  /** The most names in a NameNode's page. With locations, it is also the most replicas. */
  public static final int PAGE = 30;

  /** Routers mix up files of one id, which would spoil what the tests themselves write. */
  public static final long FILE_IDS_APART = 1_000_000;

  private static final Map<String, String> MOUNTS =
      Map.of(
          "/single", "HASH ns0",
          "/hash", "HASH ns0 ns1",
          "/hash_all", "HASH_ALL ns0 ns1",
          "/random", "RANDOM ns0 ns1");

  private static final List<HdfsCluster> SUBCLUSTERS = new ArrayList<>();
  private static final Map<Release, HdfsRouter> ROUTERS = new EnumMap<>(Release.class);
  private static @Nullable FileSystem client;

  private Federation() {}

  public static synchronized HdfsCluster subcluster(int index) throws IOException {
    while (SUBCLUSTERS.size() < 2) {
      HdfsCluster started =
          HdfsCluster.start(
              Servers.directory("subcluster"),
              Map.of(
                  "dfs.blocksize", Long.toString(Servers.HDFS_BLOCK_BYTES),
                  "dfs.ls.limit", Integer.toString(PAGE),
                  "dfs.namenode.safemode.extension", "0"));
      for (String mount : MOUNTS.keySet()) {
        started.fileSystem().mkdirs(new Path(mount));
      }
      SUBCLUSTERS.add(started);
      skipFileIds(started, SUBCLUSTERS.size() * FILE_IDS_APART);
    }
    return SUBCLUSTERS.get(index);
  }

  /** Returns the last id that is used up then. */
  public static long skipFileIds(HdfsCluster cluster, long upTo) {
    FSDirectory directory = cluster.cluster().getNamesystem().getFSDirectory();
    try {
      Field ids = FSDirectory.class.getDeclaredField("inodeId");
      ids.setAccessible(true);
      ((SequentialNumber) ids.get(directory)).setIfGreater(upTo);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The NameNode keeps its ids elsewhere", e);
    }
    return directory.getLastInodeId();
  }

  /** It ends with this process. */
  static synchronized HdfsRouter router(Release release) throws IOException {
    if (!ROUTERS.containsKey(release)) {
      ROUTERS.put(
          release,
          HdfsRouter.start(
              release,
              Servers.directory("router"),
              List.of(subcluster(0).cluster(), subcluster(1).cluster()),
              MOUNTS));
    }
    return ROUTERS.get(release);
  }

  /**
   * A new directory in a mount. Tests see it through the newer router, whose listings are whole.
   */
  public static synchronized HdfsSite site(Release release, String mount) throws IOException {
    if (client == null) {
      Configuration settings = new Configuration(subcluster(0).fileSystem().getConf());
      client = FileSystem.newInstance(router(Release.V3_4).uri(), settings);
    }
    return new HdfsSite(client, router(release).uri().toString(), mount + "/s" + UUID.randomUUID());
  }

  /** The same directory in one subcluster. */
  public static HdfsSite part(HdfsSite site, int index) throws IOException {
    HdfsCluster cluster = subcluster(index);
    String root = site.absolute("");
    return new HdfsSite(
        cluster.fileSystem(), cluster.uri().toString(), root.substring(1, root.length() - 1));
  }

  /** The same directory by another scheme. */
  public static Site by(String scheme, Release release, HdfsSite site) throws IOException {
    // A router's WebHDFS does not tell the cluster's.
    Map<String, String> blockSize =
        Map.of("dfs.blocksize", Long.toString(Servers.HDFS_BLOCK_BYTES));
    return scheme.equals("webhdfs")
        ? new AliasSite(site, router(release).webUri() + site.absolute(""), blockSize)
        : AliasSite.by(scheme, site);
  }
}
