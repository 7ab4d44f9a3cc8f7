package dev.barge.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.names.Captures;
import dev.barge.core.names.Glob;
import dev.barge.core.names.Regex;
import dev.barge.core.names.Selection;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Globs and regular expressions, each against a plainer way to the same answer. */
final class PatternParsers {
  private static final List<String> NAMES =
      List.of(
          "a",
          "a/",
          "b",
          "ab",
          "a/b",
          "a/b/",
          "a/b/c",
          "c/a/b",
          "c/a/",
          "a//b",
          "/a",
          "a.b/c",
          "(",
          ")",
          "?",
          "=",
          "]",
          "^",
          "a\nb",
          "./a",
          "\ud83d\ude00");

  private PatternParsers() {}

  static List<Parser> all() {
    return List.of(
        Parser.ofText(
            "glob",
            text -> refusingWhenSlow(PatternParsers::glob, text),
            "**/a*",
            "{a,b{c,}}/[!x-z]?",
            "a/b",
            "/a/",
            "./a",
            "a/",
            "b"),
        Parser.ofText(
            "regular expression",
            text -> refusingWhenSlow(PatternParsers::regex, text),
            "^.*(a|b)/(?<n>[^/]*).*$",
            "[](]|[^](]\\(?(b)",
            "[a-c&&[^(]](?i)\\Q(\\E?",
            "(?<=a)(/)\\1?[\\](]*"));
  }

  private static void refusingWhenSlow(Parser.Reading<String> reading, String text)
      throws IOException {
    try {
      reading.read(text);
    } catch (UncheckedIOException e) {
      throw Selection.refusal(e);
    }
  }

  /** Several filters take another way than one alone. */
  private static void glob(String text) throws StoreException {
    Selection alone = Glob.filter(text);
    Selection twice = Selection.matching(Glob.filters(List.of(text, text)), List.of());
    for (String name : NAMES) {
      assertThat(twice.selects(name)).as(name).isEqualTo(alone.selects(name));
      requireSoundShortcuts(alone, name);
      requireSoundShortcuts(twice, name);
    }
  }

  /** Ours goes first, since only it gives up. */
  private static void regex(String text) throws StoreException {
    Captures captures = Captures.of(text, /* whole= */ false);
    Selection ours = Regex.of(text);
    for (String name : NAMES) {
      List<String> captured = captures.in(name);
      Matcher plain = Pattern.compile(text, Pattern.DOTALL).matcher(name);
      boolean found = plain.find();
      assertThat(ours.selects(name)).as(name).isEqualTo(found);
      assertThat(captured).as(name).isEqualTo(found ? groups(plain) : null);
      requireSoundShortcuts(ours, name);
    }
  }

  private static List<String> groups(Matcher match) {
    return IntStream.rangeClosed(1, match.groupCount())
        .mapToObj(group -> Objects.requireNonNullElse(match.group(group), ""))
        .toList();
  }

  private static void requireSoundShortcuts(Selection selection, String name) {
    boolean selected = selection.selects(name);
    assertThat(!selected || name.startsWith(selection.prefix())).as(name).isTrue();
    for (String above = Names.parent(name); !above.isEmpty(); above = Names.parent(above)) {
      assertThat(selected ? selection.mayContain(above) : !selection.covers(above))
          .as("%s on the way to %s", above, name)
          .isTrue();
    }
  }
}
