package dev.barge.testkit.yarn;

import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationsRequest;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * The process behind the testkit's {@code YarnCluster}: a ResourceManager, NodeManagers and a
 * history server. It uses only what Hadoop 2.7 and 3.5 share. Answers each line with the state of
 * all applications, until its input ends.
 */
public final class YarnServers {
  private static final String ADDRESSES =
      "(yarn\\.resourcemanager|mapreduce\\.jobhistory)\\.((scheduler|webapp)\\.)?address";

  private YarnServers() {}

  /** Takes the number of NodeManagers, and the file for the addresses that clients need. */
  @SuppressWarnings("CatchAndPrintStackTrace") // Standard error is the log.
  public static void main(String[] arguments) {
    PrintStream answers = System.out;
    System.setOut(System.err);
    try {
      serve(Integer.parseInt(arguments[0]), new File(arguments[1]), answers);
    } catch (Throwable e) {
      e.printStackTrace();
    }
    // The servers' threads would keep the process alive, and their data is of no further use.
    Runtime.getRuntime().halt(0);
  }

  private static void serve(int nodes, File addresses, PrintStream answers) throws Exception {
    Configuration.addDefaultResource("hdfs-site.xml");
    Configuration site = new YarnConfiguration();
    if (UserGroupInformation.isSecurityEnabled()) {
      UserGroupInformation.loginUserFromKeytab(
          site.get(YarnConfiguration.RM_PRINCIPAL), site.get(YarnConfiguration.RM_KEYTAB));
    }
    MiniMRYarnCluster cluster = new MiniMRYarnCluster("yarn", nodes);
    cluster.init(site);
    cluster.start();
    while (!cluster.waitForNodeManagersToConnect(10_000)) {
      System.err.println("Waiting for NodeManagers");
    }
    // Not the rest, with which MapReduce would give containers the client's class path.
    Configuration forClients = new Configuration(false);
    for (Map.Entry<String, String> setting : cluster.getConfig()) {
      if (setting.getKey().matches(ADDRESSES)) {
        forClients.set(setting.getKey(), setting.getValue());
      }
    }
    try (OutputStream out = Files.newOutputStream(addresses.toPath())) {
      forClients.writeXml(out);
    }
    answers.println("ready");
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    while (requests.readLine() != null) {
      answers.println(applications(cluster));
    }
    // Containers are in sessions of their own, and would outlive this process.
    for (int i = 0; i < nodes; i++) {
      if (!cluster.getNodeManager(i).getNMContext().getContainers().isEmpty()) {
        cluster.getNodeManager(i).stop();
      }
    }
  }

  private static String applications(MiniMRYarnCluster cluster) throws YarnException {
    StringJoiner all = new StringJoiner("\t");
    for (ApplicationReport report :
        cluster
            .getResourceManager()
            .getClientRMService()
            .getApplications(GetApplicationsRequest.newInstance())
            .getApplicationList()) {
      all.add(
          report.getApplicationId()
              + " "
              + report.getYarnApplicationState()
              + " "
              + report.getFinalApplicationStatus()
              + " "
              + report.getQueue());
    }
    return all.toString();
  }
}
