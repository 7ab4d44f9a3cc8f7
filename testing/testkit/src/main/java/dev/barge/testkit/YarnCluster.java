package dev.barge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;

/**
 * YARN with two NodeManagers and a history server, in a process of its own on 127.0.0.1. Containers
 * are real processes. It has no HDFS of its own.
 *
 * <p>Its directory is a HADOOP_HOME, whose {@code bin/hadoop} knows only {@code jar}.
 */
public final class YarnCluster implements AutoCloseable {
  /** The memory of each NodeManager, in MiB. */
  public static final String NODE_MEMORY = "yarn.nodemanager.resource.memory-mb";

  /** A queue beside {@code default}. */
  public static final String OTHER_QUEUE = "other";

  private static final int NODES = 2;
  private static final String SERVERS = "dev.barge.testkit.yarn.YarnServers";
  private static final String AGENT = "dev.barge.testkit.yarn.LoopbackAgent";

  private static final String DEFAULTS =
      """
      mapreduce.framework.name=yarn
      dfs.replication=1
      dfs.client.block.write.locateFollowingBlock.initial.delay.ms=10
      dfs.client.block.write.locateFollowingBlock.retries=12
      yarn.app.mapreduce.am.staging-dir=/staging
      mapreduce.jobhistory.intermediate-done-dir=/history/new
      mapreduce.jobhistory.done-dir=/history/done
      mapreduce.minicluster.control-resource-monitoring=true
      yarn.minicluster.control-resource-monitoring=true
      yarn.nodemanager.resource.memory-mb=8192
      yarn.nodemanager.resource.cpu-vcores=16
      yarn.nodemanager.delete.debug-delay-sec=3600
      yarn.nodemanager.disk-health-checker.enable=false
      yarn.nodemanager.env-whitelist=JAVA_HOME,PATH,HADOOP_CONF_DIR,AWS_EC2_METADATA_DISABLED
      yarn.resourcemanager.nodemanagers.heartbeat-interval-ms=100
      yarn.scheduler.minimum-allocation-mb=256
      """;

  private static final String QUEUES =
      """
      yarn.scheduler.capacity.maximum-am-resource-percent=1
      yarn.scheduler.capacity.per-node-heartbeat.multiple-assignments-enabled=false
      yarn.scheduler.capacity.root.queues=default,other
      yarn.scheduler.capacity.root.default.capacity=50
      yarn.scheduler.capacity.root.default.user-limit-factor=2
      yarn.scheduler.capacity.root.other.capacity=50
      yarn.scheduler.capacity.root.other.user-limit-factor=2
      """;

  private static final String LOGGING =
      """
      log4j.rootLogger=INFO,out
      log4j.appender.out=org.apache.log4j.ConsoleAppender
      log4j.appender.out.target=System.err
      log4j.appender.out.layout=org.apache.log4j.PatternLayout
      log4j.appender.out.layout.ConversionPattern=%d{ABSOLUTE} %p %c{1}: %m%n
      """;

  private static final String HADOOP_SCRIPT =
      """
      #!/bin/sh
      home=$(cd "$(dirname "$0")/.." && pwd)
      export HADOOP_CONF_DIR="${HADOOP_CONF_DIR:-$home/conf}"
      [ "$1" = jar ] || exit 64
      shift
      exec "$home/java/bin/java" -Xmx512m -Dhadoop.home.dir="$home" $HADOOP_CLIENT_OPTS \\
        -cp "$HADOOP_CONF_DIR:$home/lib/*${HADOOP_CLASSPATH:+:$HADOOP_CLASSPATH}" \\
        org.apache.hadoop.util.RunJar "$@"
      """;

  /** A release of Hadoop, and the Java that runs it. */
  public enum Release {
    HADOOP_3_5,
    /** On Java 8 from {@code .tools/jdk8}, without which the calling test is skipped. */
    HADOOP_2_7
  }

  /** An application as the ResourceManager reports it. */
  public record Application(String id, String state, String finalStatus, String queue) {
    public boolean isOver() {
      return List.of("FINISHED", "FAILED", "KILLED").contains(state);
    }
  }

  private final Path home;
  private final Process process;
  private final BufferedReader answers;
  private final Writer requests;

  private YarnCluster(Path home, Process process) {
    this.home = home;
    this.process = process;
    this.answers = process.inputReader(UTF_8);
    this.requests = process.outputWriter(UTF_8);
  }

