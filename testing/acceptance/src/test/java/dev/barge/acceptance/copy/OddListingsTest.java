package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class OddListingsTest extends SiteFixture {
  private static final List<String> NAMES =
      List.of(
          "a 0999",
          "a 1000",
          "a 1001",
          "a+1",
          "a-b",
          "a.b",
          "a/b",
          "a/c/d",
          "a0",
          "hollow/",
          "z",
          "\uff5e",
          "\ud83d\ude00");
  private static final int FILES = NAMES.size() - 1;

  @ParameterizedTest
  @EnumSource(names = {"EMPTY_PAGES", "SHUFFLED_LISTINGS", "LATE_DISORDER"})
  void nothingIsMissedOrCopiedTwice(Quirk quirk) throws IOException {
    Site source = bucket().with("src/", NAMES);
    fake().enable(quirk);
    fake().pageSize(2);
    for (Site target : List.of(local(), bucket())) {
      assertCounts(cp(source.uri("src"), target.uri("dst")), FILES, 0, 0);
      assertThat(target.tree("dst/")).isEqualTo(source.tree("src/"));
      Run again = cp(source.uri("src"), target.uri("dst"));
      assertCounts(again, 0, FILES, 0);
      assertThat(again.count("onlyInTarget")).isZero();
    }
    assertThat(ls("-R", source.uri("src")).exits(0).out()).hasLineCount(NAMES.size());
  }

  @Test
  void aFileThatIsListedLateIsBackedUpBeforeItIsReplaced() throws IOException {
    Site source = local().with("a");
    Site target = bucket().with("dst/", List.of("a", "b", "c", "d", "e", "f"));
    fake().enable(Quirk.LATE_DISORDER);
    fake().pageSize(2);
    cp("--backup-dir=" + target.uri("old"), source.uri(""), target.uri("dst")).exits(0);
    assertThat(target.tree("")).containsEntry("dst/a", "a").containsEntry("old/a", "dst/a");
  }

  @ParameterizedTest
  @EnumSource(names = {"EMPTY_PAGES", "SHUFFLED_LISTINGS"})
  void aTargetThatListsOddlyIsNotSentItsFilesAgain(Quirk quirk) throws IOException {
    Site source = local().with("src/", NAMES);
    Site target = bucket();
    fake().enable(quirk);
    fake().pageSize(5);
    assertCounts(cp(source.uri("src"), target.uri("dst")), FILES, 0, 0);
    assertCounts(cp(source.uri("src"), target.uri("dst")), 0, FILES, 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"EMPTY_PAGES", "SHUFFLED_LISTINGS", "LATE_DISORDER"})
  void passingOverAnExcludedDirectoryLosesNothingElse(Quirk quirk) throws IOException {
    Site source =
        bucket()
            .with("src/", NAMES)
            .with("src/tmp/", IntStream.range(0, 40).mapToObj(i -> "f" + i).toList());
    fake().enable(quirk);
    for (int pageSize : List.of(1, 2, 3)) {
      fake().pageSize(pageSize);
      Site target = local();
      cp("--exclude=tmp", source.uri("src"), target.uri("")).exits(0);
      assertThat(target.leaves(""))
          .as("pages of %d", pageSize)
          .containsExactlyInAnyOrderElementsOf(NAMES);
    }
  }
}
