package dev.barge.testkit;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** A NameNode and a DataNode of Hadoop 2.7.7, on Java 8 in a process of their own, on 127.0.0.1. */
public final class Hadoop2Cluster implements AutoCloseable {
  private static final long START_SECONDS = 180;

  /** Ends the cluster when its input closes, as it also does if this process is killed. */
  static final String TETHER = "exec 3<&0; \"$@\" & pid=$!; (read -r _ <&3; kill $pid) & wait $pid";

  static final String LOGGING =
      """
      log4j.rootLogger=INFO,out
      log4j.appender.out=org.apache.log4j.ConsoleAppender
      log4j.appender.out.layout=org.apache.log4j.SimpleLayout
      """;

  private final Process process;
  private final Path log;
  private final URI uri;
  private final FileSystem fileSystem;

  private Hadoop2Cluster(Process process, Path log, URI uri) throws IOException {
    this.process = process;
    this.log = log;
    this.uri = uri;
    Configuration client = new Configuration();
    client.set("dfs.replication", "1");
    client.set("dfs.blocksize", "4m");
    client.set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10");
    client.set("dfs.client.block.write.locateFollowingBlock.retries", "12");
    this.fileSystem = FileSystem.newInstance(uri, client);
  }

  /** Skips the calling test unless Java 8 is in {@code .tools/jdk8}. */
  public static Hadoop2Cluster start(Path dir) throws IOException, InterruptedException {
    Path java = Programs.inCheckoutOrSkip(".tools/jdk8/bin/java");
    Path classPath = Programs.inCheckoutOrSkip("testing/servers/hadoop2/target/classpath");
    Path log = dir.resolve("log");
    Path details = dir.resolve("details.json");
    Path logging = Files.writeString(dir.resolve("log4j.properties"), LOGGING);
    Process process =
        new ProcessBuilder(
                "sh",
                "-c",
                TETHER,
                "sh",
                java.toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + dir,
                "-Dtest.build.data=" + dir,
                "-Dlog4j.configuration=" + logging.toUri(),
                "-cp",
                Files.readString(classPath).strip(),
                "org.apache.hadoop.test.MiniDFSClusterManager",
                "-format",
                "-writeDetails",
                details.toString(),
                "-D",
                "dfs.blocksize=4m",
                "-D",
                "dfs.replication=1",
                "-D",
                "dfs.namenode.acls.enabled=true",
                "-D",
                "dfs.namenode.fs-limits.min-block-size=0",
                "-D",
                "dfs.datanode.hostname=127.0.0.1")
            .directory(dir.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(START_SECONDS);
    while (!Files.exists(details) || !Files.readString(details).endsWith("}")) {
      if (process.waitFor(100, TimeUnit.MILLISECONDS) || System.nanoTime() - deadline > 0) {
        process.getOutputStream().close();
        throw new IOException("Hadoop 2 did not start:\n" + Files.readString(log));
      }
    }
    String port = Files.readString(details).replaceAll("\\D", "");
    return new Hadoop2Cluster(process, log, URI.create("hdfs://127.0.0.1:" + port));
  }

  public URI uri() {
    return uri;
  }

  /** A superuser's client, which the cluster owns and closes. */
  public FileSystem fileSystem() {
    return fileSystem;
  }

  /** The servers' log so far, with the NameNode's audit log. */
  public String log() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() throws IOException {
    try {
      fileSystem.close();
    } finally {
      process.getOutputStream().close();
      process.onExit().join();
    }
  }
}
