package dev.barge.store.oci;

import dev.barge.store.Settings;
import dev.barge.store.SmallFile;
import dev.barge.store.StoreException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One profile of {@code ~/.oci/config}. The file is read only if something is wanted from it. */
final class ConfigProfile {
  static final String SETTING = "config.profile";
  static final String PASSPHRASE = "pass_phrase";
  private static final String DEFAULT = "DEFAULT";

  private final OciSettings settings;
  private final @Nullable String chosenName;
  private final String file;
  private final boolean mustExist;
  private final Set<String> others = new TreeSet<>();
  private @Nullable Map<String, String> values;

  ConfigProfile(OciSettings settings) throws StoreException {
    this.settings = settings;
    String set = settings.text(SETTING);
    this.chosenName = set != null ? set : settings.settings().environment("OCI_CLI_PROFILE");
    String named = settings.settings().environment("OCI_CLI_CONFIG_FILE", "OCI_CONFIG_FILE");
    this.file = settings.settings().expandHome(Objects.requireNonNullElse(named, "~/.oci/config"));
    this.mustExist = named != null || chosenName != null;
  }

  /** The profile's value, or else that of DEFAULT. */
  @Nullable String get(String key) throws StoreException {
    if (values == null) {
      values = mustExist || Files.exists(Path.of(file)) ? read() : Map.of();
    }
    String value = values.get(key);
    if (value == null || value.isEmpty()) {
      return null;
    }
    String origin = "the profile " + name() + " in " + file;
    if (key.equals(PASSPHRASE)) {
      settings.settings().used().addSecret(key, origin);
    } else {
      settings.settings().used().add(key, value, origin);
      requireBare(key, value);
    }
    return value;
  }

  /** The console's template ends a line in "# TODO", which OCI's own tools take as its value. */
  private void requireBare(String key, String value) throws StoreException {
    if (Settings.isQuoted(value)) {
      throw invalid("has " + key + " in quotes. Remove them.");
    }
    if (value.matches(".*\\s[#;].*") && !new File(settings.settings().expandHome(value)).exists()) {
      throw invalid("has a comment after " + key + ". Remove it, or give it a line of its own.");
    }
  }

  /** For a user who has profiles, and chose none. Empty otherwise. */
  String hint() {
    return chosenName != null || others.isEmpty()
        ? ""
        : " To use one of the profiles %s in %s, set OCI_CLI_PROFILE.".formatted(others, file);
  }

  String required(String key) throws StoreException {
    String value = get(key);
    if (value == null) {
      throw invalid("has no " + key + ". Add it.");
    }
    return value;
  }

  /** The text goes on from "the profile NAME". */
  StoreException invalid(String reason) {
    return StoreException.invalid(file, "the profile " + name() + " " + reason);
  }

  private String name() {
    return Objects.requireNonNullElse(chosenName, DEFAULT);
  }

  private Map<String, String> read() throws StoreException {
    Map<String, Map<String, String>> profiles = parse(SmallFile.text(file, "OCI's configuration"));
    if (chosenName != null && !profiles.containsKey(chosenName)) {
      throw invalid("does not exist. The file has " + new TreeSet<>(profiles.keySet()) + ".");
    }
    others.addAll(profiles.keySet());
    others.remove(DEFAULT);
    Map<String, String> merged = new HashMap<>(profiles.getOrDefault(DEFAULT, Map.of()));
    merged.putAll(profiles.getOrDefault(name(), Map.of()));
    settings.secrets().add(merged.getOrDefault(PASSPHRASE, ""));
    return merged;
  }

  private Map<String, Map<String, String>> parse(String text) throws StoreException {
    Map<String, Map<String, String>> profiles = new HashMap<>();
    Map<String, String> profile = null;
    int number = 0;
    for (String line : text.lines().map(String::strip).toList()) {
      number++;
      int equals = line.indexOf('=');
      if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
        continue;
      }
      if (line.startsWith("[") && line.endsWith("]")) {
        String heading = line.substring(1, line.length() - 1).strip();
        profile = profiles.computeIfAbsent(heading, unused -> new HashMap<>());
      } else if (profile != null && equals > 0) {
        // The oci command takes names in any case.
        profile.put(
            line.substring(0, equals).strip().toLowerCase(Locale.ROOT),
            line.substring(equals + 1).strip());
      } else {
        // The line is left out, since it may be a passphrase.
        throw StoreException.invalid(
            file, "line " + number + " is neither [PROFILE] nor a KEY=VALUE below one.");
      }
    }
    return profiles;
  }
}
