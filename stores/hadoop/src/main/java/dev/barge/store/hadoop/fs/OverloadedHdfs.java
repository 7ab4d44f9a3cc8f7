package dev.barge.store.hadoop.fs;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.HadoopSite;
import java.io.IOException;
import java.net.URI;
import java.util.Locale;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.viewfs.HCFSMountTableConfigLoader;
import org.apache.hadoop.fs.viewfs.MountTableConfigLoader;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;
import org.apache.hadoop.util.ReflectionUtils;

/** An {@code hdfs:} URI that {@code fs.hdfs.impl} sends elsewhere than to the NameNode it names. */
public final class OverloadedHdfs {
  private static final Set<String> MOUNTING_TYPES =
      Set.of(
          "org.apache.hadoop.fs.viewfs.ViewFileSystemOverloadScheme",
          "org.apache.hadoop.hdfs.ViewDistributedFileSystem");
  private static final String TABLES = "fs.viewfs.mounttable.";
  private static final String TABLE_FILES = TABLES + "path";

  private OverloadedHdfs() {}

  /** False where the class would only pass each call on, since nothing is mounted. */
  public static boolean applies(
      String type, Location location, Configuration configuration, Settings settings) {
    return !MOUNTING_TYPES.contains(type)
        || configuration.get(TABLE_FILES) != null
        || hasLinks(
            table(HadoopSite.authority(location, configuration, settings), configuration),
            configuration);
  }

  public static Store open(String type, Location location, Settings settings)
      throws StoreException {
    return MOUNTING_TYPES.contains(type)
        ? FileSystems.store(location, settings, all -> openTable(all, location, settings))
        : FsStores.open(location, settings);
  }

  /** Opens it as {@code viewfs:}, so that the table and what it mounts have different URIs. */
  private static Store openTable(FileSystems fileSystems, Location location, Settings settings)
      throws IOException {
    Configuration configuration = fileSystems.configuration();
    configuration.set(
        FileSystems.classKey("hdfs"),
        configuration.get("fs.viewfs.overload.scheme.target.hdfs.impl"));
    configuration.set(FileSystems.classKey("viewfs"), ViewFileSystem.class.getName());
    String files = HadoopSite.traced(TABLE_FILES, configuration, settings);
    if (!files.isEmpty()) {
      fileSystems.asUser(() -> load(files, configuration));
    }
    String authority = HadoopSite.authority(location, configuration, settings);
    String root = "hdfs://" + authority + "/";
    String table = table(authority, configuration);
    if (!hasLinks(table, configuration)) {
      configuration.set(TABLES + table + ".linkFallback", root);
    }
    String view = "viewfs://" + table;
    return new FsStore(
        new ViewFsAdapter((ViewFileSystem) fileSystems.open(URI.create(view + "/")), fileSystems),
        root,
        ("viewfs://" + authority).toLowerCase(Locale.ROOT),
        settings);
  }

  private static boolean load(String files, Configuration configuration) throws IOException {
    Class<? extends MountTableConfigLoader> loader =
        configuration.getClass(
            TABLES + "config.loader.impl",
            HCFSMountTableConfigLoader.class,
            MountTableConfigLoader.class);
    ReflectionUtils.newInstance(loader, configuration).load(files, configuration);
    return true;
  }

  private static String table(String authority, Configuration configuration) {
    return configuration.getBoolean("fs.viewfs.ignore.port.in.mount.table.name", true)
        ? authority.replaceFirst(":\\d+$", "")
        : authority;
  }

  private static boolean hasLinks(String table, Configuration configuration) {
    return !configuration.getPropsWithPrefix(TABLES + table + ".link").isEmpty();
  }
}
