package dev.barge.shim;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import scala.Tuple2;

/** Settings that give each worker an executor of its own. */
final class SparkSettings {
  /** About the least that Spark accepts. */
  private static final int EXECUTOR_HEAP_MIB = 512;

  private static final String EXECUTOR_OPTIONS = "spark.executor.extraJavaOptions";
  private static final String HADOOP_PREFIX = "spark.hadoop.";
  private static final String REDACTION = "spark.redaction.regex";
  private static final String SPARKS_OWN = "(?i)secret|password|token|access[.]?key";
  private static final String IN_A_BUCKET = "(?i)(?!(file|viewfs|(s?web)?hdfs):)[a-z][\\w+.-]*:.*";

  private SparkSettings() {}

  static boolean isYarn(SparkConf conf) {
    return conf.get("spark.master", "").startsWith("yarn");
  }

  static SparkConf of(ApplicationSpec spec) {
    SparkConf conf = new SparkConf();
    spec.defaults.forEach(conf::set);
    conf.setAppName(spec.name);
    set(conf, "spark.executor.instances", spec.workers);
    set(conf, "spark.executor.cores", spec.cores);
    set(conf, "spark.task.cpus", spec.cores);
    set(conf, "spark.cores.max", (long) spec.workers * spec.cores);
    set(conf, "spark.dynamicAllocation.enabled", false);
    set(conf, "spark.shuffle.service.enabled", false);
    set(conf, "spark.speculation", false);
    set(conf, "spark.ui.showConsoleProgress", false);
    // Each worker starts as soon as its own executor is there.
    set(conf, "spark.scheduler.minRegisteredResourcesRatio", 0);
    set(conf, "spark.serializer", "org.apache.spark.serializer.JavaSerializer");
    String sitesOptions = conf.get(EXECUTOR_OPTIONS, "");
    conf.set(
        EXECUTOR_OPTIONS,
        JvmOptions.light(sitesOptions + conf.get("spark.executor.defaultJavaOptions", ""))
            + " -Xmn32m "
            + sitesOptions);
    if (isYarn(conf)) {
      forYarn(conf, spec);
    } else {
      // All that a standalone master counts. The executor leaves most of it to the worker.
      set(conf, "spark.executor.memory", spec.memoryMiB + "m");
    }
    spec.settings.forEach(conf::set);
    keepSecrets(conf, spec);
    return conf;
  }

  private static void keepSecrets(SparkConf conf, ApplicationSpec spec) {
    Map<String, String> given = new HashMap<>();
    for (Tuple2<String, String> setting : conf.getAll()) {
      given.put(setting._1(), setting._2());
    }
    Configuration site = new Configuration();
    for (String file : new String[] {"hdfs", "yarn", "mapred", "hive"}) {
      site.addResource(file + "-site.xml");
    }
    List<Map.Entry<String, String>> written = new ArrayList<>(spec.siteSecrets.entrySet());
    site.forEach(written::add);
    SecretKeys secrets = new SecretKeys(written, given);
    if (isYarn(conf)) {
      warnOfStaged(site, secrets);
    }
    // Spark's pages and event log list Hadoop's settings, and hide only some secrets.
    conf.set(REDACTION, secrets.patternWith(conf.get(REDACTION, "")) + "|" + SPARKS_OWN);
    boolean lacksKeys = spec.keysWithheld;
    // Executors get their settings on the command line.
    for (String key : given.keySet()) {
      if (secrets.contains(key)) {
        conf.remove(key);
        System.clearProperty(key);
        lacksKeys = true;
      }
    }
    // The driver would not start if it could not write there.
    if (lacksKeys && conf.get("spark.eventLog.dir", "").matches(IN_A_BUCKET)) {
      set(conf, "spark.eventLog.enabled", false);
    }
  }

  /** The client has cleaned the directories that it knows, but Spark's set-up can name others. */
  private static void warnOfStaged(Configuration site, SecretKeys secrets) {
    for (Map.Entry<String, String> setting : site) {
      String[] sources = site.getPropertySources(setting.getKey());
      if (secrets.contains(setting.getKey())
          && sources != null
          && sources[0].endsWith("-site.xml")) {
        Submitter.notice(
            "Spark copies "
                + setting.getKey()
                + " to the cluster's nodes, since its own set-up names "
                + site.getResource(sources[0])
                + ". Move the secrets there to a credential provider.");
        return;
      }
    }
  }

  /** Hadoop's settings as the user has them. Spark must never get hold of these. */
  static Configuration withSecrets(Configuration site, SparkConf conf, ApplicationSpec spec) {
    spec.siteSecrets.forEach(site::set);
    for (Tuple2<String, String> setting : conf.getAllWithPrefix(HADOOP_PREFIX)) {
      site.set(setting._1(), setting._2());
    }
    return site;
  }

  /** Hadoop keeps a file system once it is open, so Spark then needs no secret for it. */
  static void openEventLog(SparkConf conf, ApplicationSpec spec) throws IOException {
    String directory = conf.get("spark.eventLog.dir", "");
    if (conf.getBoolean("spark.eventLog.enabled", false) && directory.matches(IN_A_BUCKET)) {
      new Path(directory).getFileSystem(withSecrets(new Configuration(), conf, spec));
    }
  }

  private static void forYarn(SparkConf conf, ApplicationSpec spec) {
    set(conf, "spark.executor.memory", EXECUTOR_HEAP_MIB + "m");
    set(conf, "spark.executor.memoryOverhead", spec.memoryMiB - EXECUTOR_HEAP_MIB);
    set(conf, "spark.yarn.scheduler.initial-allocation.interval", "50ms");
    String sitesOptions = conf.get("spark.yarn.am.extraJavaOptions", "");
    conf.set("spark.yarn.am.extraJavaOptions", JvmOptions.light(sitesOptions) + " " + sitesOptions);
    // Otherwise anyone could register as an executor, and be sent the ticket. YARN needs no set-up.
    set(conf, "spark.authenticate", true);
    set(conf, "spark.network.crypto.enabled", true);
    if (spec.queue != null) {
      conf.set("spark.yarn.queue", spec.queue);
    }
  }

  private static void set(SparkConf conf, String key, Object value) {
    conf.set(key, value.toString());
  }

  static void append(SparkConf conf, String key, String item) {
    String list = conf.get(key, "");
    conf.set(key, list.isEmpty() ? item : list + "," + item);
  }
}
