package dev.barge.shim;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Connects to the ResourceManager. */
final class Yarn {
  private Yarn() {}

  /** A client that gives up within half a minute, where Hadoop's would try for hours. */
  static YarnClient connect(Configuration site) {
    Configuration failFast = new YarnConfiguration(site);
    failFast.setLong(
        YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS,
        Math.min(
            10_000, site.getLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 10_000)));
    failFast.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 1000);
    failFast.setInt("ipc.client.connect.max.retries", 0);
    failFast.setInt("ipc.client.connect.max.retries.on.timeouts", 0);
    failFast.setInt("ipc.client.connect.timeout", 2000);
    failFast.setBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false);
    YarnClient client = YarnClient.createYarnClient();
    client.init(failFast);
    client.start();
    return client;
  }

  /** As a first call, this finds out whether there is a cluster to submit to. */
  static List<NodeReport> nodes(YarnClient yarn) throws IOException, YarnException {
    try {
      return yarn.getNodeReports(NodeState.RUNNING);
    } catch (IOException e) {
      throw new IOException("Cannot use YARN's ResourceManager: " + Diagnostics.of(e), e);
    }
  }

  /** Does nothing unless the login is from a keytab, and near its end. */
  static void keepLoggedIn() throws IOException {
    UserGroupInformation.getLoginUser().checkTGTAndReloginFromKeytab();
  }
}
