package dev.barge.cli.dialect;

import dev.barge.core.select.ListFile;
import dev.barge.core.select.UriRules;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;

/** Oracle's odcp. */
final class Odcp implements Dialect {
  private static final long DEFAULT_BLOCK_BYTES = 128 << 20;
  private static final String MASTER = "spark.master";
  private static final String HADOOP_PREFIX = "spark.hadoop.";

  @Override
  public Syntax syntax() {
    return new Syntax("odcp", "[OPTIONS] SOURCE... TARGET")
        .withPaths(/* afterOptions= */ false)
        .option("--block-size, -b BYTES", "The block size of copies in HDFS.")
        .option("--srcPattern RE", "Take only the files whose name or path matches.")
        .option("--groupBy RE", "Join all files whose name or path matches into one.")
        .option("--groupName NAME", "The name of that file.")
        .option("--sync", "Copy what differs, as Barge always does. Deletes nothing.")
        .option("--retry", "Go on from the last finished part, as Barge always does.")
        .option("--no-clobber", "Never replace an existing file.")
        .option("--non-recursive", "Take only the files directly in the directory.")
        .option("--progress", "Accepted: progress is always shown.")
        .option("--krb-principal NAME", "The Kerberos principal to log in as.")
        .option("--krb-keytab FILE", "Its keytab.")
        .option("--num-executors N", "How many workers run.")
        .option("--executor-cores N", "The most files and parts in flight in each.")
        .option("--executor-memory GB", "Each worker's container.")
        .option("--spark-home DIR", "Where Spark is installed.")
        .option("--extra-conf KEY=VALUE...", "A Spark or Hadoop setting.")
        .option("-V", "Show each file.")
        .hint("--partSize, -s BYTES")
        .hint("--concat, -c");
  }

  @Override
  public Translation translate(Invocation call) throws StoreException {
    ParsedOptions words = call.words();
    List<String> paths = words.paths();
    if (paths.size() < 2) {
      throw StoreException.invalid("odcp", "needs a source and a target. See barge odcp --help.");
    }
    Map<String, String> spark = addSettings(call);
    String typedTarget = paths.get(paths.size() - 1).strip();
    String target = call.target(typedTarget);
    List<String> sources = new ArrayList<>();
    boolean anyGlob = false;
    for (String typed : paths.subList(0, paths.size() - 1)) {
      String source = call.source(typed);
      Location location = call.location(source);
      List<String> found =
          !HadoopPaths.mayBeGlob(location)
              ? List.of(source)
              : HadoopPaths.texts(HadoopPaths.expand(List.of(source), call));
      anyGlob |= !found.equals(List.of(source));
      sources.addAll(found);
    }
    refuseEqualNames(call, sources);

    boolean isDirectory = typedTarget.endsWith("/") || words.isGiven("groupBy");
    NativeCommand command =
        call.command("cp", sources, isDirectory ? Names.asDirectory(target) : target)
            .flagIf(anyGlob, "--into")
            .flagIf(words.has("no-clobber"), "--no-clobber")
            .flagIf(words.has("non-recursive"), "--no-recursive")
            .flagIf(words.has("V"), "--verbose")
            .flag("--record-parts");
    addSelection(command, words, call.location(target));
    String required = Engines.required(call, sources, target);
    String engine = required != null ? required : defaultEngine(call, spark);
    addEngine(command, words, engine, spark);
    if (engine.equals(Engines.LOCAL)) {
      tellOfUnused(call, spark);
    }
    return new Translation(command, new DialectOutput() {});
  }

  private static void tellOfUnused(Invocation call, Map<String, String> spark) {
    List<String> unused = new ArrayList<>();
    if (call.words().isGiven("executor-memory")) {
      unused.add("--executor-memory");
    }
    spark.forEach(
        (key, value) -> {
          if (!key.equals(MASTER) || !value.strip().startsWith("local")) {
            unused.add(key);
          }
        });
    if (!unused.isEmpty()) {
      call.message(
          "The job runs on this machine and not on Spark, so these have no effect: "
              + String.join(", ", unused)
              + ". For a cluster, add --engine spark.");
    }
  }

