package dev.barge.store.hadoop.webhdfs;

import static dev.barge.store.hadoop.fs.FsErrors.translating;

import dev.barge.http.Body;
import dev.barge.http.Json;
import dev.barge.http.PercentEncoding;
import dev.barge.store.Attribute;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Delegation;
import dev.barge.store.Entry;
import dev.barge.store.Lazy;
import dev.barge.store.Location;
import dev.barge.store.Payload;
import dev.barge.store.Probes;
import dev.barge.store.RequestGate;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import dev.barge.store.hadoop.HadoopSite;
import dev.barge.store.hadoop.fs.FsAdapter;
import dev.barge.store.hadoop.fs.FsStore;
import dev.barge.store.hadoop.fs.HadoopTrash;
import dev.barge.store.hadoop.metadata.Inode;
import dev.barge.store.hadoop.router.Subclusters;
import dev.barge.store.hadoop.webhdfs.WebClient.Request;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * HDFS through its REST interface. Hadoop's own client is not used: it cannot bound a range, cannot
 * be interrupted, and has only the JDK's TLS.
 */
final class WebHdfsAdapter implements FsAdapter {
  private static final long USUAL_BLOCK_BYTES = 128 << 20;
  private static final int MAX_SOURCES_BYTES = 4000;

  private final WebClient client;
  private final Configuration configuration;
  private final WebReader reader;
  private final WebWriter writer;
  private final OpenFiles openFiles;
  private final int umask;
  private final Lazy<Json> serverDefaults = new Lazy<>();
  private final Lazy<Boolean> hasAtomicRename = new Lazy<>();
  private volatile boolean router;

  private WebHdfsAdapter(
      WebClient client, Configuration configuration, boolean secure, RequestGate gate) {
    this.client = client;
    this.configuration = configuration;
    this.umask = FsPermission.getUMask(configuration).toShort();
    this.reader = new WebReader(client, secure, gate);
    this.writer = new WebWriter(client, reader, configuration, umask);
    this.openFiles = new OpenFiles(client, reader);
  }

  static Store store(Location location, Settings settings) throws StoreException {
    return translating(
        location.toString(),
        () -> {
          Configuration configuration = HadoopSite.read(settings);
          WebAddress address = WebAddress.of(location, configuration, settings);
          WebClient client = new WebClient(address, configuration, settings);
          return new FsStore(
              new WebHdfsAdapter(client, configuration, address.secure(), settings.gate()),
              address.root(),
              address.identity(),
              settings);
        });
  }

  @Override
  public @Nullable Entry status(String path) throws IOException {
    return reader.status(path);
  }

  @Override
  public boolean isOpen(String path) throws IOException {
    return openFiles.isOpen(path);
  }

  @Override
  public boolean hasHiddenLease(String path) throws IOException {
    return openFiles.hasHiddenLease(path);
  }

  @Override
  public Pages list(String directory) {
    return new WebPages(client, directory);
  }

  @Override
  public InputStream open(Entry file, ByteRange range) throws IOException {
    return reader.open(file, range);
  }

  @Override
  public boolean isUnprotected(Entry file, ByteRange range) {
    return reader.isUnprotected(file, range);
  }

  @Override
  public boolean isHdfs(String path) {
    return true;
  }

  @Override
  public boolean inOtherSubcluster(String work, String path) throws IOException {
    return isBehindRouter(path) && !new WebSubclusters(client, reader).canReplace(work, path);
  }

  @Override
  public @Nullable Checksum crc(String path) {
    return null;
  }

  @Override
  public long blockBytes(String directory) throws IOException {
    if (configuration.get("dfs.blocksize") != null) {
      return configuration.getLongBytes("dfs.blocksize", USUAL_BLOCK_BYTES);
    }
    String ofServer = serverDefaults().text("blockSize");
    return ofServer == null ? USUAL_BLOCK_BYTES : Long.parseLong(ofServer);
  }

  /** Empty from servers that are too old to tell. */
  private Json serverDefaults() throws IOException {
    return serverDefaults.get(
        () -> {
          try {
            return client
                .json(Request.of("GET", "GETSERVERDEFAULTS", ""))
                .object("FsServerDefaults");
          } catch (WebErrors.BadRequest e) {
            // A router knows the operation and declines it, where an old server does not know it.
            router = StoreException.summary(e).endsWith("GETSERVERDEFAULTS is not supported");
            return Json.parse(Json.write(Map.of()));
          }
        });
  }

