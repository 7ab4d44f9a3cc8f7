package dev.barge.core.match;

import dev.barge.store.StoreException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Takes what the groups of a regular expression capture out of names. */
public final class Captures {
  private final BoundedPattern pattern;
  private final boolean whole;

  private Captures(BoundedPattern pattern, boolean whole) {
    this.pattern = pattern;
    this.whole = whole;
  }

  /** With {@code whole}, it must match all of a name, and otherwise be found in it. */
  public static Captures of(String regex, boolean whole) throws StoreException {
    try {
      return new Captures(new BoundedPattern(regex, regex), whole);
    } catch (PatternSyntaxException e) {
      throw StoreException.invalid(
          regex, "is not a valid regular expression: " + e.getDescription() + ".");
    }
  }

  public static boolean hasGroups(String validRegex) {
    return Pattern.compile(validRegex).matcher("").groupCount() > 0;
  }

  /** Null if the name does not match. A group that took no part gives empty text. */
  public @Nullable List<String> in(String name) throws StoreException {
    List<String> captures = new ArrayList<>();
    try {
      boolean matches =
          pattern.test(
              name,
              matcher -> {
                boolean found = whole ? matcher.matches() : matcher.find();
                for (int group = 1; found && group <= matcher.groupCount(); group++) {
                  captures.add(Objects.requireNonNullElse(matcher.group(group), ""));
                }
                return found;
              });
      return matches ? captures : null;
    } catch (UncheckedIOException e) {
      throw Selection.refusal(e);
    }
  }
}
