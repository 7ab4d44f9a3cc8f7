package dev.barge.cli.dialect;

import dev.barge.cli.console.ArgumentSecrets;
import dev.barge.history.text.Printable;
import dev.barge.store.Secrets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A command line of Barge's own, as it is put together. */
final class NativeCommand {
  private static final long MIN_BYTES_PER_SECOND = 1024;

  /** The options with which no conflict can arise. */
  private static final List<String> OTHER_RULES =
      List.of("--overwrite", "--no-clobber", "--immutable", "--atomic");

  private final String name;
  private final List<String> operands;
  private final List<String> options = new ArrayList<>();
  private final List<String> trailing;

  /** {@code trailing} are the options that follow all that are added. */
  NativeCommand(String name, List<String> operands, List<String> trailing) {
    this.name = name;
    this.operands = List.copyOf(operands);
    this.trailing = name.equals("mirror") ? List.copyOf(trailing) : withoutMirrorOptions(trailing);
  }

  /** A command line that deletes may also become a plain copy, or one beside its mirror. */
  private static List<String> withoutMirrorOptions(List<String> words) {
    List<String> rest = new ArrayList<>();
    for (Iterator<String> all = words.iterator(); all.hasNext(); ) {
      String word = all.next();
      if (word.equals("--max-delete") && all.hasNext()) {
        String value = all.next();
        rest.addAll(value.startsWith("-") ? List.of(word, value) : List.of());
      } else if (!word.startsWith("--max-delete=") && !word.equals("--allow-empty-source")) {
        rest.add(word);
      }
    }
    return rest;
  }

  NativeCommand flag(String option) {
    options.add(option);
    return this;
  }

  NativeCommand flagIf(boolean wanted, String option) {
    return wanted ? flag(option) : this;
  }

  /** Adds nothing if the value is null. */
  NativeCommand with(String option, @Nullable Object value) {
    return value == null ? this : flag(option + "=" + value);
  }

  NativeCommand withEach(String option, Collection<String> values) {
    values.forEach(value -> with(option, value));
    return this;
  }

  /** A rate under the least that Barge can keep to becomes that. */
  NativeCommand rate(String option, double bytesPerSecond) {
    long bytes = Math.max(MIN_BYTES_PER_SECOND, (long) bytesPerSecond);
    return with(option, bytes % (1 << 20) == 0 ? (bytes >> 20) + "MiB" : bytes + "B");
  }

  List<String> words() {
    // The originals replace a file that differs, whoever wrote it, and guess no types.
    boolean replaces =
        !name.equals("verify")
            && Collections.disjoint(options, OTHER_RULES)
            && Collections.disjoint(trailing, OTHER_RULES);
    return Stream.of(
            List.of(name),
            options,
            replaces ? List.of("--replace-conflicts") : List.<String>of(),
            List.of("--content-type=none"),
            trailing,
            operands)
        .flatMap(List::stream)
        .toList();
  }

  /** One line that a shell turns back into the words, but for the secrets. */
  static String forShell(List<String> words, Map<String, String> variables, Secrets secrets) {
    StringJoiner line = new StringJoiner(" ");
    variables.forEach((variable, value) -> line.add(variable + "=" + quoted(value)));
    line.add("barge");
    words.forEach(word -> line.add(quoted(ArgumentSecrets.hide(word, secrets))));
    return line.toString();
  }

  private static String quoted(String word) {
    if (word.matches("[\\w@%+=:,./-]+")) {
      return word;
    }
    if (Printable.of(word).equals(word)) {
      return "'" + word.replace("'", "'\\''") + "'";
    }
    // The escapes of Printable are those of Bash.
    return "$'" + Printable.of(word.replace("\\", "\\\\").replace("'", "\\'")) + "'";
  }
}
