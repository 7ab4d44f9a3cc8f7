package dev.barge.cli;

import dev.barge.cli.console.Arguments;
import dev.barge.cli.console.Console;
import dev.barge.core.runtime.Tuning;
import dev.barge.history.reports.Reports;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParseResult;

/** A parsed command line, and the settings that it gives to stores. */
record CommonOptions(ParseResult parsed, Map<String, String> environment, Secrets secrets) {
  private static final String INHERITED_SETTINGS = "BARGE_SETTINGS";

  String command() {
    return parsed.commandSpec().name();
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
      throw StoreException.mustBe(option, expected, text);
    }
    return text == null ? null : text.strip();
  }

  List<String> operands() {
    return parsed.matchedPositionalValue(0, List.of());
  }

  /** Of a command that takes at most one. */
  @Nullable String operand() {
    return parsed.matchedPositionalValue(0, null);
  }

  /** A local path that the user gave to an option. */
  @Nullable Path path(String option) throws StoreException {
    String text = value(option);
    return text == null ? null : Arguments.localPath(option, text);
  }

  Reports reports(Console console) throws StoreException {
    List<Path> paths = new ArrayList<>();
    for (String text : new LinkedHashSet<>(values("--report"))) {
      paths.add(Arguments.localPath("--report", text));
    }
    return new Reports(paths, e -> console.error(e.getMessage(), null));
  }

  void openLog(Console console) throws StoreException {
    console.openLog(command(), value("--log-file"), value("--log-level"));
  }

  /** The URI or path that the user gave to an option. */
  @Nullable String uri(String option) throws StoreException {
    String text = value(option);
    return text == null ? null : Arguments.checked(text);
  }

  /** Whether a flag is on. It may have been given as {@code --flag=false}. */
  boolean isOn(String flag) {
    return parsed.matchedOptionValue(flag, false);
  }

  /** Of flags that contradict each other, the one that is on, or the empty string. */
  String oneOf(Collection<String> flags) throws StoreException {
    List<String> on = new ArrayList<>();
    for (String flag : flags) {
      if (isOn(flag)) {
        on.add(flag);
      }
    }
    if (on.size() > 1) {
      throw StoreException.invalid(on.get(0), "contradicts " + on.get(1) + ". Give one of them.");
    }
    return on.isEmpty() ? "" : on.get(0);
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
    return Arguments.pairs(option, values(option));
  }

  /** {@code -D}, over what {@code hadoop jar} or {@code spark-submit} was told. */
  private Map<String, String> definitions() throws StoreException {
    Map<String, String> all =
        Settings.parse(INHERITED_SETTINGS, environment.get(INHERITED_SETTINGS));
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
    return Location.parse(Arguments.checked(text), secrets);
  }
}
