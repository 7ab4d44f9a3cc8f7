package dev.barge.cli.dialect;

import dev.barge.cli.console.ArgumentSecrets;
import dev.barge.cli.console.Console;
import dev.barge.core.browse.Browser;
import dev.barge.core.runtime.Tuning;
import dev.barge.core.select.ListFile;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.SiteFiles;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One command of a dialect: its words, the Hadoop configuration around it, and its stores. */
final class Invocation implements AutoCloseable {
  static final String NATIVE_OPTION = "barge";

  private static final String INHERITED_SETTINGS = "BARGE_SETTINGS";
  private static final String SITE_VARIABLE = "HADOOP_CONF_DIR";
  private static final String PACKAGED_SITE = "/etc/hadoop/conf";

  /**
   * Settings for both sides, for the source and for the target. Fill the first before any path is
   * read.
   */
  final Map<String, String> shared = new TreeMap<>();

  final Map<String, String> ofSource = new TreeMap<>();
  final Map<String, String> ofTarget = new TreeMap<>();

  private final ParsedOptions words;
  private final Console console;
  private final Map<String, String> environment;
  private final Map<String, String> addedVariables = new TreeMap<>();
  private final Map<Map<String, String>, Browser> browsers = new HashMap<>();
  private final Map<Map<String, String>, Settings> settingsBySide = new HashMap<>();
  private final Map<Settings, String> users = new HashMap<>();
  private final List<StagedFile> staged = new ArrayList<>();

  static Syntax addOptions(Syntax syntax) {
    String unused = "Accepted: workers need no files.";
    return syntax
        .common()
        .option("-D KEY=VALUE...", "A Hadoop setting.")
        .attaching("D")
        .option("-conf FILE...", "A file of Hadoop settings.")
        .option("-fs URI", "The default file system.")
        .option("-jt HOST:PORT", "The ResourceManager, or local.")
        .option("-libjars JAR,...", "Jars with a Hadoop file system.")
        .option("-tokenCacheFile FILE", "Delegation tokens.")
        .option("-files FILE,...", unused)
        .option("-archives FILE,...", unused)
        .option("--explain", "Print the equal Barge command, and do nothing.")
        .option("--engine NAME", "local, mapreduce or spark. Default: as the original.")
        .option("--principal NAME", "The Kerberos principal to log in as.")
        .option("--keytab FILE", "Its keytab.")
        .option("--src-conf KEY=VALUE...", "A setting for the sources only.")
        .option("--dst-conf KEY=VALUE...", "A setting for the target only.")
        .option("--log-file FILE", "Append Barge's own log to FILE.")
        .option("--log-level LEVEL", "error, warn, info (default) or debug.")
        .option("--barge OPTION...", "Any other of Barge's own, as in --barge=--dry-run.")
        .option("--help, -h", "Show this help.");
  }

  Invocation(ParsedOptions words, Console console, Map<String, String> environment)
      throws StoreException {
    this.words = words;
    this.console = console;
    this.environment = environment;
    findSiteDirectory();
    for (String file : words.values("conf")) {
      shared.putAll(readSiteFile(file));
    }
    shared.putAll(Settings.parse(INHERITED_SETTINGS, environment.get(INHERITED_SETTINGS)));
    share("fs", "fs.defaultFS");
    share("principal", Settings.PRINCIPAL);
    share("keytab", Settings.KEYTAB);
    if (words.isGiven("libjars")) {
      shared.put(Settings.LIBJARS, String.join(",", words.values("libjars")));
    }
    if ("local".equals(words.value("jt"))) {
      shared.put(Engines.FRAMEWORK, "local");
    } else {
      share("jt", "yarn.resourcemanager.address");
    }
    shared.putAll(words.pairs("D"));
    ofSource.putAll(words.pairs("src-conf"));
    ofTarget.putAll(words.pairs("dst-conf"));
    export("tokenCacheFile", "HADOOP_TOKEN_FILE_LOCATION");
  }

  /** Scripts seldom name it, since the hadoop command finds it by itself. */
  private void findSiteDirectory() {
    if (variable(SITE_VARIABLE) == null) {
      String home = variable("HADOOP_HOME");
      Stream.of(home == null ? PACKAGED_SITE : home + "/etc/hadoop", PACKAGED_SITE)
          .filter(directory -> Files.exists(Path.of(directory, "core-site.xml")))
          .findFirst()
          .ifPresent(directory -> addedVariables.put(SITE_VARIABLE, directory));
    }
  }

  /** Makes an option's value a setting for both sides. */
  void share(String option, String key) throws StoreException {
    String value = words.value(option);
    if (value != null) {
      shared.put(key, value);
    }
  }

  /** Makes an option's value a variable of the job's environment. */
  void export(String option, String variable) throws StoreException {
    String value = words.value(option);
    if (value != null) {
      addedVariables.put(variable, value);
    }
  }

  ParsedOptions words() {
    return words;
  }

  Console console() {
    return console;
  }

  /** A line for standard error. */
  void message(String line) {
    console.message(line);
  }

  Map<String, String> addedVariables() {
    return addedVariables;
  }

  Map<String, String> environment() {
    Map<String, String> all = new HashMap<>(environment);
    all.putAll(addedVariables);
    return all;
  }

