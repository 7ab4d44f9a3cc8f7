package dev.barge.testkit.site;

import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.qjournal.server.JournalNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.jspecify.annotations.Nullable;

/** An active NameNode and an observer that lags, started on first use and shared by all tests. */
public final class ObserverCluster {
  public static final String PROVIDERS = "org.apache.hadoop.hdfs.server.namenode.ha.";
  private static final int OBSERVER = 0;
  private static final int ACTIVE = 1;

  private static @Nullable MiniDFSCluster cluster;
  private static @Nullable FileSystem client;

  private ObserverCluster() {}

  public static synchronized MiniDFSCluster cluster() throws IOException {
    if (cluster == null) {
      String dir = Servers.directory("observed").toString();
      Configuration server = new HdfsConfiguration();
      server.set("hadoop.tmp.dir", dir + "/tmp");
      server.set(MiniDFSCluster.HDFS_MINIDFS_BASEDIR, dir);
      server.set("dfs.datanode.hostname", "127.0.0.1");
      server.set("dfs.blocksize", Long.toString(Servers.HDFS_BLOCK_BYTES));
      server.set("dfs.namenode.fs-limits.min-block-size", "0");
      server.set("dfs.replication", "1");
      server.set("dfs.namenode.state.context.enabled", "true");
      server.set("dfs.ha.tail-edits.in-progress", "true");
      server.set("dfs.ha.tail-edits.period", "1s");
      server.set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10");
      server.set("dfs.client.block.write.locateFollowingBlock.retries", "12");
      server.set("dfs.namenode.shared.edits.dir", startJournal(server, dir));
      cluster =
          new MiniDFSCluster.Builder(server)
              .nnTopology(MiniDFSNNTopology.simpleHATopology())
              .manageNameDfsSharedDirs(false)
              .build();
      cluster.waitActive();
      cluster.transitionToActive(ACTIVE);
      cluster.transitionToObserver(OBSERVER);
      client = FileSystem.newInstance(URI.create(active()), server);
    }
    return cluster;
  }

  /** An observer follows the edits of a segment that is still open, which takes a JournalNode. */
  private static String startJournal(Configuration server, String dir) throws IOException {
    Configuration settings = new Configuration(server);
    settings.set("dfs.journalnode.edits.dir", dir + "/journal");
    settings.set("dfs.journalnode.rpc-address", "127.0.0.1:0");
    settings.set("dfs.journalnode.http-address", "127.0.0.1:0");
    settings.set("dfs.journalnode.enable.sync", "false");
    DefaultMetricsSystem.setMiniClusterMode(true);
    JournalNode journal = new JournalNode();
    journal.setConf(settings);
    journal.start();
    return "qjournal://127.0.0.1:" + journal.getBoundIpcAddress().getPort() + "/ns";
  }

  static String active() throws IOException {
    return "hdfs://127.0.0.1:" + cluster().getNameNodePort(ACTIVE);
  }

  public static void awaitObserver() throws IOException, InterruptedException {
    cluster().getNamesystem(OBSERVER).getEditLogTailer().doTailEdits();
  }

  /** A new directory, by the active NameNode's address. */
  public static HdfsSite direct() throws IOException {
    String uri = active();
    return new HdfsSite(Objects.requireNonNull(client), uri, "s" + UUID.randomUUID());
  }

  /** The same directory by its nameservice, with the site's settings for observer reads. */
  public static Site by(String scheme, HdfsSite site) throws IOException {
    Map<String, String> settings = new HashMap<>();
    settings.put("dfs.nameservices", "ns");
    settings.put("dfs.ha.namenodes.ns", "nn0,nn1");
    settings.put("dfs.client.failover.proxy.provider.ns", PROVIDERS + "ObserverReadProxyProvider");
    for (int i = 0; i < 2; i++) {
      settings.put(
          "dfs.namenode.rpc-address.ns.nn" + i, "127.0.0.1:" + cluster().getNameNodePort(i));
      settings.put(
          "dfs.namenode.http-address.ns.nn" + i,
          "127.0.0.1:" + cluster().getNameNode(i).getHttpAddress().getPort());
    }
    settings.put("fs.viewfs.mounttable.ns.linkFallback", "hdfs://ns/");
    return new AliasSite(site, scheme + "://ns" + site.absolute(""), settings);
  }
}
