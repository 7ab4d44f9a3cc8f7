package dev.barge.store;

import dev.barge.store.Settings.Origin;
import dev.barge.store.Settings.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sees to it that no setting is dropped which chooses the destination, the identity or the
 * encryption. A store lists the keys of its Hadoop connector that it reads and those that it
 * refuses, with blanks between them, in these forms:
 *
 * <ul>
 *   <li>{@code endpoint}: a name, in each of the connector's spellings.
 *   <li>{@code fs.s3.endpoint}: one whole key.
 *   <li>{@code AWS_REGION}: an environment variable.
 *   <li>{@code headers.*}: each name that starts so, in any case.
 *   <li>{@code secure.mode=false}: refused unless its value matches this harmless pattern.
 * </ul>
 */
public final class ConnectorKeys {

  private final ConnectorSettings connector;
  private final Settings settings;
  private final List<String> known = new ArrayList<>();

  public ConnectorKeys(ConnectorSettings connector) {
    this.connector = connector;
    this.settings = connector.settings();
  }

  /** Fails if one of these is set. {@code cure} is a sentence or more. */
  public ConnectorKeys refusing(String entries, String cure) throws StoreException {
    // The client has checked, and a worker is given only what the client's stores use.
    if (settings.client().isRemote()) {
      return this;
    }
    for (String entry : words(entries)) {
      String[] nameAndHarmless = entry.split("=", 2);
      for (Value value : valuesOf(nameAndHarmless[0])) {
        if (nameAndHarmless.length == 1 || !value.text().matches("(?i)" + nameAndHarmless[1])) {
          throw refusal(value, "is not supported. " + cure);
        }
      }
    }
    return this;
  }

  /** An error that also tells how to get past a value in files that may be another's. */
  public static StoreException refusal(Value value, String reason) {
    return StoreException.invalid(
        value.key(),
        value.origin() == Origin.SITE
            ? reason + " To do without it, add -D " + value.key() + "= to the command."
            : reason);
  }

  private List<Value> valuesOf(String name) throws StoreException {
    List<@Nullable Value> found = new ArrayList<>();
    if (Character.isUpperCase(name.charAt(0))) {
      String text = settings.clientVariable(name);
      found.add(text == null ? null : new Value(name, text, Origin.SHARED));
    } else if (name.endsWith("*")) {
      for (String key : keysStartingWith(name.substring(0, name.length() - 1))) {
        found.add(settings.find(List.of(key)));
      }
    } else {
      known.add(name);
      found.add(isWhole(name) ? settings.find(List.of(name)) : connector.valueOf(name));
    }
    return found.stream().filter(Objects::nonNull).toList();
  }

  private List<String> keysStartingWith(String name) throws StoreException {
    List<String> keys = new ArrayList<>(settings.overrides().keySet());
    keys.addAll(settings.siteKeys());
    List<String> starts = connector.keys(name);
    keys.removeIf(key -> starts.stream().noneMatch(key.toLowerCase(Locale.ROOT)::startsWith));
    return keys;
  }

  /**
   * Looks for keys that are one typo from these, or from a refused one. On the command line that is
   * an error. Hadoop passes over such a key in the site files, so there it gets a warning.
   */
  public void reading(String names) throws StoreException {
    if (settings.client().isRemote()) {
      return;
    }
    Set<String> typed = settings.overrides().keySet();
    Set<String> inFiles = settings.siteKeys();
    if (typed.isEmpty() && inFiles.isEmpty()) {
      return;
    }
    known.addAll(words(names));
    Set<String> keys = new LinkedHashSet<>(List.of("fs.barge.tags"));
    for (String name : known) {
      keys.addAll(isWhole(name) ? List.of(name) : connector.keys(name));
    }
    for (String key : typed) {
      String meant = meantBy(key, keys, typed);
      if (meant != null && !settings.overrides().getOrDefault(key, "").isBlank()) {
        throw StoreException.invalid(key, "unknown setting. Did you mean " + meant + "?");
      }
    }
    for (String key : inFiles) {
      boolean mayMatter = key.startsWith("fs.") || key.startsWith("google.");
      String meant = mayMatter && !typed.contains(key) ? meantBy(key, keys, inFiles) : null;
      if (meant != null) {
        settings.used().warn(key + " in the site files has no effect. Did you mean " + meant + "?");
      }
    }
  }

  /** A key that stands beside its like is there for another program. */
  private @Nullable String meantBy(String key, Set<String> keys, Set<String> beside) {
    if (keys.contains(key)) {
      return null;
    }
    String lowered = key.toLowerCase(Locale.ROOT);
    for (String candidate : keys) {
      if (Math.abs(key.length() - candidate.length()) <= 1
          && isTypo(lowered, candidate.toLowerCase(Locale.ROOT))
          && hasOwnersOf(candidate, key)) {
        return beside.contains(candidate) ? null : candidate;
      }
    }
    return null;
  }

  /** Buckets' names are often one character apart. */
  private boolean hasOwnersOf(String candidate, String key) {
    for (String owner : connector.owners()) {
      String word = "." + owner + ".";
      if ((candidate + ".").contains(word) && !(key + ".").contains(word)) {
        return false;
      }
    }
    return true;
  }

  /** With another letter in its scheme, a key is another connector's, as fs.obs.endpoint is. */
  private static boolean isTypo(String typed, String meant) {
    int slip = Arrays.mismatch(typed.toCharArray(), meant.toCharArray());
    boolean inScheme = slip >= 0 && slip < meant.indexOf('.', "fs.".length());
    return Typos.isWithin(1, typed, meant)
        && !(inScheme
            && typed.length() == meant.length()
            && typed.endsWith(meant.substring(slip + 1)));
  }

  private static boolean isWhole(String name) {
    return name.startsWith("fs.") || name.startsWith("aliyun.");
  }

  private static List<String> words(String text) {
    return List.of(text.strip().replace('\n', ' ').split(" ", -1));
  }
}
