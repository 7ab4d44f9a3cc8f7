package dev.barge.shim;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells the settings that hold a secret, which the frameworks would publish. */
public final class SecretKeys {
  private static final String SPARK_PREFIX = "spark.hadoop.";

  /** A mount table's keys end in the user's own paths. */
  private static final String OF_A_STORE = "(^|\\.)(fs(?!\\.viewfs\\.)|google|dfs\\.adls)\\.";

  /** An account's name may follow any of these, so only what is known to be harmless is kept. */
  private static final String WORDS =
      "secret|passw|pass_?phrase|pemfilecontent|connection[._-]?string|\\.sas\\b"
          + "|(credential(?!s)|token|assertion)"
          + "(?![._-]?(provider|endpoint|file|filepath|path|dir|binding|enabled?|server)\\b)"
          + "|([._-]|api|access|account|encryption|private|session|shared)key"
          + "(?!file|provider|tab|store)";

  /** Spark's own passwords are not among these: it needs them, and hides them itself. */
  private static final String OF_HADOOP =
      "^(spark\\.hadoop\\.|(?!spark\\.))(\\S*\\.\\w*(password|secret)|hadoop\\.tokens)$";

  private static final Pattern BY_NAME =
      Pattern.compile("(?i)" + OF_A_STORE + ".*(" + WORDS + ")|" + OF_HADOOP);

  private static final Pattern STORES = Pattern.compile(OF_A_STORE);
  private static final Pattern LOGIN_IN_URL =
      Pattern.compile("(?i)://[^/@:\\s]+:[^/@\\s]+@|[?&](sig|[\\w-]*signature)=");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}$\\s]+)}");

  /** Those that their names do not give away, without Spark's prefix. */
  private final Set<String> others = new TreeSet<>();

  /** The values must be as they were written, with each {@code ${name}} still in them. */
  public SecretKeys(Iterable<Map.Entry<String, String>> site, Map<String, String> given) {
    List<Map.Entry<String, String>> all = new ArrayList<>(given.entrySet());
    site.forEach(all::add);
    Map<String, String> values = new HashMap<>();
    Deque<String> secret = new ArrayDeque<>();
    for (Map.Entry<String, String> setting : all) {
      String key = plain(setting.getKey());
      values.merge(key, setting.getValue(), (one, other) -> one + " " + other);
      if (BY_NAME.matcher(setting.getKey()).find()) {
        secret.add(key);
      } else if (STORES.matcher(key).find() && LOGIN_IN_URL.matcher(setting.getValue()).find()) {
        others.add(key);
        secret.add(key);
      }
    }
    while (!secret.isEmpty()) {
      Matcher reference = REFERENCE.matcher(values.getOrDefault(secret.remove(), ""));
      while (reference.find()) {
        if (others.add(reference.group(1))) {
          secret.add(reference.group(1));
        }
      }
    }
  }

  private static String plain(String key) {
    return key.startsWith(SPARK_PREFIX) ? key.substring(SPARK_PREFIX.length()) : key;
  }

  public boolean contains(String key) {
    return BY_NAME.matcher(key).find() || others.contains(plain(key));
  }

  /** A regular expression that is found in these keys, and wherever {@code users} is. */
  String patternWith(String users) {
    List<String> patterns = new ArrayList<>();
    patterns.add(BY_NAME.pattern());
    others.forEach(key -> patterns.add("^(spark\\.hadoop\\.)?" + Pattern.quote(key) + "$"));
    if (!users.isEmpty()) {
      patterns.add(users);
    }
    // Each in a group, which keeps its flags to itself.
    return patterns.stream().collect(Collectors.joining(")|(?:", "(?:", ")"));
  }
}
