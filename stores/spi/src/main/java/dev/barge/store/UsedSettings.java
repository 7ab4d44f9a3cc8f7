package dev.barge.store;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which settings were used, and where each came from. It keeps no credential. */
public final class UsedSettings {
  private static final Pattern MAY_BE_SECRET =
      Pattern.compile(
          "(?i).*(key|secret|token|passw|passphrase|sas|proxy|connection_string|credential).*");

  /** These only say where a secret is, or whose. An at sign in them is no login. */
  private static final Pattern FILE_OR_PRINCIPAL =
      Pattern.compile(
          "(?i).*[._](keytab|principal|(key)?file|pemfilepath|application_credentials)");

  private static final Pattern ADDRESS =
      Pattern.compile("(?i).*([._](url|endpoint|proxy)|proxy\\.(uri|address|host|ip|port))");

  private static final Pattern HOST_AND_PATH =
      Pattern.compile("(https?://)?[\\w.,*-]+(:\\d+)?(/[\\w./-]*)?");

  /** A key or token that was pasted in place of its file's name is longer. */
  private static final int MAX_NAME_CHARACTERS = 255;

  private final Set<String> used = Collections.synchronizedSet(new LinkedHashSet<>());
  private volatile @Nullable Consumer<String> listener;

  public void add(String name, String value, String origin) {
    addAs(name, mayBeSecret(name, value) ? "***" : value, origin);
  }

  static boolean mayBeSecret(String name, String value) {
    // An address may hold a login or a signature, and a connection string a key.
    if (value.matches("(?s).*[?=;{\\n].*")) {
      return true;
    }
    if (FILE_OR_PRINCIPAL.matcher(name).matches()) {
      return value.length() > MAX_NAME_CHARACTERS || value.matches(".*:.*@.*");
    }
    boolean isAddress = ADDRESS.matcher(name).matches() && HOST_AND_PATH.matcher(value).matches();
    return value.contains("@") || (MAY_BE_SECRET.matcher(name).matches() && !isAddress);
  }

  /** Says why something that the user set has no effect. */
  public void note(String text) {
    used.add(text);
  }

  /** The same, for what a job is to say too. */
  public void warn(String text) {
    note(text);
    Consumer<String> listening = listener;
    if (listening != null) {
      listening.accept(text);
    }
  }

  public void onWarning(Consumer<String> taker) {
    listener = taker;
  }

  public void addSecret(String name, String origin) {
    addAs(name, "***", origin);
  }

  private void addAs(String name, String shown, String origin) {
    used.add(name + " = " + shown + ", from " + origin);
  }

  /** In the order of their first use. */
  public List<String> lines() {
    return List.copyOf(used);
  }
}
