package dev.barge.cli.dialect;

import dev.barge.cli.console.Arguments;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A parsed command line. Options go by their first names, without dashes. */
final class ParsedOptions {
  private final String command;
  private final Map<String, List<String>> values = new HashMap<>();
  private final Map<String, String> subjects = new HashMap<>();
  private final List<String> paths = new ArrayList<>();

  ParsedOptions(String command) {
    this.command = command;
  }

  /** {@code subject} is what an error calls it. */
  void put(String name, String subject, List<String> given) {
    values.put(name, given);
    subjects.put(name, subject);
  }

  List<String> paths() {
    return paths;
  }

  List<String> values(String name) {
    return values.getOrDefault(name, List.of());
  }

  boolean isGiven(String name) {
    return values.containsKey(name);
  }

  /** Whether a flag is on. */
  boolean has(String name) {
    return values(name).equals(List.of("true"));
  }

  /** Never empty, which is what an unset shell variable would give. */
  @Nullable String value(String name) throws StoreException {
    if (!isGiven(name)) {
      return null;
    }
    String value = values(name).get(0);
    if (value.isBlank()) {
      throw invalid(name, "cannot be empty.");
    }
    return value;
  }

  String required(String name) throws StoreException {
    String value = value(name);
    if (value == null) {
      throw StoreException.invalid("--" + name, "is required. See barge " + command + " --help.");
    }
    return value;
  }

  @Nullable Long number(String name, long least, long most) throws StoreException {
    String text = value(name);
    if (text == null) {
      return null;
    }
    Long number = text.strip().matches("[-+]?\\d{1,18}") ? Long.valueOf(text.strip()) : null;
    if (number == null || number < least || number > most) {
      String range =
          least == Long.MIN_VALUE
              ? ""
              : most == Long.MAX_VALUE ? " of at least " + least : " from " + least + " to " + most;
      throw invalid(name, "must be a whole number" + range + ", not \"" + text + "\".");
    }
    return number;
  }

  @Nullable Long number(String name) throws StoreException {
    return number(name, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  @Nullable Long positive(String name) throws StoreException {
    return number(name, 1, Long.MAX_VALUE);
  }

  /** The choice that was given in any case, as it is spelled here. */
  @Nullable String choice(String name, String... choices) throws StoreException {
    String text = value(name);
    if (text == null) {
      return null;
    }
    for (String choice : choices) {
      if (choice.equalsIgnoreCase(text.strip())) {
        return choice;
      }
    }
    throw invalid(name, "must be one of " + String.join(", ", choices) + ", not \"" + text + "\".");
  }

  Map<String, String> pairs(String name) throws StoreException {
    return Arguments.pairs(subject(name), values(name));
  }

  StoreException invalid(String name, String reason) {
    return StoreException.invalid(subject(name), reason);
  }

  String subject(String name) {
    return subjects.getOrDefault(name, name);
  }

  void refuseTogether(String one, String other) throws StoreException {
    if (isSet(one) && isSet(other)) {
      throw invalid(one, "cannot go with " + subject(other) + ". Give one of them.");
    }
  }

  /** {@code needed} is spelled with its dashes. */
  void requireWith(String name, String... needed) throws StoreException {
    if (isSet(name) && Stream.of(needed).noneMatch(one -> isSet(one.replaceFirst("^--?", "")))) {
      throw invalid(name, "needs " + String.join(" or ", needed) + ".");
    }
  }

  /** Whether it is given, and not as false. */
  boolean isSet(String name) {
    return isGiven(name) && !values(name).equals(List.of("false"));
  }
}
