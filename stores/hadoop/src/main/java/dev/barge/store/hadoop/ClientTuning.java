package dev.barge.store.hadoop;

import dev.barge.store.ResourceBudget;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** The settings that Barge gives every client of HDFS. */
public final class ClientTuning {
  /** Hadoop's own number. */
  private static final int STRIPE_READERS = 18;

  private static final Map<String, String> DEFAULTS =
      Map.of(
          // The default first wait of 400 ms would be most of a small file's time.
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms",
          "10",
          "dfs.client.block.write.locateFollowingBlock.retries",
          "12",
          "dfs.client.socketcache.capacity",
          Integer.toString(Math.min(512, ResourceBudget.idleConnections() / 2)),
          // Short enough to fail over from a dead NameNode before first contact times out.
          "ipc.client.connect.timeout",
          "5000",
          "ipc.client.connect.max.retries",
          "0",
          "ipc.client.connect.max.retries.on.timeouts",
          "0",
          "dfs.client.write.max-packets-in-flight",
          "32");

  private ClientTuning() {}

  /** Sets up any client of HDFS to be quick, and to check all that it moves. */
  public static void apply(Configuration configuration) {
    expectPipelines(1);
    DEFAULTS.forEach(configuration::setIfUnset);
    NameNodes.avoidStaleReads(configuration);
    configuration.setIfUnset(
        "dfs.client.read.striped.threadpool.size",
        Integer.toString(Math.min(STRIPE_READERS, ResourceBudget.tasks())));
    configuration.set("dfs.checksum.combine.mode", "COMPOSITE_CRC");
    // Copies are verified by the CRCs of their packets, so these cannot be turned off.
    if (configuration.getTrimmed("dfs.checksum.type", "").equalsIgnoreCase("NULL")) {
      configuration.set("dfs.checksum.type", "CRC32C");
    }
    configuration.setBoolean("dfs.client.read.shortcircuit.skip.checksum", false);
  }

  /** A pipeline has a socket, and two threads that each wait in a selector of two open files. */
  public static void expectPipelines(int ofOneFile) {
    ResourceBudget.expectStreamsOf(5 * ofOneFile, 2 * ofOneFile);
  }
}