  @Override
  public boolean isBehindRouter(String path) throws IOException {
    serverDefaults();
    return router;
  }

  @Override
  public Verification create(String path, Layout layout, Payload content) throws IOException {
    return writer.create(path, layout, content);
  }

  @Override
  public void append(String path, boolean durable, long length, Content content)
      throws IOException {
    client.run(Request.of("POST", "APPEND", path), new Body(length, content::writeTo));
  }

  /** The names go in the URL, which has a limit, with commas between them. */
  @Override
  public void concat(String first, List<String> rest) throws IOException {
    if (first.contains(",")) {
      throw new UnsupportedOperationException("concat of a path that holds a comma");
    }
    int batch = Math.max(1, MAX_SOURCES_BYTES / PercentEncoding.encode("/" + first + ",").length());
    for (int from = 0; from < rest.size(); from += batch) {
      String sources =
          "/" + String.join(",/", rest.subList(from, Math.min(from + batch, rest.size())));
      client.run(Request.of("POST", "CONCAT", first, "sources", sources), null);
    }
  }

  @Override
  public void truncate(String path, long length) throws IOException {
    client.run(Request.of("POST", "TRUNCATE", path, "newlength", Long.toString(length)), null);
  }

  /** The DataNode that wrote the file closes it when its client hangs up. */
  @Override
  public void recoverLease(String path) {}

  @Override
  public boolean rename(String from, String to) throws IOException {
    return client.done(Request.of("PUT", "RENAME", from, "destination", "/" + to));
  }

  @Override
  public boolean hasAtomicRename(String path) throws IOException {
    return hasAtomicRename.get(() -> readsRenameOptions(path));
  }

  @Override
  public void renameAtomically(String from, String to, Options.Rename option) throws IOException {
    Subclusters subclusters = new WebSubclusters(client, reader);
    if (isBehindRouter(to)) {
      subclusters.renameAcross(from, to, option);
    } else {
      subclusters.renameWithin(from, to, option);
    }
  }

  /**
   * HttpFS ignores the option, and would move a file into a directory of the new name. So this asks
   * with an option that does not exist, which only a server that reads them refuses.
   */
  private boolean readsRenameOptions(String existing) throws IOException {
    try {
      client.run(
          Request.of(
              "PUT", "RENAME", existing, "destination", "/" + existing, "renameoptions", "ASKING"),
          null);
      return false;
    } catch (WebErrors.BadRequest e) {
      return true;
    }
  }

  @Override
  public boolean delete(String path) throws IOException {
    return client.done(Request.of("DELETE", "DELETE", path, "recursive", "false"));
  }

  @Override
  public boolean trash(String path) throws IOException {
    if (configuration.getFloat("fs.trash.interval", 0) <= 0
        && Objects.toString(serverDefaults().text("trashInterval"), "0").equals("0")) {
      return false;
    }
    String root;
    try {
      root = client.json(Request.of("GET", "GETTRASHROOT", path)).required("Path");
    } catch (WebErrors.BadRequest e) {
      root = client.json(Request.of("GET", "GETHOMEDIRECTORY", "")).required("Path") + "/.Trash";
    }
    return HadoopTrash.take(this, path, root);
  }

  @Override
  public boolean makeDirectories(String path, int mode) throws IOException {
    return writer.makeDirectories(path, mode);
  }

  @Override
  public void addPermissions(String path, int mode, int bits) throws IOException {
    inode(path).setPermission(new FsPermission((short) (mode | (bits & ~umask))));
  }

  @Override
  public Set<Attribute> preservable() {
    return Attribute.ALL;
  }

  @Override
  public Inode inode(String path) {
    return new WebInode(client, path);
  }

  @Override
  public Optional<Delegation> delegate(String store) throws IOException {
    return client.delegate(store);
  }

  @Override
  public Probes probes() throws StoreException {
    return client.probes();
  }

  @Override
  public void close() {
    client.close();
  }
}
