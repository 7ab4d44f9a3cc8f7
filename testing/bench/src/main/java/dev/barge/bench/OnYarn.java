package dev.barge.bench;

import dev.barge.bench.tool.Barge;
import dev.barge.bench.tool.Command;
import dev.barge.bench.tool.DistCp;
import dev.barge.bench.tool.Tool;
import dev.barge.testkit.LoopbackCertificate;
import dev.barge.testkit.YarnCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A YARN cluster beside the servers, on which every tool gets the same containers. */
final class OnYarn implements Framework {
  private static final long WAIT_SECONDS = 120;

  private final YarnCluster yarn;

  OnYarn(Servers servers, List<Tool> tools, Path dir) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (Tool tool : tools) {
      if (tool instanceof DistCp distCp) {
        jars.addAll(distCp.jarsForCluster());
      }
    }
    yarn =
        YarnCluster.start(
            dir,
            YarnCluster.Release.HADOOP_3_5,
            Map.of(
                "fs.defaultFS",
                servers.hdfs().uri().toString(),
                "yarn.nodemanager.vmem-check-enabled",
                "false"),
            List.of(
                "-Djavax.net.ssl.trustStore=" + servers.s3Access().certificate().trustStore(),
                "-Djavax.net.ssl.trustStorePassword=" + LoopbackCertificate.STORE_PASSWORD),
            jars);
  }

  @Override
  public Tool run(Tool tool, int containers, String... options) {
    return tool.runAs(
        (copy, s3) -> {
          Command command =
              tool instanceof DistCp distCp
                  ? distCp.onYarn(yarn.home(), containers, WORKER_MIB, copy, s3)
                  : ((Barge) tool)
                      .on("mapreduce", containers, WORKER_MIB, List.of(options), copy, s3);
          return command.with(
              Map.of(
                  "HADOOP_HOME",
                  yarn.home().toString(),
                  "HADOOP_CONF_DIR",
                  yarn.conf().toString(),
                  "XDG_CACHE_HOME",
                  yarn.home().resolve("cache").toString()));
        });
  }

  @Override
  public void awaitIdle() throws IOException, InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(WAIT_SECONDS);
    while (!yarn.applications().stream().allMatch(YarnCluster.Application::isOver)) {
      if (System.nanoTime() > deadline) {
        throw new IOException("An application did not end: " + yarn.applications());
      }
      Thread.sleep(100);
    }
  }

  @Override
  public void close() {
    yarn.close();
  }
}
