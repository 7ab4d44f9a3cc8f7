package dev.barge.shim;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;

/**
 * Carries what {@code hadoop jar} or {@code spark-submit} was told over to the real command. It
 * goes in the environment, since other users can read a command line.
 */
public final class CallerSettings {
  /** The variable for Spark's properties, in the format of {@link Properties}. */
  public static final String SPARK_PROPERTIES = "BARGE_SPARK_PROPERTIES";

  private static final String HADOOP_PREFIX = "spark.hadoop.";

  /** These describe the calling process, and not the application that it is to start. */
  private static final String CALLERS_OWN_KEYS =
      "spark\\.(app\\..*|submit\\..*|repl\\..*|jars|yarn\\.(dist|secondary)\\.jars)";

  private final Map<String, String> environment;
  private final Properties system;
  private final Properties settings = new Properties();
  private final Properties fromFiles = new Properties();

  /** {@code system} has the calling JVM's properties. */
  CallerSettings(Map<String, String> environment, Properties system) {
    this.environment = environment;
    this.system = system;
  }

  /** Fills the environment, and returns the arguments from the command's name on. */
  List<String> export(List<String> arguments) throws IOException {
    boolean spark = system.getProperty("spark.master") != null;
    environment.put("BARGE_ENGINE", spark ? "spark" : "mapreduce");
    if (spark) {
      sparkProperties();
    } else if (system.getProperty("hadoop.home.dir") != null) {
      environment.put("HADOOP_HOME", system.getProperty("hadoop.home.dir"));
    }
    if (environment.getOrDefault("HADOOP_CONF_DIR", "").isEmpty()) {
      siteDirectory();
    }
    String kerberos = system.getProperty("java.security.krb5.conf");
    if (kerberos != null) {
      environment.put("KRB5_CONFIG", kerberos);
    }
    int next = 0;
    while (next < arguments.size()) {
      String word = arguments.get(next);
      if (word.matches("(?s)-D.+")) {
        genericOption("-D", word.substring(2));
        next++;
      } else if (word.matches("--?(D|conf|fs|jt|libjars|tokenCacheFile|files|archives)")) {
        if (next + 1 == arguments.size()) {
          throw new IOException(word + " needs a value.");
        }
        genericOption(word.replace("--", "-"), arguments.get(next + 1));
        next += 2;
      } else {
        break;
      }
    }
    fromFiles.forEach(settings::putIfAbsent);
    environment.put("BARGE_SETTINGS", text(settings));
    return arguments.subList(next, arguments.size());
  }

  private void genericOption(String option, String value) throws IOException {
    switch (option) {
      case "-D":
        int equals = value.indexOf('=');
        if (equals <= 0) {
          throw new IOException("-D takes KEY=VALUE, with no space around the equals sign.");
        }
        settings.setProperty(value.substring(0, equals).trim(), value.substring(equals + 1));
        break;
      case "-conf":
        readXml(new File(value));
        break;
      case "-fs":
        settings.setProperty("fs.defaultFS", value);
        break;
      case "-jt":
        if (value.equals("local")) {
          environment.put("BARGE_ENGINE", "local");
        } else {
          settings.setProperty("yarn.resourcemanager.address", value);
        }
        break;
      case "-libjars":
        addJars(value);
        break;
      case "-tokenCacheFile":
        environment.put("HADOOP_TOKEN_FILE_LOCATION", value);
        break;
      default:
        throw new IOException(
            option + " is of no use, since workers read no such files. Leave it out.");
    }
  }

  private void addJars(String jars) {
    if (!jars.isEmpty()) {
      settings.merge("fs.barge.libjars", jars, (earlier, later) -> earlier + "," + later);
    }
  }

  /** As in Hadoop, -D beats a file wherever it stands, and a later file beats an earlier one. */
  private void readXml(File file) throws IOException {
    if (!file.isFile() || !file.canRead()) {
      throw new IOException(file + ", given with -conf, cannot be read.");
    }
    Configuration xml = new Configuration(false);
    xml.addResource(file.toURI().toURL());
    try {
      for (Map.Entry<String, String> setting : xml) {
        fromFiles.setProperty(setting.getKey(), xml.get(setting.getKey()));
      }
    } catch (RuntimeException e) {
      throw new IOException(file + " is not valid Hadoop configuration XML. Correct the file.", e);
    }
  }

  private void sparkProperties() throws IOException {
    Properties spark = new Properties();
    for (String key : system.stringPropertyNames()) {
      String value = system.getProperty(key, "");
      if (key.startsWith(HADOOP_PREFIX)) {
        settings.setProperty(key.substring(HADOOP_PREFIX.length()), value);
      }
      if (key.matches("spark\\.(kerberos|yarn)\\.(principal|keytab)")) {
        settings.setProperty("barge.kerberos" + key.substring(key.lastIndexOf('.')), value);
      } else if (key.equals("spark.executor.instances") && !value.equals("0")) {
        environment.put("BARGE_WORKERS", value);
      } else if (key.startsWith("spark.") && !key.matches(CALLERS_OWN_KEYS)) {
        spark.setProperty(key, value);
      }
    }
    // What --jars and --packages name, as URIs of the copies that spark-submit has fetched.
    for (String jar : system.getProperty("spark.repl.local.jars", "").split(",", -1)) {
      try {
        addJars(new URI(jar).getPath());
      } catch (URISyntaxException e) {
        addJars(jar);
      }
    }
    environment.put(SPARK_PROPERTIES, text(spark));
  }

  /** Only a guess: under spark-submit, Spark's own directory comes first on the class path. */
  private void siteDirectory() throws IOException {
    URL site = CallerSettings.class.getClassLoader().getResource("core-site.xml");
    if (site != null && site.getProtocol().equals("file")) {
      try {
        environment.put("HADOOP_CONF_DIR", new File(site.toURI()).getParent());
      } catch (URISyntaxException e) {
        throw new IOException("cannot read " + site + ".", e);
      }
    }
  }

  private static String text(Properties properties) throws IOException {
    ByteArrayOutputStream ascii = new ByteArrayOutputStream();
    properties.store(ascii, null);
    return ascii.toString("US-ASCII");
  }
}
