package dev.barge.core.names;

import dev.barge.store.StoreException;
import java.io.UncheckedIOException;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A regular expression that gives up on a name where backtracking would hang the job. */
public final class BoundedPattern {
  /** About a tenth of a second. Sound patterns need a few reads of each character. */
  private static final int MAX_STEPS = 20_000_000;

  private static final int MAX_CHARACTERS = 32_768;
  private static final int MAX_PATTERNS = 50_000;

  private final String typed;
  private final Pattern pattern;

  BoundedPattern(String typed, String regex) {
    this.typed = typed;
    if (typed.length() > MAX_CHARACTERS) {
      throw new PatternSyntaxException(
          "it is longer than " + MAX_CHARACTERS + " characters", typed, -1);
    }
    String valid = Pattern.compile(regex).pattern();
    this.pattern = Pattern.compile(RegexInstrumenter.add(valid), Pattern.DOTALL);
  }

  /** {@code advice} ends the refusal of an expression that is malformed. */
  public static BoundedPattern compile(String typed, String regex, String advice)
      throws StoreException {
    try {
      return new BoundedPattern(typed, regex);
    } catch (PatternSyntaxException e) {
      throw StoreException.invalid(
          typed, "is not a valid regular expression: " + e.getDescription() + "." + advice);
    }
  }

  /** Each is tried on every name. */
  public static void requireFew(int patterns) throws StoreException {
    if (patterns > MAX_PATTERNS) {
      throw StoreException.invalid(
          "the filters",
          "are %s patterns, and %s are allowed. Join some by wildcards, or list names in --files-from."
              .formatted(patterns, MAX_PATTERNS));
    }
  }

  public boolean test(String name, Predicate<Matcher> question) {
    try {
      // Only with transparent bounds does a look-ahead ask for the length.
      return question.test(pattern.matcher(new MeteredName(name)).useTransparentBounds(true));
    } catch (StackOverflowError e) {
      throw tooCostly(name);
    } catch (UncheckedIOException tooCostly) {
      throw tooCostly;
    } catch (RuntimeException e) {
      // Java 17 compiles some malformed classes, such as one with nothing after &&, and fails here.
      throw new UncheckedIOException(
          StoreException.invalid(
              typed,
              "is not a valid regular expression: Java cannot match it. Check its [classes]."));
    }
  }

  private UncheckedIOException tooCostly(String name) {
    return new UncheckedIOException(
        StoreException.invalid(
            typed,
            "takes too long to match against \""
                + name
                + "\". Write it with fewer wildcards, and no repeat inside a repeat."));
  }

  private final class MeteredName implements CharSequence {
    private final String name;
    private int steps;

    MeteredName(String name) {
      this.name = name;
    }

    private void step() {
      if (++steps > MAX_STEPS) {
        throw tooCostly(name);
      }
    }

    @Override
    public char charAt(int index) {
      step();
      return name.charAt(index);
    }

    @Override
    public int length() {
      step();
      return name.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return name.subSequence(start, end);
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
