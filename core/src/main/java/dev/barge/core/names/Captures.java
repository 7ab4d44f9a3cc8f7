package dev.barge.core.names;

import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes what the groups of a regular expression capture out of names. */
public record Captures(BoundedPattern pattern, boolean whole) {
  /** With {@code whole}, it must match all of a name, and otherwise be found in it. */
  public static Captures of(String regex, boolean whole) throws StoreException {
    return new Captures(BoundedPattern.compile(regex, regex, ""), whole);
  }

  public static boolean hasGroups(String validRegex) {
    return Pattern.compile(validRegex).matcher("").groupCount() > 0;
  }

  /** Null if the name does not match. A group that took no part gives empty text. */
  public @Nullable List<String> in(String name) throws StoreException {
    List<String> captures = new ArrayList<>();
    Predicate<Matcher> capture =
        matcher -> {
          boolean found = whole ? matcher.matches() : matcher.find();
          for (int group = 1; found && group <= matcher.groupCount(); group++) {
            captures.add(Objects.requireNonNullElse(matcher.group(group), ""));
          }
          return found;
        };
    return Selection.checked(() -> pattern.test(name, capture)) ? captures : null;
  }
}
