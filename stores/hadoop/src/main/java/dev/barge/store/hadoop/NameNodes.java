package dev.barge.store.hadoop;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils;

/**
 * The NameNode, or the nameservice of several, that a location stands for.
 *
 * @param identity made of addresses, since two clusters may have one nameservice name
 */
public record NameNodes(URI uri, String identity) {
  private static final int DEFAULT_PORT = 8020;
  private static final String PROVIDER = "dfs.client.failover.proxy.provider.";
  private static final String PLAIN_PROVIDER =
      "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider";

  public static final String CALL_TIMEOUT = "ipc.client.rpc-timeout.ms";

  /** Also completes the settings for failing over. */
  public static NameNodes find(Location location, Configuration configuration, Settings settings)
      throws StoreException {
    String text =
        location.authority().isEmpty()
            ? HadoopSite.traced("fs.defaultFS", configuration, settings)
            : "hdfs://" + location.authority();
    if (!text.startsWith("hdfs://")) {
      throw StoreException.invalid(
          location.toString(),
          "names no NameNode, and fs.defaultFS is not an HDFS."
              + " Write hdfs://HOST:PORT/PATH, or set HADOOP_CONF_DIR.");
    }
    URI uri = URI.create("hdfs://" + URI.create(text).getAuthority());
    String name = uri.getHost();
    Collection<String> ids =
        StringUtils.getTrimmedStringCollection(
            HadoopSite.traced("dfs.ha.namenodes." + name, configuration, settings));
    if (ids.isEmpty()) {
      return new NameNodes(uri, "hdfs://" + normal(uri.getAuthority()));
    }
    SortedSet<String> addresses = new TreeSet<>();
    for (String id : ids) {
      String key = "dfs.namenode.rpc-address." + name + "." + id;
      String address = HadoopSite.traced(key, configuration, settings);
      if (address.isEmpty()) {
        throw StoreException.invalid(
            key, "is not set, though dfs.ha.namenodes." + name + " lists it. Set it to HOST:PORT.");
      }
      addresses.add(normal(address));
    }
    allowFailover(name, configuration);
    return new NameNodes(uri, "hdfs://" + String.join(",", addresses));
  }

  /**
   * An observer shows a client only that client's own writes for certain, and a job is several
   * clients: two sides, a bulk writer and workers. What it deletes rests on what they see.
   */
  static void avoidStaleReads(Configuration configuration) {
    // A router sends the reads of a client that tells it no state to the active NameNodes.
    configuration.setBoolean("dfs.client.rbf.observer.read.enable", false);
    for (Map.Entry<String, String> provider :
        configuration.getPropsWithPrefix(PROVIDER).entrySet()) {
      String name = provider.getKey();
      if (provider.getValue().contains("ObserverRead")
          && configuration.get("dfs.ha.namenodes." + name) != null) {
        configuration.set(PROVIDER + name, PLAIN_PROVIDER);
      }
      // Any provider that still reads from observers then waits for them to catch up.
      configuration.set("dfs.client.failover.observer.auto-msync-period." + name, "0");
    }
  }

  /** Users' ledgers are found by this form, so it can never change. */
  private static String normal(String address) {
    return address.toLowerCase(Locale.ROOT) + (address.contains(":") ? "" : ":" + DEFAULT_PORT);
  }

  /**
   * Failing over is left to Hadoop's client, which repeats a call under its first id. By that, the
   * new NameNode knows a create, rename or concat that the old one has already done.
   */
  private static void allowFailover(String name, Configuration configuration) {
    configuration.setIfUnset(PROVIDER + name, PLAIN_PROVIDER);
    Collection<String> services = configuration.getTrimmedStringCollection("dfs.nameservices");
    if (!services.contains(name)) {
      configuration.set("dfs.nameservices", name);
    }
    // A frozen NameNode must be left before the call is ended as stalled.
    configuration.setIfUnset(CALL_TIMEOUT, "45000");
  }
}
