package dev.barge.testkit;

import dev.barge.testkit.net.LoopbackServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Hadoop's KMS on 127.0.0.1. It has a process of its own, since it needs the unshaded Hadoop. */
public final class KeyServer implements AutoCloseable {
  private final int port = S3Server.freePort();
  private final Daemon process;

  /**
   * Anyone may use a key, unless {@code readers} names the users, between commas, who may decrypt
   * with it. {@code settings} go in kms-site.xml.
   */
  public KeyServer(
      Path dir, Map<String, String> readers, Map<String, String> settings, String... javaOptions)
      throws IOException {
    String jars =
        Files.readString(Programs.inCheckoutOrSkip("testing/servers/kms/target/classpath"));
    Files.createDirectories(dir);
    Map<String, String> site = new HashMap<>(settings);
    site.put("hadoop.kms.http.host", LoopbackServer.HOST);
    site.put("hadoop.kms.http.port", Integer.toString(port));
    site.put("hadoop.kms.key.provider.uri", "jceks://file" + dir.resolve("keys.jks"));
    site.put("hadoop.http.temp.dir", dir.resolve("web").toString());
    YarnCluster.write(dir.resolve("kms-site.xml"), site);
    YarnCluster.write(dir.resolve("kms-acls.xml"), acls(readers));
    YarnCluster.write(dir.resolve("core-site.xml"), Map.of());
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(javaOptions));
    command.addAll(
        List.of(
            "-Xmx256m",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dkms.config.dir=" + dir,
            "-Dlog4j.configuration=" + logging(dir).toUri(),
            "-cp",
            jars.strip(),
            "org.apache.hadoop.crypto.key.kms.server.KMSWebServer"));
    process = Daemon.listening(new ProcessBuilder(command), port, dir.resolve("log"));
  }

  private static Map<String, String> acls(Map<String, String> readers) {
    Map<String, String> acls = new HashMap<>();
    for (String operation : List.of("MANAGEMENT", "GENERATE_EEK", "READ")) {
      acls.put("whitelist.key.acl." + operation, "*");
    }
    acls.put("default.key.acl.DECRYPT_EEK", "*");
    readers.forEach((key, users) -> acls.put("key.acl." + key + ".DECRYPT_EEK", users));
    return acls;
  }

  private static Path logging(Path dir) throws IOException {
    return Files.writeString(
        dir.resolve("kms-log4j.properties"),
        """
        log4j.rootLogger=WARN,out
        log4j.appender.out=org.apache.log4j.ConsoleAppender
        log4j.appender.out.layout=org.apache.log4j.SimpleLayout
        """);
  }

  public int port() {
    return port;
  }

  /** The value for {@code hadoop.security.key.provider.path}. */
  public String uri() {
    return uriAt(port);
  }

  /** By name, which is what a Kerberos principal is made from. */
  public static String uriAt(int port) {
    return "kms://http@localhost:" + port + "/kms";
  }

  @Override
  public void close() {
    process.close();
  }
}
