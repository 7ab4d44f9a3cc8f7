package dev.barge.cli.dialect;

import dev.barge.store.StoreException;
import dev.barge.store.Typos;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A tool's options. Each takes one dash or two, and its value after a space or an equals sign. */
final class Syntax {
  private static final int HELP_COLUMN = 34;

  private enum Kind {
    FLAG,
    /** A flag that may be followed by the word true or false. */
    SWITCH,
    VALUE,
    REPEATED,
    TWO_VALUES,
    REFUSED
  }

  /** {@code spelling} is as in {@code -m N}. The name has no dashes. */
  private record Option(String name, String spelling, Kind kind, String help, boolean common) {
    String typed() {
      return spelling.split("[ ,\\[]", 2)[0];
    }
  }

  private final String command;
  private final String usage;
  private final Map<String, Option> byName = new LinkedHashMap<>();
  private final Set<String> attaching = new HashSet<>();
  private boolean takesPaths;
  private boolean pathsComeLast;
  private boolean common;

  Syntax(String command, String usage) {
    this.command = command;
    this.usage = usage;
  }

  Syntax withPaths(boolean afterOptions) {
    takesPaths = true;
    pathsComeLast = afterOptions;
    return this;
  }

  /** What is added from here on may stand anywhere. */
  Syntax common() {
    common = true;
    return this;
  }

  /** The spelling tells how many values it takes, as in {@code -b, --block-size N}. */
  Syntax option(String spelling, String help) {
    String[] labels = spelling.replaceFirst("^(-[^ ,]+(, )?)+", "").split(" ", -1);
    Kind kind =
        spelling.endsWith("...")
            ? Kind.REPEATED
            : spelling.endsWith(" [BOOLEAN]")
                ? Kind.SWITCH
                : labels.length == 1
                    ? Kind.FLAG
                    : labels.length == 2 ? Kind.VALUE : Kind.TWO_VALUES;
    return add(spelling, kind, help);
  }

  /** An option that only tunes the original. */
  Syntax hint(String spelling) {
    return option(spelling, "Accepted: Barge tunes itself.");
  }

  Syntax refused(String spelling, String reason) {
    return add(spelling, Kind.REFUSED, reason);
  }

  /** Lets a one-letter option have its value joined to it, as in {@code -m20}. */
  Syntax attaching(String... letters) {
    attaching.addAll(List.of(letters));
    return this;
  }

  private Syntax add(String spelling, Kind kind, String help) {
    Option option = null;
    for (String word : spelling.split("[ ,\\[]+", -1)) {
      if (word.startsWith("-")) {
        String name = word.substring(word.startsWith("--") ? 2 : 1);
        option = option == null ? new Option(name, spelling, kind, help, common) : option;
        byName.put(name, option);
      }
    }
    return this;
  }

  List<String> help() {
    List<String> lines = new ArrayList<>(List.of("Usage: barge " + command + " " + usage, ""));
    for (Option option : new LinkedHashSet<>(byName.values())) {
      String left = "  " + option.spelling();
      lines.add(
          left
              + " ".repeat(Math.max(2, HELP_COLUMN - left.length()))
              + (option.kind() == Kind.REFUSED ? "Refused: it " : "")
              + option.help());
    }
    return lines;
  }

  ParsedOptions parse(List<String> arguments) throws StoreException {
    ParsedOptions words = new ParsedOptions(command);
    Deque<String> rest = new ArrayDeque<>(arguments);
    String last = command;
    while (!rest.isEmpty()) {
      String word = rest.removeFirst();
      if (word.startsWith("-")) {
        last = read(word, rest, words);
      } else if (takesPaths) {
        words.paths().add(word);
      } else {
        // The word itself may be a secret that a stray space cut off.
        throw mistake(last, "is followed by a word that is no option.");
      }
    }
    return words;
  }

  private String read(String word, Deque<String> rest, ParsedOptions words) throws StoreException {
    String[] halves = word.substring(word.startsWith("--") ? 2 : 1).split("=", 2);
    Option option = byName.get(halves[0]);
    String joined = halves.length == 2 ? halves[1] : null;
    if (option == null && word.length() > 2 && attaching.contains(word.substring(1, 2))) {
      option = byName.get(word.substring(1, 2));
      joined = word.substring(2);
    }
    if (option == null) {
      String name = word.split("=", 2)[0];
      String meant = Typos.nearest(name, byName.values().stream().map(Option::typed).toList());
      throw mistake(
          name,
          "is not an option of %s.%s"
              .formatted(command, meant == null ? "" : " Did you mean " + meant + "?"));
    }
    String typed = option.typed();
    if (option.kind() == Kind.REFUSED) {
      throw StoreException.invalid(typed, option.help());
    }
    if (pathsComeLast && !option.common() && !words.paths().isEmpty()) {
      throw mistake(
          typed,
          "comes after a path, where the original would take it for one. Move it before the paths.");
    }
    List<String> values = values(option, joined, rest);
    List<String> earlier = words.values(option.name());
    if (option.kind() == Kind.REPEATED) {
      values = Stream.concat(earlier.stream(), values.stream()).toList();
    } else if (!earlier.isEmpty() && !earlier.equals(values)) {
      throw mistake(typed, "is given twice, with different values.");
    }
    words.put(option.name(), typed, values);
    return typed;
  }

  private List<String> values(Option option, @Nullable String joined, Deque<String> rest)
      throws StoreException {
    if (option.kind() == Kind.FLAG && attaching.contains(option.name())) {
      return List.of(Objects.requireNonNullElse(joined, ""));
    }
    if (option.kind() == Kind.FLAG || option.kind() == Kind.SWITCH) {
      String value = joined;
      if (value == null) {
        value =
            option.kind() == Kind.SWITCH && isBoolean(rest.peekFirst())
                ? rest.removeFirst()
                : "true";
      }
      if (!isBoolean(value)) {
        throw mistake(option.typed(), "takes no value but true or false.");
      }
      return List.of(value.toLowerCase(Locale.ROOT));
    }
    // One of Jindo's own examples has the option's name twice.
    if (option.spelling().contains("KEY=VALUE")
        && joined == null
        && !rest.isEmpty()
        && rest.getFirst().replaceFirst("^--?", "").equals(option.name())) {
      rest.removeFirst();
    }
    String first = joined != null ? joined : next(option, rest);
    return option.kind() == Kind.TWO_VALUES ? List.of(first, next(option, rest)) : List.of(first);
  }

  private static boolean isBoolean(@Nullable String word) {
    return "true".equalsIgnoreCase(word) || "false".equalsIgnoreCase(word);
  }

  /** An unset shell variable must not make a value of the next option. */
  private String next(Option option, Deque<String> rest) throws StoreException {
    String word = rest.peekFirst();
    if (word == null
        || (word.startsWith("-")
            && !option.name().equals(Invocation.NATIVE_OPTION)
            && byName.containsKey(word.replaceFirst("^--?", "").split("=", 2)[0]))) {
      throw mistake(option.typed(), "lacks a value. Write " + option.spelling() + ".");
    }
    return rest.removeFirst();
  }

  private StoreException mistake(String subject, String reason) {
    return StoreException.invalid(subject, reason + " See barge " + command + " --help.");
  }
}
