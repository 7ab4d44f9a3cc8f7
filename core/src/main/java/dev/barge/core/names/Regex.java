package dev.barge.core.names;

import dev.barge.store.StoreException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names in which a regular expression is found. */
public record Regex(BoundedPattern pattern) implements Selection {
  /** Quoting and cleared flags change what a dot means. */
  private static final Pattern CHANGES_DOT = Pattern.compile("\\\\Q|\\(\\?[a-zA-Z]*[-x]");

  /** These add nothing to a search, but read to the end, which would rule out pruning. */
  private static final Pattern IDLE_ENDS =
      Pattern.compile("^\\^?\\.\\*(?![?+{])|(?<=[\\w/)])(?<!\\\\c)\\.\\*\\$?\\z");

  public static Regex of(String regex) throws StoreException {
    if (regex.isEmpty()) {
      throw StoreException.invalid(
          "--include-regex or --exclude-regex", "needs a pattern, not empty text.");
    }
    String trimmed =
        CHANGES_DOT.matcher(regex).find() ? regex : IDLE_ENDS.matcher(regex).replaceAll("");
    return new Regex(
        BoundedPattern.compile(
            regex, trimmed, " If it is a glob, give it to --include or --exclude."));
  }

  @Override
  public boolean selects(String name) {
    return pattern.test(name, Matcher::find);
  }

  @Override
  public boolean mayContain(String directory) {
    return pattern.test(directory, matcher -> matcher.find() || matcher.hitEnd());
  }

  /** A match that never looked at the end holds whatever follows. */
  @Override
  public boolean covers(String directory) {
    return pattern.test(directory, matcher -> matcher.find() && !matcher.hitEnd());
  }
}
