package dev.barge.core.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.names.Selection;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChangedNamesTest {
  @Test
  void aDirectoryAloneBringsNothingThatIsInIt() {
    ChangedNames changed = new ChangedNames(10);
    changed.addDirectoryAlone("a/b");
    changed.add("c/d");
    Selection selection = changed.selection();

    assertThat(List.of("a/", "a/b/", "c/", "c/d", "c/d/", "c/d/e")).allMatch(selection::selects);
    assertThat(List.of("a", "a/b/f", "a/b/g/", "a/b/.", "a/b/./", "c/de"))
        .noneMatch(selection::selects);
  }

  @Test
  void tooManyNamesGiveWayToTheirDirectoriesAndNoneIsLost() {
    ChangedNames changed = new ChangedNames(100);
    List<String> names =
        IntStream.range(0, 50_000).mapToObj(i -> "t/" + i % 70 + "/" + i % 900 + "/" + i).toList();

    for (String name : names) {
      changed.add(name);
      assertThat(changed.all().size()).isLessThanOrEqualTo(100);
    }

    assertThat(names).allMatch(changed.selection()::selects);
    assertThat(changed.selection().selects("t/70/f")).isFalse();
  }

  @Test
  void tooManyAtTheTopStandForEverything() {
    ChangedNames changed = new ChangedNames(2);
    List.of("a", "b").forEach(changed::add);
    assertThat(changed.isEverything()).isFalse();

    changed.add("c");

    assertThat(changed.isEverything()).isTrue();
  }
}
