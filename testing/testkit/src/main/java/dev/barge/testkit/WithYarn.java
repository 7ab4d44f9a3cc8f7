package dev.barge.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs one command beside an HDFS and a YARN, which HDFS and HADOOP_CONF_DIR name for it. */
public final class WithYarn {
  private WithYarn() {}

  /** Takes a directory for the servers, and then the command. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path dir = Path.of(arguments[0]);
    int exit;
    try (HdfsCluster hdfs = HdfsCluster.start(dir.resolve("hdfs"), Map.of());
        YarnCluster yarn =
            YarnCluster.start(
                dir.resolve("yarn"),
                YarnCluster.Release.HADOOP_3_5,
                Map.of("fs.defaultFS", hdfs.uri().toString()),
                List.of(),
                List.of())) {
      ProcessBuilder command = new ProcessBuilder(List.of(arguments).subList(1, arguments.length));
      command.environment().put("HDFS", hdfs.uri().toString());
      command.environment().put("HADOOP_CONF_DIR", yarn.conf().toString());
      exit = command.inheritIO().start().waitFor();
    }
    // Hadoop's threads would keep the process alive.
    System.exit(exit);
  }
}
