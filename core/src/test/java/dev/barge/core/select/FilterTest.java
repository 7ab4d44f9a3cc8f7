package dev.barge.core.select;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.core.names.Selection;
import dev.barge.core.text.Sizes;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterTest {
  private static final Clock NOON =
      Clock.fixed(Instant.parse("2025-03-31T12:00:00Z"), ZoneOffset.ofHours(2));

  private static Entry file(long size, long modifiedMillis) {
    return Entry.file("f", size, modifiedMillis, "", null);
  }

  @ParameterizedTest
  @CsvSource({
    "90m, 2025-03-31T10:30:00Z",
    "1h30m, 2025-03-31T10:30:00Z",
    "1.5d, 2025-03-30T00:00:00Z",
    "1w, 2025-03-24T12:00:00Z",
    "2025-03-01, 2025-02-28T22:00:00Z",
    "2025-03-01 10:00, 2025-03-01T08:00:00Z",
    "2025-03-01T10:00:05Z, 2025-03-01T10:00:05Z"
  })
  void ageBoundsAreInclusive(String age, Instant moment) throws StoreException {
    Filter filter = Filter.builder().clock(NOON).minAge(age).maxAge(age).build();
    long millis = moment.toEpochMilli();
    assertThat(List.of(millis - 1, millis, millis + 1))
        .filteredOn(modified -> filter.admits(file(0, modified)))
        .containsExactly(millis);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "7", "1M", "-1d", "01/02/2025", "2025-02-30", "7d ago"})
  void refusesAnUnclearAge(String age) {
    assertThatThrownBy(() -> Filter.builder().minAge(age).build())
        .hasMessageContainingAll("--min-age", "7d");
  }

  @Test
  void sizeBoundsAreInclusive() throws StoreException {
    Filter filter = Filter.builder().minSize(Sizes.parse("", "1kb")).maxSize(1024).build();
    assertThat(List.of(999, 1000, 1024, 1025))
        .filteredOn(size -> filter.admits(file(size, 0)))
        .containsExactly(1000, 1024);
  }

  @Test
  void refusesContradictions() {
    assertThatThrownBy(() -> Filter.builder().minSize(2).maxSize(1).build())
        .hasMessageContaining("--max-size");
    assertThatThrownBy(() -> Filter.builder().minAge("2d").maxAge("1d").build())
        .hasMessageContaining("--max-age");
    assertThatThrownBy(() -> Filter.builder().files(List.of("a/b")).noRecursive().build())
        .hasMessageContaining("a/b");
  }

  @Test
  void noRuleCostsNothing() throws StoreException {
    assertThat(Filter.builder().build()).isSameAs(Filter.ALL);
  }

  @Test
  void rulesRebuildWhatIsAboutNames() throws StoreException {
    Filter filter =
        Filter.builder()
            .includeFrom(ListFileTest.text("*.csv\n"))
            .includeRegex("^x")
            .exclude("b*")
            .excludeRegex("9")
            .noRecursive()
            .skipTemporary()
            .files(List.of("other"))
            .minSize(5)
            .maxAge("1d")
            .build();
    assertThat(filter.rules()).containsEntry("include", List.of("*.csv")).hasSize(10);
    Filter rebuilt = Filter.ofNameRules(filter.rules());
    assertThat(List.of("a.csv", "x", "y", "b.csv", "x9", "d/a.csv", "x._COPYING_"))
        .filteredOn(rebuilt.inTarget()::selects)
        .containsExactly("a.csv", "x");
    assertThat(rebuilt.admits(file(0, 0))).isTrue();
    assertThat(rebuilt.listsNames()).isFalse();
  }

  @Test
  void anEmptyFileOfIncludesSelectsNothingEvenWhenRebuilt() throws StoreException {
    Filter filter = Filter.builder().includeFrom(ListFileTest.text("# none\n")).build();
    assertThat(filter.inSource().selects("a")).isFalse();
    assertThat(Filter.ofNameRules(filter.rules()).inTarget().selects("a")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"^d/tmp/", "(^|/)tmp/", ".*/tmp/.*", "^.*tmp.*$", "tmp"})
  void aRegexCanRuleOutADirectory(String regex) throws StoreException {
    Selection names = Filter.builder().excludeRegex(regex).build().inSource();
    assertThat(List.of("d/", "d/tmp/")).filteredOn(names::mayContain).containsExactly("d/");
  }

  @Property(seed = "1", tries = 1000)
  void aRegexIsASearchAndPruningHidesNothing(@ForAll("regexes") String regex)
      throws StoreException {
    Pattern pattern = Pattern.compile(regex, Pattern.DOTALL);
    Selection included = Filter.builder().includeRegex(regex).build().inSource();
    Selection excluded = Filter.builder().excludeRegex(regex).build().inSource();
    for (String name : allNames()) {
      boolean found = pattern.matcher(name).find();
      assertThat(List.of(included.selects(name), excluded.selects(name)))
          .containsExactly(found, !found);
      assertReachable(name, found ? included : excluded);
    }
  }

  @Property(seed = "1", tries = 300)
  void aListSelectsItsNamesAndWhatIsInThem(@ForAll("lists") List<String> list)
      throws StoreException {
    for (Filter filter :
        List.of(Filter.builder().files(list).build(), Filter.ALL.narrowedTo(list))) {
      for (String name : allNames()) {
        boolean expected =
            list.stream().anyMatch(n -> name.equals(n) || name.startsWith(Names.asDirectory(n)));
        assertThat(List.of(filter.inSource().selects(name), filter.inTarget().selects(name)))
            .containsOnly(expected);
        if (expected) {
          assertReachable(name, filter.inSource());
        }
      }
    }
  }

  private static void assertReachable(String name, Selection selection) {
    assertThat(name).startsWith(selection.prefix());
    for (String above = Names.parent(name); !above.isEmpty(); above = Names.parent(above)) {
      assertThat(selection.mayContain(above)).as("%s on the way to %s", above, name).isTrue();
    }
  }

  private static List<String> allNames() {
    List<String> names = new ArrayList<>(List.of("a", "b", "a.b"));
    for (int i = 0; i < 12; i++) {
      String parent = names.get(i);
      List.of("/a", "/b", "/a.b").forEach(child -> names.add(parent + child));
    }
    List.copyOf(names).forEach(name -> names.add(name + "/"));
    return names;
  }

  @Provide
  Arbitrary<List<String>> lists() {
    return Arbitraries.of(allNames()).list().ofMaxSize(5);
  }

  @Provide
  Arbitrary<String> regexes() {
    return Arbitraries.of(
            "a b / ^ $ .* .*? \\.* [^/]+ | (a|b/) (?!.*b$) (?!a) (?=a/) (?<!/) \\b".split(" ", -1))
        .list()
        .ofMinSize(1)
        .ofMaxSize(5)
        .map(pieces -> String.join("", pieces));
  }
}
