package dev.barge.bench.store;

import dev.barge.bench.data.Tree;
import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.LoopbackCertificate;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** An HDFS that Barge reaches by one of its schemes. */
public record HdfsAlias(HdfsCluster hdfs, Place root) implements StoreServer {
  public static HdfsAlias direct(Path dir) throws IOException {
    HdfsCluster hdfs = HdfsCluster.start(dir, Map.of());
    return new HdfsAlias(hdfs, Place.of(hdfs.uri().toString(), Map.of(), Map.of()));
  }

  public static HdfsAlias view(Path dir) throws IOException {
    HdfsCluster hdfs = HdfsCluster.start(dir, Map.of());
    Map<String, String> table = Map.of("fs.viewfs.mounttable.bench.link./data", hdfs.uri() + "/");
    return new HdfsAlias(hdfs, Place.of("viewfs://bench/data", table, Map.of()));
  }

  /** WebHDFS with the cluster's own TLS, since its redirects would lead past a proxy's. */
  public static HdfsAlias web(Path dir) throws IOException {
    LoopbackCertificate certificate = LoopbackCertificate.create(dir);
    HdfsCluster hdfs = startWithTls(dir);
    int port = hdfs.cluster().getNameNode().getHttpsAddress().getPort();
    Map<String, String> trust =
        Map.of(
            "ssl.client.truststore.location",
            certificate.trustStore().toString(),
            "ssl.client.truststore.password",
            LoopbackCertificate.STORE_PASSWORD);
    return new HdfsAlias(hdfs, Place.of("swebhdfs://127.0.0.1:" + port, trust, Map.of()));
  }

  private static HdfsCluster startWithTls(Path dir) throws IOException {
    Configuration keys = new Configuration(false);
    keys.set("ssl.server.keystore.location", dir.resolve("keys.p12").toString());
    keys.set("ssl.server.keystore.password", LoopbackCertificate.STORE_PASSWORD);
    keys.set("ssl.server.keystore.keypassword", LoopbackCertificate.STORE_PASSWORD);
    try (OutputStream out = Files.newOutputStream(dir.resolve("ssl-server.xml"))) {
      keys.writeXml(out);
    }
    // Hadoop looks for that file only on the class path.
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(new URLClassLoader(new URL[] {dir.toUri().toURL()}, usual));
    try {
      return HdfsCluster.start(
          dir.resolve("hdfs"),
          Map.of(
              "dfs.http.policy", "HTTPS_ONLY",
              "dfs.namenode.https-address", "127.0.0.1:0",
              "dfs.datanode.https.address", "127.0.0.1:0"));
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  @Override
  public Place placeFor(Tree local) {
    return root.child(local.directory());
  }

  @Override
  public void close() {
    hdfs.close();
  }
}
