package dev.barge.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileUtil;

/**
 * A standalone Spark master and two workers on 127.0.0.1, each executor in a process of its own.
 */
public final class SparkCluster implements AutoCloseable {
  private static final int WORKERS = 2;
  private static final long START_SECONDS = 180;

  private final Path dir;
  private final Map<String, String> environment;
  private final List<Process> daemons = new ArrayList<>();
  private String master = "";
  private String page = "";

  private SparkCluster(Path dir, Map<String, String> environment) {
    this.dir = dir;
    this.environment = environment;
  }

  /** The one in {@code .tools/spark}, without which the calling test is skipped. */
  public static Path installed() {
    return Programs.homeOrSkip(".tools/spark/home", "bin/spark-submit");
  }

  public static SparkCluster start(Path dir, Path sparkHome, Path javaHome)
      throws IOException, InterruptedException {
    SparkCluster cluster = new SparkCluster(dir, configure(dir, sparkHome, javaHome, "local"));
    try {
      cluster.daemon("master", "org.apache.spark.deploy.master.Master");
      cluster.master = cluster.awaitLogged("master", "Starting Spark master at (\\S+)");
      for (int i = 0; i < WORKERS; i++) {
        cluster.daemon(
            "worker" + i,
            "org.apache.spark.deploy.worker.Worker",
            "--cores",
            "8",
            "--memory",
            "8g",
            "--work-dir",
            dir + "/work" + i,
            cluster.master);
      }
      cluster.page = cluster.awaitLogged("master", "Bound MasterWebUI .* at (http\\S+)");
      for (int i = 0; i < WORKERS; i++) {
        cluster.awaitLogged("worker" + i, "(Successfully registered)");
      }
      configure(dir, sparkHome, javaHome, cluster.master);
      return cluster;
    } catch (IOException | InterruptedException e) {
      cluster.close();
      throw e;
    }
  }

  /**
   * Writes the settings of a client that stays on loopback and logs its events in {@code
   * dir/events}, and returns its environment.
   */
  public static Map<String, String> configure(
      Path dir, Path sparkHome, Path javaHome, String master) throws IOException {
    Path conf = Files.createDirectories(dir.resolve("conf"));
    Files.writeString(
        conf.resolve("spark-defaults.conf"),
        """
        spark.master %s
        spark.driver.host 127.0.0.1
        spark.ui.port 0
        spark.master.rest.enabled false
        spark.eventLog.enabled true
        spark.eventLog.compress false
        spark.eventLog.rolling.enabled false
        spark.eventLog.dir %s
        """
            .formatted(master, Files.createDirectories(dir.resolve("events")).toUri()));
    Map<String, String> environment = new HashMap<>();
    environment.put("SPARK_HOME", sparkHome.toString());
    environment.put("SPARK_CONF_DIR", conf.toString());
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    environment.put("SPARK_LOCAL_DIRS", Files.createDirectories(dir.resolve("local")).toString());
    environment.put("JAVA_HOME", javaHome.toString());
    return environment;
  }

  private void daemon(String name, String mainClass, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                Hadoop2Cluster.TETHER,
                "sh",
                environment.get("SPARK_HOME") + "/bin/spark-class",
                mainClass,
                "--host",
                "127.0.0.1",
                "--port",
                "0",
                "--webui-port",
                "0"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(dir.toFile())
            .redirectErrorStream(true)
            .redirectOutput(dir.resolve(name + ".log").toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    builder.environment().put("PATH", System.getenv("PATH"));
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().put("SPARK_DAEMON_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    daemons.add(builder.start());
  }

  /** Returns the pattern's group. */
  private String awaitLogged(String name, String pattern) throws IOException, InterruptedException {
    Path log = dir.resolve(name + ".log");
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(START_SECONDS);
    while (true) {
      Matcher found = Pattern.compile(pattern + ".*\n").matcher(Files.readString(log));
      if (found.find()) {
        return found.group(1);
      }
      if (!daemons.stream().allMatch(Process::isAlive) || System.nanoTime() - deadline > 0) {
        throw new IOException("Spark did not start:\n" + Files.readString(log));
      }
      Thread.sleep(100);
    }
  }

  /** For a client, whose default master is this one. */
  public Map<String, String> environment() {
    return Map.copyOf(environment);
  }

  public String master() {
    return master;
  }

  /** Executors are descendants of these. */
  public List<ProcessHandle> processes() {
    return daemons.stream().map(Process::toHandle).toList();
  }

  /** The master's word for an application that has ended, or else an empty string. */
  public String finalState(String id) throws IOException {
    try (InputStream in = URI.create(page + "/json/").toURL().openStream()) {
      for (JsonNode application : new ObjectMapper().readTree(in).required("completedapps")) {
        if (application.required("id").asText().equals(id)) {
          return application.required("state").asText();
        }
      }
    }
    return "";
  }

  @Override
  public void close() throws IOException {
    for (Process daemon : daemons) {
      daemon.getOutputStream().close();
    }
    daemons.forEach(daemon -> daemon.onExit().join());
    // Each application leaves a copy of the workers' archive.
    for (int i = 0; i < WORKERS; i++) {
      FileUtil.fullyDelete(dir.resolve("work" + i).toFile());
    }
  }
}