  @Nullable String variable(String name) {
    String value = addedVariables.getOrDefault(name, environment.get(name));
    return value == null || value.isBlank() ? null : value.strip();
  }

  /** Whether {@code hadoop jar} or {@code spark-submit} started this. */
  boolean isFromFramework() {
    return environment.containsKey(INHERITED_SETTINGS);
  }

  boolean hasNativeOption(String option) {
    return words.values(NATIVE_OPTION).stream()
        .anyMatch(word -> word.split("=", 2)[0].equals(option));
  }

  /** Then no log or manifest may be written either. */
  boolean isDryRun() {
    return hasNativeOption("--dry-run");
  }

  /** A local file, from the working directory. */
  Path localFile(String typed) {
    Location location = location(typed);
    return Path.of(Objects.requireNonNullElse(variable("PWD"), ""))
        .toAbsolutePath()
        // Unlike Path, File takes /C:/x on Windows.
        .resolve(
            new File(location.scheme().equals("file") ? "/" + location.path() : typed).toPath());
  }

  Map<String, String> readSiteFile(String typed) throws StoreException {
    Path file = localFile(typed);
    if (Files.notExists(file)) {
      throw StoreException.invalid(file.normalize().toString(), "no such file. Check the path.");
    }
    return siteFiles().read(file);
  }

  /** With the command line on top, as for a tool that reads one more of the site's files. */
  Map<String, String> settingsWith(String siteFile) throws StoreException {
    String directory = settings(Map.of()).siteDirectory();
    Map<String, String> all = new HashMap<>();
    if (directory != null && Files.exists(Path.of(directory, siteFile))) {
      all.putAll(siteFiles().read(Path.of(directory, siteFile)));
    }
    all.putAll(shared);
    return all;
  }

  private static SiteFiles.Loader siteFiles() {
    return ServiceLoader.load(SiteFiles.Loader.class).iterator().next();
  }

  Settings settings(Map<String, String> side) {
    Settings settings = settingsBySide.get(side);
    if (settings == null) {
      ArgumentSecrets.remember(pairs("-D", shared), console.secrets());
      ArgumentSecrets.remember(pairs("-D", side), console.secrets());
      settings = new Settings(side, shared, environment(), console.secrets());
      settingsBySide.put(Map.copyOf(side), settings);
    }
    return settings;
  }

  /** As Hadoop knows the user on one side. */
  String user(Settings side) throws StoreException {
    String user = users.get(side);
    if (user == null) {
      user = siteFiles().user(side);
      users.put(side, user);
    }
    return user;
  }

  Location location(String text) {
    return Location.parse(text, console.secrets());
  }

  /** A source as the original would take it. */
  String source(String typed) throws StoreException {
    return HadoopPaths.qualify(typed, ofSource, this);
  }

  String target(String typed) throws StoreException {
    return HadoopPaths.qualify(typed, ofTarget, this);
  }

  /** Reads a list of the sources' side, and refuses one that is empty. */
  List<String> readList(String typed, StoreFunction<String, String> reader, String ifEmpty)
      throws StoreException {
    Location file = location(source(typed));
    List<String> items = new ArrayList<>();
    sources()
        .read(
            file,
            content -> {
              ListFile.of(file.toString(), content)
                  .readLines(line -> items.add(reader.apply(line)));
              return items;
            });
    if (items.isEmpty()) {
      throw StoreException.invalid(file.toString(), ifEmpty);
    }
    return items;
  }

  Browser sources() throws StoreException {
    return browser(ofSource);
  }

  Browser targets() throws StoreException {
    return browser(ofTarget);
  }

  private Browser browser(Map<String, String> side) throws StoreException {
    Browser browser = browsers.get(side);
    if (browser == null) {
      browser = new Browser(settings(side), Tuning.from(shared));
      browsers.put(Map.copyOf(side), browser);
    }
    return browser;
  }

  /** A command with all the settings so far, and the user's native options. */
  NativeCommand command(String name, List<String> sources, String target) {
    List<String> trailing = pairs("-D", shared);
    trailing.addAll(pairs("--src-conf=", ofSource));
    trailing.addAll(pairs("--dst-conf=", ofTarget));
    for (String option : List.of("log-file", "log-level")) {
      words.values(option).forEach(value -> trailing.add("--" + option + "=" + value));
    }
    if (words.isGiven(NATIVE_OPTION)) {
      trailing.addAll(words.values(NATIVE_OPTION));
      // One that lacks its value must not take the first source for it.
      trailing.add("--");
    }
    return new NativeCommand(
        name, Stream.concat(sources.stream(), Stream.of(target)).toList(), trailing);
  }

  private static List<String> pairs(String option, Map<String, String> settings) {
    List<String> pairs = new ArrayList<>();
    settings.forEach((key, value) -> pairs.add(option + key + "=" + value));
    return pairs;
  }

  /** A file that lasts as long as this command. */
  StagedFile stage(boolean gzip) throws StoreException {
    StagedFile file = new StagedFile(gzip);
    staged.add(file);
    return file;
  }

  @Override
  public void close() {
    for (StagedFile file : staged) {
      file.close();
    }
    browsers.values().forEach(Browser::close);
  }
}
