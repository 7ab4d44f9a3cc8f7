package dev.barge.store.hadoop;

import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.SiteFiles;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The user's Hadoop configuration files and credential providers. */
public final class HadoopSite implements SiteFiles.Loader {
  private static final String PROVIDER_PATH = "hadoop.security.credential.provider.path";
  private static final List<String> CONNECTORS_PROVIDER_PATHS =
      List.of(
          "fs.oss.security.credential.provider.path", "fs.s3a.security.credential.provider.path");

  private static final String EMRFS_SITE = "emrfs-site.xml";
  private static final String EMRFS_DIRECTORY = "/usr/share/aws/emr/emrfs/conf";
  private static final Pattern IN_A_CLUSTER = Pattern.compile("://(?:hdfs|s?webhdfs|viewfs)[@/]");

  @Override
  public SiteFiles load(Settings settings) throws StoreException {
    Configuration configuration = readFiles(settings);
    for (String key : CONNECTORS_PROVIDER_PATHS) {
      String own = configuration.getTrimmed(key, "");
      if (!own.isEmpty()) {
        String common = configuration.getTrimmed(PROVIDER_PATH, "");
        configuration.set(PROVIDER_PATH, own + (common.isEmpty() ? "" : "," + common));
      }
    }
    return new SiteFiles() {
      private @Nullable HadoopLogin login;

      @Override
      public @Nullable String get(String key) {
        return configuration.get(key);
      }

      @Override
      public @Nullable String secret(String key) throws StoreException {
        try {
          char[] password =
              IN_A_CLUSTER.matcher(configuration.get(PROVIDER_PATH, "")).find()
                  ? login()
                      .run(() -> Optional.ofNullable(configuration.getPassword(key)))
                      .orElse(null)
                  : configuration.getPassword(key);
          return password == null ? null : new String(password);
        } catch (StoreException e) {
          throw e;
        } catch (IOException | IllegalArgumentException e) {
          throw unreadable(configuration, e);
        }
      }

      @Override
      public Set<String> keys() {
        Set<String> keys = new HashSet<>();
        configuration.forEach(setting -> keys.add(setting.getKey()));
        return keys;
      }

      /** Secrets are read as stores open, so this login needs no renewing. */
      private synchronized HadoopLogin login() throws StoreException {
        if (login == null) {
          login = HadoopLogin.logIn(configuration, settings);
          login.close();
        }
        return login;
      }

      @Override
      public String origin(String key, String value) {
        String[] files = configuration.getPropertySources(key);
        return files != null && value.equals(configuration.getTrimmed(key))
            ? files[files.length - 1]
            : "a credential provider";
      }
    };
  }

  @Override
  public Map<String, String> read(Path file) throws StoreException {
    return settingsIn(file, Configuration::get);
  }

  @Override
  public Map<String, String> readAsWritten(Path file) throws StoreException {
    return settingsIn(file, Configuration::getRaw);
  }

  private static Map<String, String> settingsIn(
      Path file, BiFunction<Configuration, String, String> value) throws StoreException {
    Configuration configuration = new Configuration(false);
    add(configuration, file);
    Map<String, String> settings = new TreeMap<>();
    for (Map.Entry<String, String> setting : configuration) {
      settings.put(setting.getKey(), value.apply(configuration, setting.getKey()));
    }
    return settings;
  }

  @Override
  public String user(Settings settings) throws StoreException {
    try (HadoopLogin login = HadoopLogin.logIn(read(settings), settings)) {
      return login.shortName();
    }
  }

  /**
   * The site files with the command line's settings on top. Hadoop's default files are left out:
   * they take long to parse, and the client has the same defaults in its code.
   */
  public static Configuration read(Settings settings) throws StoreException {
    ClientJvm.shareProxies(settings);
    if (settings.client().isRemote()) {
      return WorkerSite.fetch(settings);
    }
    Configuration configuration = readFiles(settings);
    WorkerSite.offer(configuration, settings);
    return configuration;
  }

