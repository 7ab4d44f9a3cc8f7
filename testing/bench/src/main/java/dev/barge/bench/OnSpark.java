package dev.barge.bench;

import dev.barge.bench.tool.Barge;
import dev.barge.bench.tool.Tool;
import dev.barge.testkit.SparkCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Standalone Spark, which only Barge runs on. */
final class OnSpark implements Framework {
  private final Path dir;
  private final SparkCluster spark;

  OnSpark(Path dir) throws IOException, InterruptedException {
    this.dir = dir;
    this.spark =
        SparkCluster.start(dir, SparkCluster.installed(), Path.of(System.getProperty("java.home")));
  }

  @Override
  public Tool run(Tool tool, int workers, String... options) {
    return tool.runAs(
        (copy, s3) ->
            ((Barge) tool)
                .on("spark", workers, WORKER_MIB, List.of(options), copy, s3)
                .with(spark.environment())
                .with(Map.of("XDG_CACHE_HOME", dir.resolve("cache").toString())));
  }

  @Override
  public void close() throws IOException {
    spark.close();
  }
}
