package dev.barge.bench.tool;

import dev.barge.testkit.LoopbackCertificate;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Hadoop DistCp with S3A, tuned, with its maps in parallel in the local job runner. */
public final class DistCp implements Tool {
  public static final String NAME = "DistCp";

  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final int MAPS = 32;

  private static final List<String> LOCAL_RUNNER =
      List.of(
          "mapreduce.framework.name=local",
          "distcp.uniformsize.strategy.impl=dev.barge.bench.distcp.ParallelInputFormat",
          "bench.maps=" + MAPS,
          // Splitting by size gives a few more maps than asked for, and those must not queue.
          "mapreduce.local.map.tasks.maximum=" + 2 * MAPS);

  private static final List<String> SETTINGS =
      List.of(
          // By default the client can sleep for seconds after the job has ended.
          "mapreduce.client.completion.pollinterval=50",
          "mapreduce.client.progressmonitor.pollinterval=50",
          // By default, closing an HDFS file often sleeps 400 ms.
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms=10",
          "dfs.client.block.write.locateFollowingBlock.retries=12",
          "fs.s3a.performance.flags=create,mkdir",
          "fs.s3a.audit.enabled=false",
          "fs.s3a.connection.expect.continue=false",
          "fs.s3a.fast.upload.buffer=bytebuffer",
          "fs.s3a.fast.upload.active.blocks=16",
          "fs.s3a.multipart.size=16M",
          "fs.s3a.threads.max=128");

  // -blocksperchunk cannot help: S3A has no concat, and reports any object as one block.
  private static final List<String> OPTIONS =
      List.of(
          "-direct",
          // HDFS and S3A checksums cannot be compared, so fetching them is wasted time.
          "-skipcrccheck",
          "-numListstatusThreads",
          "16",
          "-bandwidth",
          "100000",
          "-copybuffersize",
          "131072");

  private final Path project;

  public DistCp(Path checkout) {
    this.project = checkout.resolve("testing/bench/distcp");
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String prepare() throws IOException, InterruptedException {
    Command.of("mvn", "-B", "-q", "-f", project.resolve("pom.xml").toString(), "compile").output();
    String classPath =
        project.resolve("target/classes")
            + File.pathSeparator
            + Files.readString(project.resolve("target/classpath")).strip();
    Files.writeString(classPathArguments(), "-cp \"" + classPath + "\"\n");
    return "DistCp of "
        + Command.of(JAVA, "@" + classPathArguments(), "org.apache.hadoop.util.VersionInfo")
            .output()
            .get(0);
  }

  @Override
  public Command command(Copy copy, S3Access s3) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                JAVA,
                "-Xmx4g",
                "-XX:+UseParallelGC",
                "-Djavax.net.ssl.trustStore=" + s3.certificate().trustStore(),
                "-Djavax.net.ssl.trustStorePassword=" + LoopbackCertificate.STORE_PASSWORD,
                "@" + classPathArguments(),
                "org.apache.hadoop.tools.DistCp",
                "-Dhadoop.tmp.dir=" + copy.scratch(),
                "-Dmapreduce.jobtracker.staging.root.dir=" + copy.scratch().resolve("staging"),
                "-Dfs.s3a.aws.credentials.provider="
                    + "software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider"));
    LOCAL_RUNNER.forEach(setting -> arguments.add("-D" + setting));
    return command(arguments, MAPS, copy, s3);
  }

  /** What a cluster needs beside Hadoop's own jars. */
  public List<Path> jarsForCluster() throws IOException {
    return Stream.of(
            Files.readString(project.resolve("target/classpath"))
                .strip()
                .split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(
            jar ->
                jar.getFileName()
                    .toString()
                    .matches(
                        "(hadoop-distcp|hadoop-aws|bundle|wildfly-openssl|analyticsaccelerator-s3)-.*"))
        .toList();
  }

  /** With the master tuned as Barge tunes its own. The cluster has {@link #jarsForCluster}. */
  public Command onYarn(Path hadoopHome, int maps, int containerMib, Copy copy, S3Access s3) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                JAVA,
                "-Djavax.net.ssl.trustStore=" + s3.certificate().trustStore(),
                "-Djavax.net.ssl.trustStorePassword=" + LoopbackCertificate.STORE_PASSWORD,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                hadoopHome.resolve("conf") + File.pathSeparator + hadoopHome.resolve("lib/*"),
                "org.apache.hadoop.tools.DistCp",
                "-Dfs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "-Dfs.s3a.access.key=" + s3.accessKey(),
                "-Dfs.s3a.secret.key=" + s3.secretKey(),
                "-Dmapreduce.map.memory.mb=" + containerMib,
                "-Dmapreduce.map.cpu.vcores=2",
                "-Dmapreduce.map.java.opts=-XX:+UseParallelGC -Xmx" + containerMib * 3 / 5 + "m",
                "-Dyarn.app.mapreduce.am.command-opts=-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
                "-Dyarn.app.mapreduce.am.scheduler.heartbeat.interval-ms=100",
                "-Dyarn.client.application-client-protocol.poll-interval-ms=20"));
    return command(arguments, maps, copy, s3);
  }

  private static Command command(List<String> arguments, int maps, Copy copy, S3Access s3) {
    arguments.addAll(
        List.of(
            "-Dfs.s3a.endpoint=" + s3.endpoint(),
            "-Dfs.s3a.endpoint.region=" + s3.region(),
            "-Dfs.s3a.path.style.access=true"));
    SETTINGS.forEach(setting -> arguments.add("-D" + setting));
    arguments.addAll(List.of("-m", Integer.toString(maps)));
    arguments.addAll(OPTIONS);
    if (copy.rerun()) {
      arguments.add("-update");
    }
    arguments.add(hadoopPath(copy.source()));
    arguments.add(hadoopPath(copy.target()));
    return new Command(
        Map.of("AWS_ACCESS_KEY_ID", s3.accessKey(), "AWS_SECRET_ACCESS_KEY", s3.secretKey()),
        arguments);
  }

  /** An argument file keeps a hundred jars off the command line. */
  private Path classPathArguments() {
    return project.resolve("target/classpath.args");
  }

  private static String hadoopPath(URI uri) {
    return uri.toString().replaceFirst("^s3:", "s3a:");
  }
}
