package dev.barge.core.names;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {
        "*.csv a.csv true",
        "*.csv d/a.csv false",
        "*.csv a.csv/part true",
        "*.csv aXcsv false",
        "**/*.csv a.csv true",
        "**/*.csv d/e/a.csv true",
        "d/* d/ false",
        "d/{,a} d/ false",
        "d/** d/e/f true",
        "d/ d false",
        "d/ d/f true",
        "a?b a/b false",
        "? \ud83d\ude00 true",
        "[a-c] b true",
        "[!a-c] b false",
        "a[!x]b a/b false",
        "[]] ] true",
        "[a-] - true",
        "{a,b{c,d}} bd true",
        "a,b a false",
        "a\\* a* true",
        "a\\* ab false",
        "(a|b)+$ (a|b)+$ true"
      })
  void matches(String glob, String name, boolean expected) throws StoreException {
    assertThat(Glob.of(glob).selects(name)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[a", "{a,b", "[z-a]", "[]"})
  void refusesABrokenPattern(String glob) {
    assertThatThrownBy(() -> Glob.of(glob))
        .isInstanceOf(StoreException.class)
        .hasMessageStartingWith(glob);
  }

  @Test
  void rulesOutDirectoriesThatCannotHoldAMatch() throws StoreException {
    Glob glob = Glob.of("y=2*/m=?/*.csv");
    assertThat(List.of("y=20/", "y=20/m=1/")).allMatch(glob::mayContain);
    assertThat(List.of("y=19/", "y=20/m=10/", "y=20/m=1/sub/")).noneMatch(glob::mayContain);
    assertThat(glob.prefix()).isEqualTo("y=2");
  }

  @Property(seed = "1", tries = 500)
  void shortcutsNeverHideAMatch(@ForAll("globs") String first, @ForAll("globs") String second)
      throws StoreException {
    List<String> components = List.of("a", "b", "ab", "\ud83d\ude00");
    List<String> names = new ArrayList<>(components);
    for (int i = 0; i < 20; i++) {
      for (String component : components) {
        names.add(names.get(i) + "/" + component);
      }
    }
    for (Selection selection :
        List.of(
            Glob.of(first),
            Selection.matching(Glob.filters(List.of(first)), Glob.filters(List.of(second))))) {
      for (String name : names.stream().filter(selection::selects).toList()) {
        assertThat(name).startsWith(selection.prefix());
        for (String above = Names.parent(name); !above.isEmpty(); above = Names.parent(above)) {
          assertThat(selection.mayContain(above)).as("%s on the way to %s", above, name).isTrue();
        }
      }
    }
  }

  @Provide
  Arbitrary<String> globs() {
    return Arbitraries.of(
            "a",
            "b",
            "/",
            "*",
            "**",
            "**/",
            "*/",
            "?",
            "[ab]",
            "[!a]",
            "{a,b/a}",
            "{,a}",
            "\\a",
            "\ud83d\ude00")
        .list()
        .ofMinSize(1)
        .ofMaxSize(5)
        .map(pieces -> String.join("", pieces));
  }
}