  /**
   * Starts a cluster under {@code dir}.
   *
   * @param settings for servers and clients; they override the defaults, and must have {@code
   *     fs.defaultFS}
   * @param javaOptions for the servers' JVM and for MapReduce's
   * @param moreJars for the class path of clients and containers, such as DistCp's
   */
  public static YarnCluster start(
      Path dir,
      Release release,
      Map<String, String> settings,
      List<String> javaOptions,
      List<Path> moreJars)
      throws IOException {
    Path home = dir.toAbsolutePath();
    install(home, release, moreJars);
    List<String> options = new ArrayList<>(javaOptions);
    options.add("-javaagent:" + writeAgent(home));
    Map<String, String> site = parse(DEFAULTS);
    site.put("hadoop.tmp.dir", home.resolve("tmp").toString());
    site.put("mapreduce.application.classpath", home + "/conf," + home + "/lib/*");
    site.put("yarn.application.classpath", home + "/conf");
    site.put("yarn.app.mapreduce.am.admin-command-opts", String.join(" ", options));
    site.put("mapreduce.admin.map.child.java.opts", String.join(" ", javaOptions));
    site.putAll(settings);
    site.put("yarn.minicluster." + NODE_MEMORY, site.get(NODE_MEMORY));
    configure(home.resolve("conf"), site);

    List<String> command = new ArrayList<>(List.of(home + "/java/bin/java"));
    command.addAll(options);
    if (release == Release.HADOOP_3_5) {
      command.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
    }
    command.addAll(
        List.of(
            "-Xmx768m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Djava.net.preferIPv4Stack=true",
            "-Djava.io.tmpdir=" + Files.createDirectories(home.resolve("tmp")),
            "-cp",
            home + "/conf:" + home + "/lib/*",
            SERVERS,
            Integer.toString(NODES),
            home + "/addresses.xml"));
    ProcessBuilder servers =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectError(home.resolve("log").toFile());
    servers.environment().clear();
    servers.environment().put("PATH", System.getenv("PATH"));
    // As Hadoop's own scripts do. Containers inherit it.
    servers.environment().put("MALLOC_ARENA_MAX", "4");
    servers.environment().put("JAVA_HOME", home + "/java");
    servers.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    YarnCluster cluster = new YarnCluster(home, servers.start());
    cluster.answer();

    Configuration addresses = new Configuration(false);
    addresses.addResource(home.resolve("addresses.xml").toUri().toURL());
    addresses.forEach(address -> site.put(address.getKey(), address.getValue()));
    configure(home.resolve("conf"), site);
    return cluster;
  }

  private static void install(Path home, Release release, List<Path> moreJars) throws IOException {
    boolean old = release == Release.HADOOP_2_7;
    Path java =
        old
            ? Programs.homeOrSkip(".tools/jdk8", "bin/java")
            : Path.of(System.getProperty("java.home"));
    Path modern = Programs.inCheckoutOrSkip("testing/servers/yarn/target/classpath");
    List<Path> jars =
        new ArrayList<>(
            jars(
                old
                    ? Programs.inCheckoutOrSkip("testing/servers/hadoop2/target/classpath")
                    : modern));
    jars(modern).stream().filter(jar -> jar.toString().contains("xbean-asm")).forEach(jars::add);
    jars.addAll(moreJars);
    Path lib = Files.createDirectories(home.resolve("lib"));
    for (Path jar : jars) {
      if (!Files.exists(lib.resolve(jar.getFileName()))) {
        Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
      }
    }
    Files.createSymbolicLink(home.resolve("java"), java);
    Files.createSymbolicLink(home.resolve("classes"), modern.resolveSibling("classes"));
    Path script = Files.createDirectories(home.resolve("bin")).resolve("hadoop");
    Files.writeString(script, HADOOP_SCRIPT);
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  private static List<Path> jars(Path classPathFile) throws IOException {
    return Stream.of(Files.readString(classPathFile).strip().split(File.pathSeparator, -1))
        .filter(entry -> entry.endsWith(".jar"))
        .map(Path::of)
        .toList();
  }

  /** It also puts the servers' own classes on the class path. */
  private static Path writeAgent(Path home) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, "classes/");
    manifest.getMainAttributes().putValue("Premain-Class", AGENT);
    Path jar = home.resolve("loopback-agent.jar");
    try (OutputStream out = Files.newOutputStream(jar)) {
      new JarOutputStream(out, manifest).close();
    }
    return jar;
  }

  private static void configure(Path conf, Map<String, String> site) throws IOException {
    Files.createDirectories(conf);
    // Hadoop reads each file after that part's defaults, which would undo what the last one set.
    for (String part : List.of("core", "hdfs", "mapred", "yarn")) {
      write(conf.resolve(part + "-site.xml"), site);
    }
    write(conf.resolve("capacity-scheduler.xml"), parse(QUEUES));
    Files.writeString(conf.resolve("log4j.properties"), LOGGING);
  }

  static void write(Path file, Map<String, String> settings) throws IOException {
    Configuration xml = new Configuration(false);
    settings.forEach(xml::set);
    try (OutputStream out = Files.newOutputStream(file)) {
      xml.writeXml(out);
    }
  }

  private static Map<String, String> parse(String lines) {
    Map<String, String> settings = new HashMap<>();
    lines.lines().map(line -> line.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
    return settings;
  }

  private String answer() throws IOException {
    String line = answers.readLine();
    if (line == null) {
      throw new IOException("YARN ended. Its log is " + home.resolve("log"));
    }
    return line;
  }

  /** For HADOOP_HOME. */
  public Path home() {
    return home;
  }

  /** For HADOOP_CONF_DIR. */
  public Path conf() {
    return home.resolve("conf");
  }

  /** Holds the NodeManagers' files and the containers' logs, all kept until the end. */
  public Path nodes() {
    return home.resolve("target");
  }

  /** The servers' process. Containers are its descendants. */
  public ProcessHandle process() {
    return process.toHandle();
  }

  public synchronized List<Application> applications() throws IOException {
    requests.write("\n");
    requests.flush();
    return Stream.of(answer().split("\t", -1))
        .filter(line -> !line.isEmpty())
        .map(line -> line.split(" ", -1))
        .map(words -> new Application(words[0], words[1], words[2], words[3]))
        .toList();
  }

  public Optional<Application> application(String id) throws IOException {
    return applications().stream().filter(application -> application.id().equals(id)).findAny();
  }

  @Override
  public void close() {
    // Containers are in sessions of their own, and would outlive the servers.
    List<ProcessHandle> containers = process.descendants().toList();
    process.destroyForcibly().onExit().orTimeout(1, TimeUnit.MINUTES).join();
    containers.forEach(ProcessHandle::destroyForcibly);
    // The nodes keep every container's files, for tests to look at.
    FileUtil.fullyDelete(home.resolve("target").toFile());
  }
}
