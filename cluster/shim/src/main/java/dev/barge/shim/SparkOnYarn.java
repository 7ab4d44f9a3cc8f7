package dev.barge.shim;

import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.spark.SparkConf;

/** What a Spark application needs beyond Spark when YARN runs it. */
final class SparkOnYarn {
  private final String tag = "barge-" + UUID.randomUUID();
  private final Configuration site;
  private final YarnClient yarn;

  SparkOnYarn(SparkConf conf, ApplicationSpec spec) {
    site = SparkSettings.withSecrets(new YarnConfiguration(), conf, spec);
    yarn = Yarn.connect(site);
    SparkSettings.append(conf, "spark.yarn.tags", tag);
  }

  /** Has YARN distribute the archive, from beside Spark's own staging directory. */
  void stage(File archive, SparkConf conf) throws IOException, YarnException {
    Yarn.nodes(yarn);
    Path base =
        conf.contains("spark.yarn.stagingDir")
            ? new Path(
                conf.get("spark.yarn.stagingDir"),
                UserGroupInformation.getCurrentUser().getShortUserName())
            : FileSystem.get(site).getHomeDirectory();
    SparkSettings.append(
        conf,
        "spark.yarn.dist.archives",
        StagedArchive.in(base.getFileSystem(site), new Path(base, ".barge"), archive).toString());
  }

  /** Spark tells no id, and cannot be stopped, while its application waits in a queue. */
  void killByTag() throws IOException, YarnException {
    for (ApplicationReport application :
        yarn.getApplications(
            Collections.singleton("SPARK"),
            EnumSet.range(YarnApplicationState.NEW, YarnApplicationState.RUNNING))) {
      if (application.getApplicationTags().contains(tag)) {
        yarn.killApplication(application.getApplicationId());
      }
    }
  }
}
