package dev.barge.core.names;

import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.PatternSyntaxException;

/** A pattern of names. A directory that matches brings all that is in it. */
public record Glob(BoundedPattern pattern, String prefix) implements Selection {
  private static final String SPECIAL = "*?[{";

  /** Where the first special character is, or -1. */
  public static int firstSpecial(String text, int from) {
    for (int i = from; i < text.length(); i++) {
      if (SPECIAL.indexOf(text.charAt(i)) >= 0) {
        return i;
      }
    }
    return -1;
  }

  /** Whether a glob has neither a wildcard nor an escape. */
  public static boolean isLiteral(String glob) {
    return firstSpecial(glob, 0) < 0 && glob.indexOf('\\') < 0;
  }

  /** A glob that must match from the top. With a trailing slash it matches only directories. */
  public static Glob of(String glob) throws StoreException {
    return compile(glob, glob);
  }

  private static Glob compile(String typed, String glob) throws StoreException {
    String body = Names.withoutSlash(glob);
    String contents = glob.endsWith("/") ? "/.*" : "(?:/.*)?";
    // The last component is never empty, or "d/*" would match the directory "d/". Only "d/**" may.
    String end = body.endsWith("**") ? "" : "(?<=[^/])";
    try {
      return new Glob(
          new BoundedPattern(typed, toRegex(body) + end + contents),
          body.split("[*?\\[{\\\\]", 2)[0]);
    } catch (PatternSyntaxException e) {
      throw StoreException.invalid(
          typed,
          "is not a valid glob: %s. A backslash makes a character literal."
              .formatted(e.getDescription()));
    }
  }

  /** As in .gitignore, a filter with no slash inside matches at any depth. */
  public static Glob filter(String glob) throws StoreException {
    if (glob.isEmpty()) {
      throw StoreException.invalid("--include or --exclude", "needs a pattern, not empty text.");
    }
    return compile(glob, isAnchored(glob) ? fromTop(glob) : "**/" + glob);
  }

  static boolean isAnchored(String filter) {
    return Names.withoutSlash(filter).contains("/");
  }

  static String fromTop(String anchored) {
    return anchored.replaceFirst("^\\.?/", "");
  }

  /** Selections that between them select what the filters do. */
  public static List<Selection> filters(List<String> globs) throws StoreException {
    List<String> plain = new ArrayList<>();
    List<String> others = new ArrayList<>();
    for (String glob : globs) {
      // One alone knows its prefix, which narrows a listing.
      (globs.size() > 1 && PlainFilters.canHold(glob) ? plain : others).add(glob);
    }
    BoundedPattern.requireFew(others.size());
    List<Selection> filters = new ArrayList<>();
    if (!plain.isEmpty()) {
      filters.add(new PlainFilters(plain));
    }
    for (String glob : others) {
      filters.add(filter(glob));
    }
    return filters;
  }

  private static String toRegex(String glob) {
    StringBuilder regex = new StringBuilder();
    int braces = 0;
    int i = 0;
    while (i < glob.length()) {
      if (glob.startsWith("**/", i) && (i == 0 || glob.charAt(i - 1) == '/')) {
        regex.append("(?:.*/)?");
        i += 3;
      } else if (glob.startsWith("**", i)) {
        regex.append(".*");
        i += 2;
      } else {
        char c = glob.charAt(i++);
        if (c == '*') {
          regex.append("[^/]*");
        } else if (c == '?') {
          regex.append("[^/]");
        } else if (c == '[') {
          i = appendClass(glob, i, regex);
        } else if (c == '{') {
          braces++;
          regex.append("(?:");
        } else if (c == ',' && braces > 0) {
          regex.append('|');
        } else if (c == '}' && braces > 0) {
          braces--;
          regex.append(')');
        } else {
          appendLiteral(c == '\\' && i < glob.length() ? glob.charAt(i++) : c, regex);
        }
      }
    }
    if (braces > 0) {
      throw new PatternSyntaxException("a { is not closed", glob, -1);
    }
    return regex.toString();
  }

  private static int appendClass(String glob, int start, StringBuilder regex) {
    boolean negated = glob.startsWith("!", start) || glob.startsWith("^", start);
    int first = negated ? start + 1 : start;
    int close = glob.indexOf(']', first + 1);
    if (close < 0) {
      throw new PatternSyntaxException("a [ is not closed", glob, -1);
    }
    regex.append(negated ? "(?!/)[^" : "(?!/)[");
    for (int i = first; i < close; i++) {
      if (glob.charAt(i) == '-' && i > first && i < close - 1) {
        regex.append('-');
      } else {
        appendLiteral(glob.charAt(i), regex);
      }
    }
    regex.append(']');
    return close + 1;
  }

  private static void appendLiteral(char c, StringBuilder regex) {
    if (c < 0x80 && !Character.isLetterOrDigit(c)) {
      regex.append('\\');
    }
    regex.append(c);
  }

  @Override
  public boolean selects(String name) {
    return pattern.test(name, Matcher::matches);
  }

  @Override
  public boolean mayContain(String directory) {
    return pattern.test(directory, matcher -> matcher.matches() || matcher.hitEnd());
  }

  @Override
  public boolean covers(String directory) {
    return selects(directory);
  }
}