  private static Configuration readFiles(Settings settings) throws StoreException {
    Configuration configuration = new Configuration(false);
    String directory = settings.siteDirectory();
    if (directory != null) {
      if (!Files.isDirectory(Path.of(directory))) {
        throw StoreException.invalid(
            directory,
            settings.overrides().containsKey(Settings.SITE_DIRECTORY)
                ? "is not a directory. Name the one that holds core-site.xml."
                : "HADOOP_CONF_DIR is not a directory. Correct it or unset it.");
      }
      if (!Files.exists(Path.of(directory, "core-site.xml"))) {
        settings.used().note(directory + " holds no core-site.xml");
      }
      add(configuration, Path.of(directory, "core-site.xml"));
      add(configuration, Path.of(directory, "hdfs-site.xml"));
      // An EMR cluster keeps its choice of encryption and identity for S3 there.
      if (!settings.overrides().containsKey(Settings.SITE_DIRECTORY)) {
        add(configuration, Path.of(EMRFS_DIRECTORY, EMRFS_SITE));
      }
      add(configuration, Path.of(directory, EMRFS_SITE));
      // Only a key server needs this one, and it holds passwords, so it may be closed to the user.
      Path tls = Path.of(directory, "ssl-client.xml");
      if (Files.isReadable(tls) && tls.toFile().length() > 0) {
        add(configuration, tls);
      }
    }
    settings.overrides().forEach(configuration::set);
    // Site files often build on this one of the defaults.
    configuration.setIfUnset("hadoop.tmp.dir", "/tmp/hadoop-${user.name}");
    return configuration;
  }

  public static void add(Configuration configuration, Path file) throws StoreException {
    if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw StoreException.invalid(file.toString(), "cannot be read. Check its permissions.");
    }
    try {
      configuration.addResource(file.toUri().toURL());
      // Hadoop parses lazily, and an error must name its file.
      configuration.size();
    } catch (IOException | RuntimeException e) {
      throw StoreException.invalid(
          file.toString(),
          "is not valid Hadoop configuration XML" + position(e) + ". Correct the file.");
    }
  }

  /** The parser's own message is left out, since it can quote part of a secret. */
  private static String position(Exception error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof javax.xml.stream.XMLStreamException xml && xml.getLocation() != null) {
        return " at line %d, column %d"
            .formatted(xml.getLocation().getLineNumber(), xml.getLocation().getColumnNumber());
      }
    }
    return " (" + StoreException.summary(error).replaceFirst("^[\\w.]+Exception: ", "") + ")";
  }

  static StoreException unreadable(Configuration configuration, Exception error) {
    return StoreException.invalid(
        configuration.get(PROVIDER_PATH, PROVIDER_PATH),
        "the credential provider cannot be read: %s. Check its path and HADOOP_CREDSTORE_PASSWORD."
            .formatted(StoreException.summary(error.getCause() == null ? error : error.getCause())),
        error);
  }

  /** A setting that decides a job's cluster or user, for diagnoses. Empty if unset. */
  public static String traced(String key, Configuration configuration, Settings settings) {
    String value = configuration.getTrimmed(key, "");
    if (!value.isEmpty()) {
      String[] files = configuration.getPropertySources(key);
      boolean given = files == null || settings.overrides().containsKey(key);
      settings.used().add(key, value, given ? "the command line" : files[files.length - 1]);
    }
    return value;
  }

  /** The location's, or else that of fs.defaultFS if it has the same scheme. */
  public static String authority(
      Location location, Configuration configuration, Settings settings) {
    if (!location.authority().isEmpty()) {
      return location.authority();
    }
    Location defaultFs =
        Location.parse(traced("fs.defaultFS", configuration, settings), new Secrets());
    return defaultFs.scheme().equals(location.scheme()) ? defaultFs.authority() : "";
  }
}