  /** Returns those that are Spark's. */
  private static Map<String, String> addSettings(Invocation call) throws StoreException {
    ParsedOptions words = call.words();
    call.share("krb-principal", Settings.PRINCIPAL);
    call.share("krb-keytab", Settings.KEYTAB);
    call.export("spark-home", "SPARK_HOME");
    Long block = words.positive("block-size");
    Long part = words.positive("partSize");
    if (part != null && part % Objects.requireNonNullElse(block, DEFAULT_BLOCK_BYTES) != 0) {
      throw words.invalid("partSize", "must be a multiple of the block size.");
    }
    if (block != null) {
      call.ofTarget.put("dfs.blocksize", block.toString());
    }
    Map<String, String> spark = new TreeMap<>();
    for (Map.Entry<String, String> setting : words.pairs("extra-conf").entrySet()) {
      String key = setting.getKey();
      if (key.startsWith(HADOOP_PREFIX)) {
        call.shared.put(key.substring(HADOOP_PREFIX.length()), setting.getValue());
      } else {
        (key.startsWith("spark.") ? spark : call.shared).put(key, setting.getValue());
      }
    }
    return spark;
  }

  /** The job would merge two directories of one name, where the original stops. */
  private static void refuseEqualNames(Invocation call, List<String> sources)
      throws StoreException {
    Map<String, Location> byName = new HashMap<>();
    for (String source : sources) {
      Location location = call.location(source);
      Location rival = byName.put(Names.last(location.path()), location);
      if (rival != null) {
        throw StoreException.invalid(
            rival + " and " + location, "have the same name. Copy them to separate places.");
      }
    }
  }

  private static void addSelection(NativeCommand command, ParsedOptions words, Location target)
      throws StoreException {
    words.requireWith("groupBy", "--groupName");
    words.requireWith("groupName", "--groupBy");
    String groups = words.value("groupBy");
    if (groups == null) {
      String pattern = words.value("srcPattern");
      command.with("--include-uri", pattern == null ? null : nameOrPath(pattern));
      return;
    }
    if (!target.scheme().matches("(s?web)?hdfs")) {
      throw words.invalid(
          "groupBy", "needs a target in HDFS or WebHDFS. For any other, use barge cp --group-by.");
    }
    S3DistCp.groupBy(command, nameOrPath(groups))
        .with("--group-name", words.value("groupName"))
        .flag("--no-empty-dirs")
        .with("--group-in", "top");
  }

  /** For a file whose name, whole path or whole URI matches, and never a mere tail of its path. */
  private static String nameOrPath(String regex) throws StoreException {
    UriRules.requireValid(regex);
    // Each branch may have an anchor of its own.
    String unanchored = regex.replaceAll("(?<=^|(?<!\\\\)[|(]|\\(\\?:)\\^", "");
    return "(?:.*/(?=[^/]*+\\z)|\\w+://[^/]*+)?(?:" + unanchored + ")";
  }

  private static String defaultEngine(Invocation call, Map<String, String> spark)
      throws StoreException {
    String master = spark.getOrDefault(MASTER, call.shared.get(MASTER));
    String home = call.variable("SPARK_HOME");
    String directory = call.variable("SPARK_CONF_DIR");
    Path defaults =
        Path.of(
            directory != null ? directory : home != null ? home + "/conf" : "/etc/spark/conf",
            "spark-defaults.conf");
    if (master == null && Files.exists(defaults)) {
      Properties properties = new Properties();
      String text = String.join("\n", ListFile.of(defaults).strippedLines());
      try {
        properties.load(new StringReader(text));
      } catch (IOException | IllegalArgumentException e) {
        throw StoreException.invalid(
            defaults.toString(),
            "cannot be read: " + StoreException.summary(e) + ". Correct it, or give --engine.");
      }
      master = properties.getProperty(MASTER);
    }
    return master == null || master.isBlank() || master.strip().startsWith("local")
        ? Engines.LOCAL
        : "spark";
  }

  private static void addEngine(
      NativeCommand command, ParsedOptions words, String engine, Map<String, String> spark)
      throws StoreException {
    Long executors = words.number("num-executors", 1, 1000);
    Long cores = words.number("executor-cores", 1, 1000);
    String memory = words.value("executor-memory");
    if (memory != null && !memory.strip().matches("(?i)\\d{1,6} ?([gm]i?b?)?")) {
      throw words.invalid(
          "executor-memory", "must be a number of GB, such as 4 or 4G, not \"" + memory + "\".");
    }
    command.with("--engine", engine);
    boolean local = engine.equals(Engines.LOCAL);
    if (executors != null || cores != null) {
      // The original's defaults.
      long each = Objects.requireNonNullElse(cores, 5L);
      long count = Objects.requireNonNullElse(executors, 3L);
      Engines.inFlight(command, local ? each * count : each);
      command.with("--workers", local ? null : count).with("--worker-cores", local ? null : cores);
    }
    if (!local) {
      command.with(
          "--worker-memory",
          memory == null
              ? null
              : memory.replaceAll("\\D", "") + (memory.matches("(?i).*m.*") ? "MiB" : "GiB"));
      spark.forEach((key, value) -> command.with("--engine-conf", key + "=" + value));
    }
  }
}
