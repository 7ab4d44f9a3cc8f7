package dev.barge.cli.dialect;

import dev.barge.cli.console.Console;
import dev.barge.core.select.ListFile;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads cos_info.conf, a properties file. */
final class CosInfo {
  private static final Set<String> PATHS = Set.of("hdfs_path", "cos_path");
  private static final Set<String> SINGLE_WORDS =
      Set.of(
          "ak",
          "sk",
          "bucket",
          "appid",
          "region",
          "endpoint_suffix",
          "storage_class",
          "max_task_num",
          "max_multipart_upload_task_num");

  private final Path file;
  private final Console console;
  private final Map<String, String> values = new HashMap<>();

  /** The lines so far of a setting that goes on. */
  private final StringBuilder pending = new StringBuilder();

  private CosInfo(Path file, Console console) {
    this.file = file;
    this.console = console;
  }

  /** The command line wins. */
  static void addTo(ParsedOptions words, Path file, Console console) throws StoreException {
    CosInfo info = new CosInfo(file.normalize(), console);
    ListFile.of(info.file).readLines(info::read);
    if (!info.pending.isEmpty()) {
      throw StoreException.invalid(info.file.toString(), "ends in a backslash. Remove it.");
    }
    info.values.forEach(
        (name, value) -> {
          if (!words.isGiven(name) && !value.isEmpty()) {
            words.put(name, name + " in " + info.file, List.of(value));
          }
        });
  }

  /** Null if it is unset or empty. */
  static @Nullable String optional(ParsedOptions words, String name) {
    return words.values(name).stream()
        .map(String::strip)
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse(null);
  }

  /** No error quotes the line, which may hold a key. */
  private void read(String line) throws StoreException {
    if (pending.isEmpty() && line.matches("(?s)\\s*[#!].*")) {
      return;
    }
    pending.append(line).append('\n');
    if ((line.length() - line.replaceFirst("(?<!\\\\)\\\\++$", "").length()) % 2 == 1) {
      return;
    }
    String text = pending.toString();
    pending.setLength(0);
    Map<String, String> one;
    try {
      one = Settings.parse(file.toString(), text);
    } catch (StoreException e) {
      throw StoreException.invalid("", "has a malformed \\u escape. Write a backslash as two.");
    }
    for (String name : one.keySet()) {
      String value = one.getOrDefault(name, "").strip();
      if (!name.matches("[\\w.-]+") || (value.isEmpty() && !text.matches("(?s).*[=:].*"))) {
        throw StoreException.invalid("", "is not NAME=VALUE. Correct it, or start it with #.");
      }
      add(name, value);
    }
  }

  private void add(String name, String value) throws StoreException {
    if (!PATHS.contains(name) && !SINGLE_WORDS.contains(name)) {
      console.message(file + ": " + name + " is not read from this file, here or by the original.");
      return;
    }
    if (name.equals("sk")) {
      console.secrets().add(value);
    }
    if (Settings.isQuoted(value) || (SINGLE_WORDS.contains(name) && !value.matches("[!$-~]*"))) {
      throw StoreException.invalid(
          name,
          "has quotes, a space, a comment or an odd character in its value. Leave only the value.");
    }
    String earlier = values.put(name, value);
    if (earlier != null && !earlier.isEmpty() && !earlier.equals(value)) {
      console.message(file + ": " + name + " is set twice, and the later value counts.");
    }
  }
}
