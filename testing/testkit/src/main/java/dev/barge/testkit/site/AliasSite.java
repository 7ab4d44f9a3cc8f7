package dev.barge.testkit.site;

import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A site that Barge reaches by another URI than the test does. */
public final class AliasSite extends Site {
  public static final String OVERLOAD_SCHEME =
      "org.apache.hadoop.fs.viewfs.ViewFileSystemOverloadScheme";
  public static final String VIEW_DFS = "org.apache.hadoop.hdfs.ViewDistributedFileSystem";

  private final Site real;
  private final String root;
  private final Map<String, String> settings;

  /** The root ends in a slash. */
  public AliasSite(Site real, String root, Map<String, String> settings) {
    this.real = real;
    this.root = root;
    this.settings = settings;
  }

  /** The directory as the one mount point of a new table. */
  public static AliasSite view(HdfsSite hdfs) {
    String table = "t" + UUID.randomUUID();
    return new AliasSite(
        hdfs,
        "viewfs://" + table + "/top/mount/",
        Map.of("fs.viewfs.mounttable." + table + ".link./top/mount", hdfs.uri("")));
  }

  /** The same behind {@code hdfs:}, by one of the two classes that do that. */
  public static AliasSite mounted(HdfsSite hdfs, String type) {
    AliasSite view = view(hdfs);
    Map<String, String> settings = new HashMap<>(view.settings);
    settings.put("fs.hdfs.impl", type);
    return new AliasSite(hdfs, view.root.replace("viewfs:", "hdfs:"), settings);
  }

  public static AliasSite web(HdfsSite hdfs) {
    return new AliasSite(hdfs, "webhdfs://127.0.0.1:" + webPort() + hdfs.absolute(""), Map.of());
  }

  public static Site by(String scheme, HdfsSite hdfs) {
    return switch (scheme) {
      case "viewfs" -> view(hdfs);
      case "webhdfs" -> web(hdfs);
      default -> hdfs;
    };
  }

  public static int webPort() {
    return Servers.hdfs().cluster().getNameNode().getHttpAddress().getPort();
  }

  @Override
  public String uri(String name) {
    return root + name;
  }

  @Override
  public Map<String, String> settings() {
    return settings;
  }

  @Override
  public void put(String name, byte[] bytes) throws IOException {
    real.put(name, bytes);
  }

  @Override
  public void makeDirectory(String name) throws IOException {
    real.makeDirectory(name);
  }

  @Override
  public byte[] bytes(String name) throws IOException {
    return real.bytes(name);
  }

  @Override
  public List<String> names() throws IOException {
    return real.names();
  }
}
