package dev.barge.store.hadoop.fs;

import dev.barge.store.Location;
import dev.barge.store.Providers;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.ClientJvm;
import dev.barge.store.hadoop.ClientSecrets;
import dev.barge.store.hadoop.ClientTuning;
import dev.barge.store.hadoop.HadoopLogin;
import dev.barge.store.hadoop.HadoopSite;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.viewfs.ConfigUtil;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds and starts Hadoop file systems for one side of a job. None comes from Hadoop's cache, which
 * would hand one side the other's keys.
 */
final class FileSystems {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "fs.viewfs.mount.links.as.symlinks", "false",
          // Hadoop's own exit hook would close files under a job that is still winding down.
          "fs.automatic.close", "false",
          "fs.oss.checksum.combine.mode", "COMPOSITE_CRC");

  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i)(?:secret|password|passphrase|token|credential$|\\.sas\\."
              + "|(?:account|encryption|private)[.-]key|apikey)"
              + "(?!.*\\.(?:file|path|provider|type|class|impl|enabled?|endpoint|url)$)");

  /** A service file that cannot be read may fail the same way for ever. */
  private static final int MAX_BROKEN_SERVICES = 100;

  private final Configuration configuration;
  private final Settings settings;
  private final HadoopLogin user;
  private final boolean hasUsualHdfs;
  private final List<String> brokenServices = new ArrayList<>();

  /** Makes a store, and may first change the user's settings through {@link #configuration}. */
  interface Opener {
    Store open(FileSystems fileSystems) throws IOException;
  }

  /** Logs in for as long as the store is open. */
  static Store store(Location location, Settings settings, Opener opener) throws StoreException {
    FileSystems fileSystems =
        FsErrors.translating(location.toString(), () -> new FileSystems(settings));
    try {
      return FsErrors.translating(location.toString(), () -> opener.open(fileSystems));
    } catch (StoreException e) {
      fileSystems.user.close();
      throw e;
    }
  }

  private FileSystems(Settings settings) throws IOException {
    this.settings = settings;
    this.configuration = hidingPasswords(HadoopSite.read(settings), settings.secrets());
    configuration.setClassLoader(LibraryJars.loader(settings));
    for (Map.Entry<String, String> setting : configuration) {
      if (!setting.getKey().startsWith("dfs.") && SECRET_KEY.matcher(setting.getKey()).find()) {
        settings.secrets().add(Objects.toString(configuration.getTrimmed(setting.getKey()), ""));
      }
    }
    String hdfs = DistributedFileSystem.class.getName();
    this.hasUsualHdfs = configuration.getTrimmed(classKey("hdfs"), hdfs).equals(hdfs);
    DEFAULTS.forEach(configuration::setIfUnset);
    ClientTuning.apply(configuration);
    ClientJvm.shareTrustStore(settings);
    this.user = HadoopLogin.logIn(configuration, settings);
    ClientSecrets.offer(configuration, user, settings);
    addServices();
    // Unlike HDFS's client, connectors count on the defaults in this file.
    Configuration defaults = new Configuration(false);
    defaults.addResource("core-default.xml");
    for (Map.Entry<String, String> setting : defaults) {
      if (configuration.getRaw(setting.getKey()) == null) {
        configuration.set(setting.getKey(), setting.getValue());
      }
    }
  }

  /** What a connector gets from a credential provider is in no setting that could be scanned. */
  private static Configuration hidingPasswords(Configuration plain, Secrets secrets) {
    return new Configuration(plain) {
      @Override
      public char @Nullable [] getPasswordFromCredentialProviders(String name) throws IOException {
        char[] password = super.getPasswordFromCredentialProviders(name);
        if (password != null) {
          secrets.add(new String(password));
        }
        return password;
      }
    };
  }

  Configuration configuration() {
    return configuration;
  }

  /** Hadoop reads service files once in a process, and not from these jars. */
  private void addServices() {
    Iterator<FileSystem> services =
        ServiceLoader.load(FileSystem.class, configuration.getClassLoader()).iterator();
    while (brokenServices.size() < MAX_BROKEN_SERVICES) {
      try {
        if (!services.hasNext()) {
          return;
        }
        FileSystem service = services.next();
        configuration.setIfUnset(classKey(service.getScheme()), service.getClass().getName());
      } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
        brokenServices.add(
            StoreException.summary(e) + (e.getCause() == null ? "" : " (" + e.getCause() + ")"));
      }
    }
  }

  static String classKey(String scheme) {
    return "fs." + scheme + ".impl";
  }

  boolean hasClass(String name) {
    return configuration.getClassByNameOrNull(name) != null;
  }

  <T> T asUser(Call<T> call) throws IOException {
    return user.run(call::run);
  }

  FileSystem open(URI uri) throws IOException {
    return user.run(
        () -> {
          Class<? extends FileSystem> type = type(uri.getScheme());
          return LibraryJars.using(configuration, () -> start(type, uri));
        });
  }

  private FileSystem start(Class<? extends FileSystem> type, URI uri) throws IOException {

    FileSystem files = null;
    try {
      files = ReflectionUtils.newInstance(type, configuration);
      files.initialize(uri, configuration);
      return files;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(files);
      if (String.valueOf(e.getMessage()).contains("Empty Mount table")) {
        throw StoreException.invalid(
            uri.toString(),
            "has no mount table. Set HADOOP_CONF_DIR to the cluster's configuration, or give -D fs.viewfs.mounttable.%s.link./PATH=URI."
                .formatted(
                    Objects.requireNonNullElse(
                        uri.getAuthority(), ConfigUtil.getDefaultMountTableName(configuration))));
      }
      throw e;
    }
  }

  /**
   * Barge's own store for a root. Null unless that is HDFS, and the user has chosen no class for
   * it.
   */
  @Nullable Store openDirectly(String root) throws StoreException {
    Location location = Location.parse(root, settings.secrets());
    return hasUsualHdfs && location.scheme().equals("hdfs")
        ? Providers.of(location, settings).open(location, settings)
        : null;
  }

  HadoopFsAdapter adapter(FileSystem files) {
    return new HadoopFsAdapter(files, configuration, user, settings.gate());
  }

  private Class<? extends FileSystem> type(String scheme) throws StoreException {
    String key = classKey(scheme);
    String name = configuration.getTrimmed(key, "");
    if (name.isEmpty()) {
      throw Providers.unknown(scheme)
          .adding(
              "For another Hadoop file system, give its jars with --libjars, and set "
                  + key
                  + " if they do not declare it."
                  + (brokenServices.isEmpty()
                      ? ""
                      : " One that they declare cannot be loaded: " + brokenServices.get(0) + "."));
    }
    try {
      return Class.forName(name, true, configuration.getClassLoader()).asSubclass(FileSystem.class);
    } catch (ClassNotFoundException e) {
      throw StoreException.invalid(
          scheme + "://",
          "needs the class %s (%s). Give its jars with --libjars, or put them in HADOOP_CLASSPATH."
              .formatted(name, key));
    } catch (ClassCastException e) {
      throw StoreException.invalid(key, "names " + name + ", which is not a Hadoop FileSystem.");
    }
  }
}
