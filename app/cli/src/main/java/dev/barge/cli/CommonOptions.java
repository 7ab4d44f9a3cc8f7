package dev.barge.cli;

import dev.barge.core.runtime.Tuning;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** The options of every command that reaches a store. */
final class CommonOptions {
  /** As local paths, these would quietly send the data to the wrong place. */
  private static final Pattern MISTYPED =
      Pattern.compile(
          "\\s+\\w+://|(?:s3[an]?|(?:s?web)?hdfs|gs|oss|cosn?|oci|abfss?|wasbs?)(?:;?//|:(?!/))|~/");

  /**
   * As rclone and scp write a remote place. One letter is a drive, and digits on both sides are a
   * time.
   */
  private static final Pattern REMOTE = Pattern.compile("[A-Za-z][\\w.@-]+(?!(?<=\\d):\\d):[^/]*");

  static final String CARRIED = "BARGE_SETTINGS";

  private final ParseResult parsed;
  private final Map<String, String> environment;
  private final Secrets secrets;

  CommonOptions(ParseResult parsed, Map<String, String> environment, Secrets secrets) {
    this.parsed = parsed;
    this.environment = environment;
    this.secrets = secrets;
  }

  static CommandSpec addTo(CommandSpec spec, String json) {
    return spec.addOption(
            repeated("-D", "KEY=VALUE", "A Hadoop or S3A setting, such as fs.s3a.endpoint."))
        .addOption(valued("--principal", "NAME", "The Kerberos principal to log in as."))
        .addOption(valued("--keytab", "FILE", "Its keytab, with which tickets never run out."))
        .addOption(
            repeated("--libjars", "JAR,...", "Jars with a Hadoop file system, such as JindoSDK's."))
        .addOption(flag(json, "--json"))
        .addOption(
            flag("Show each file, stack traces and libraries' warnings.", "-v", "--verbose"));
  }

  static OptionSpec flag(String description, String... names) {
    return OptionSpec.builder(names).description(description).build();
  }

  static OptionSpec repeated(String name, String label, String description) {
    return OptionSpec.builder(name)
        .type(List.class)
        .auxiliaryTypes(String.class)
        .arity("1")
        .paramLabel(label)
        .description(description)
        .build();
  }

  static OptionSpec valued(String name, String label, String description) {
    return OptionSpec.builder(name)
        .type(String.class)
        .arity("1")
        .paramLabel(label)
        .description(description)
        .build();
  }

  @Nullable String value(String option) {
    return parsed.matchedOptionValue(option, null);
  }

  boolean has(String option) {
    return parsed.hasMatchedOption(option);
  }

  /** An option's value, which must match the pattern. */
  @Nullable String matching(String option, String pattern, String expected) throws StoreException {
    String text = value(option);
    if (text != null && !text.strip().matches(pattern)) {
      throw StoreException.invalid(option, "must be " + expected + ", not \"" + text + "\".");
    }
    return text == null ? null : text.strip();
  }

  List<String> operands() {
    return parsed.matchedPositionalValue(0, List.of());
  }

  Map<String, String> environment() {
    return environment;
  }

  Secrets secrets() {
    return secrets;
  }

  /** A local path that the user gave to an option. */
  @Nullable Path path(String option) throws StoreException {
    String text = value(option);
    return text == null ? null : localPath(option, text);
  }

  List<Path> paths(String option) throws StoreException {
    List<Path> paths = new ArrayList<>();
    for (String text : new LinkedHashSet<>(values(option))) {
      paths.add(localPath(option, text));
    }
    return paths;
  }

  Path localPath(String option, String text) throws StoreException {
    if (text.isEmpty() || !location(text).scheme().equals(Location.NO_SCHEME)) {
      throw StoreException.invalid(option, "takes a local path.");
    }
    return Path.of(text).toAbsolutePath();
  }

  /** Whether a flag is on. It may have been given as {@code --flag=false}. */
  boolean isOn(String flag) {
    return parsed.matchedOptionValue(flag, false);
  }

  boolean verbose() {
    return isOn("--verbose");
  }

  boolean json() {
    return isOn("--json");
  }

  List<String> values(String option) {
    return parsed.matchedOptionValue(option, List.of());
  }

  Map<String, String> pairs(String option) throws StoreException {
    Map<String, String> pairs = new HashMap<>();
    for (String pair : values(option)) {
      int equals = pair.indexOf('=');
      if (equals <= 0) {
        throw StoreException.invalid(
            option, "takes KEY=VALUE, with no space around the equals sign.");
      }
      pairs.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
    }
    return pairs;
  }

  /** {@code -D}, over what {@code hadoop jar} or {@code spark-submit} was told. */
  private Map<String, String> definitions() throws StoreException {
    Map<String, String> all = Settings.parse(CARRIED, environment.get(CARRIED));
    all.putAll(pairs("-D"));
    return all;
  }

  /** The settings for both sides: {@code -D}, and the options that stand for one. */
  Map<String, String> shared() throws StoreException {
    Map<String, String> shared = definitions();
    put(shared, Settings.PRINCIPAL, "--principal");
    put(shared, Settings.KEYTAB, "--keytab");
    if (!values("--libjars").isEmpty()) {
      shared.put(Settings.LIBJARS, String.join(",", values("--libjars")));
    }
    return shared;
  }

  /** The settings from {@code --src-conf} or {@code --dst-conf}, and from its {@code -dir}. */
  Map<String, String> side(String option) throws StoreException {
    Map<String, String> side = pairs(option);
    put(side, Settings.SITE_DIRECTORY, option + "-dir");
    return side;
  }

  private void put(Map<String, String> settings, String key, String option) throws StoreException {
    String text = value(option);
    if (text == null) {
      return;
    }
    // An unset shell variable must not send the job to another cluster, or as another user.
    if (text.isBlank()) {
      throw StoreException.invalid(option, "cannot be empty.");
    }
    settings.put(key, text);
  }

  Settings settings(Map<String, String> side) throws StoreException {
    return new Settings(side, shared(), environment, secrets);
  }

  Tuning tuning() throws StoreException {
    return Tuning.from(definitions());
  }

  Location location(String text) throws StoreException {
    return Location.parse(checked(text), secrets);
  }

  /** The text of a location, unless it looks like a slip. */
  static String checked(String text) throws StoreException {
    if (MISTYPED.matcher(text).lookingAt() || namesRemote(text)) {
      throw StoreException.invalid(
          '"' + text + '"',
          "looks like a mistyped URI or home directory. A URI starts as in s3://BUCKET/. If it is a local name, start it with ./");
    }
    return text;
  }

  private static boolean namesRemote(String text) {
    Matcher start = REMOTE.matcher(text);
    return start.lookingAt()
        && Location.parse(text, new Secrets()).scheme().equals(Location.NO_SCHEME)
        && !new File(start.group()).exists();
  }
}
