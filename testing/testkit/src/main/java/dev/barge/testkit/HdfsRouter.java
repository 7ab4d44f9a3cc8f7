package dev.barge.testkit;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.server.namenode.NameNode;

/** A real router in front of mini-clusters, in a process of its own, on 127.0.0.1. */
public final class HdfsRouter implements AutoCloseable {

  private static final String ROUTER = "dfs.federation.router.";
  private static final String CLASSES = "org.apache.hadoop.hdfs.server.federation.";

  /** Each has a module that writes its class path. */
  public enum Release {
    V3_3("testing/servers/router33"),
    V3_4("testing/servers/router34");

    private final String module;

    Release(String module) {
      this.module = module;
    }
  }

  private final Daemon process;
  private final URI uri;
  private final URI webUri;

  private HdfsRouter(Daemon process, String[] ports) {
    this.process = process;
    this.uri = URI.create("hdfs://127.0.0.1:" + ports[0]);
    this.webUri = URI.create("webhdfs://127.0.0.1:" + ports[1]);
  }

  /**
   * Starts a router whose nameservices are {@code ns0}, {@code ns1} and so on. The first has all
   * that is not mounted.
   *
   * @param mounts for each path its order and nameservices, as in {@code HASH_ALL ns0 ns1}
   */
  public static HdfsRouter start(
      Release release, Path dir, List<MiniDFSCluster> subclusters, Map<String, String> mounts)
      throws IOException {
    Path classPath = Programs.inCheckoutOrSkip(release.module + "/target/classpath");
    Path source = Files.createDirectories(dir).resolve("RouterMain.java");
    try (InputStream in = HdfsRouter.class.getResourceAsStream("/router/RouterMain.java")) {
      Files.copy(Objects.requireNonNull(in), source);
    }
    Properties settings = settings(dir, subclusters);
    mounts.forEach((path, destinations) -> settings.put("mount." + path, destinations));
    try (OutputStream out = Files.newOutputStream(dir.resolve("settings"))) {
      settings.store(out, null);
    }
    Files.writeString(dir.resolve("log4j.properties"), Hadoop2Cluster.LOGGING);
    // Its web server does not start without a directory of pages, which the jar lacks.
    Files.createDirectories(dir.resolve("webapps/router"));

    Path ports = dir.resolve("ports");
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + dir,
                "-cp",
                dir + File.pathSeparator + Files.readString(classPath).strip(),
                source.toString(),
                "settings",
                ports.toString())
            .directory(dir.toFile());
    Daemon process = new Daemon(command, dir.resolve("log"));
    process.await(
        () -> {
          if (!Files.readString(ports).endsWith("\n")) {
            throw new IOException("not written yet");
          }
        });
    return new HdfsRouter(process, Files.readString(ports).strip().split(" ", -1));
  }

  private static Properties settings(Path dir, List<MiniDFSCluster> subclusters) {
    Properties settings = new Properties();
    List<String> services = new ArrayList<>();
    List<String> monitored = new ArrayList<>();
    for (MiniDFSCluster subcluster : subclusters) {
      String service = "ns" + services.size();
      services.add(service);
      List<String> ids = new ArrayList<>();
      for (int i = 0; i < subcluster.getNumNameNodes(); i++) {
        NameNode node = subcluster.getNameNode(i);
        ids.add("nn" + i);
        String name = subcluster.getNumNameNodes() == 1 ? service : service + ".nn" + i;
        monitored.add(name);
        settings.put(
            "dfs.namenode.rpc-address." + name, "127.0.0.1:" + node.getNameNodeAddress().getPort());
        settings.put(
            "dfs.namenode.http-address." + name, "127.0.0.1:" + node.getHttpAddress().getPort());
      }
      if (ids.size() > 1) {
        settings.put("dfs.ha.namenodes." + service, String.join(",", ids));
      }
    }
    settings.put("dfs.nameservices", String.join(",", services));
    settings.put("dfs.nameservice.id", "ns0");
    settings.put("dfs.ha.namenode.id", "nn0");
    settings.put("hadoop.tmp.dir", dir.toString());
    settings.put("ipc.client.connect.max.retries", "0");
    settings.put(ROUTER + "monitor.namenode", String.join(",", monitored));
    settings.put(ROUTER + "monitor.localnamenode.enable", "false");
    settings.put(ROUTER + "default.nameserviceId", "ns0");
    for (String server : List.of("rpc", "http")) {
      settings.put(ROUTER + server + "-address", "127.0.0.1:0");
      settings.put(ROUTER + server + "-bind-host", "127.0.0.1");
    }
    settings.put(ROUTER + "admin.enable", "false");
    settings.put(ROUTER + "safemode.enable", "false");
    settings.put(ROUTER + "observer.read.default", "true");
    settings.put(ROUTER + "store.driver.class", CLASSES + "store.driver.impl.StateStoreFileImpl");
    settings.put(ROUTER + "store.driver.file.directory", dir.resolve("store").toString());
    settings.put(
        ROUTER + "file.resolver.client.class",
        CLASSES + "resolver.MultipleDestinationMountTableResolver");
    return settings;
  }

  /** {@code hdfs://127.0.0.1:PORT}, with no trailing slash. */
  public URI uri() {
    return uri;
  }

  /** The same for WebHDFS. */
  public URI webUri() {
    return webUri;
  }

  @Override
  public void close() {
    process.close();
  }
}
