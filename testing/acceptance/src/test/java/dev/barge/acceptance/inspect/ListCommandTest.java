package dev.barge.acceptance.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.BucketSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ListCommandTest extends SiteFixture {
  private Site filled(Site.Type type) throws IOException {
    return site(type).with("d/b.txt", "d/a/x.txt", "d/a/y/z", "d/a-1", "d/e/", "d2/other");
  }

  @ParameterizedTest
  @EnumSource
  void listsADirectoryInOrder(Site.Type type) throws IOException {
    Site site = filled(type);
    assertThat(sizesAndNames(ls(site.uri("d"))))
        .containsExactly("5 a-1", "- a/", "7 b.txt", "- e/");
    List<JsonNode> rows = rows(ls("--json", site.uri("d/")));
    assertThat(rows)
        .extracting(
            row ->
                row.get("type").asText() + " " + row.get("size") + " " + row.get("name").asText())
        .containsExactly("file 5 a-1", "directory 0 a/", "file 7 b.txt", "directory 0 e/");
    assertThat(Instant.parse(rows.get(0).get("modified").asText())).isAfter("2020-01-01T00:00:00Z");
  }

  @ParameterizedTest
  @EnumSource
  void listsATree(Site.Type type) throws IOException {
    Site site = filled(type);
    // A bucket lists its keys, and has none for a directory that holds something.
    List<String> names =
        site instanceof BucketSite
            ? List.of("a-1", "a/x.txt", "a/y/z", "b.txt", "e/")
            : List.of("a-1", "a/", "a/x.txt", "a/y/", "a/y/z", "b.txt", "e/");
    assertThat(sizesAndNames(ls("-R", site.uri("d"))))
        .map(line -> line.split(" ", 2)[1])
        .isEqualTo(names);
    assertThat(rows(ls("-R", "--json", site.uri("d"))))
        .map(row -> row.get("name").asText())
        .isEqualTo(names);
  }

  @ParameterizedTest
  @EnumSource
  void listsAFileAnEmptyDirectoryOrAGlob(Site.Type type) throws IOException {
    Site site = filled(type);
    assertThat(sizesAndNames(ls(site.uri("d/b.txt")))).containsExactly("7 b.txt");
    assertThat(sizesAndNames(ls(site.uri("d/e")))).isEmpty();
    assertThat(sizesAndNames(ls(site.uri("d/a*")))).containsExactly("5 a-1", "- a/");
    assertThat(sizesAndNames(ls(site.uri("d/**/*.txt")))).containsExactly("9 a/x.txt", "7 b.txt");
    assertThat(ls(site.uri("d/nothing")).exits(2).err()).contains(site.uri("d/nothing"));
    assertThat(ls(site.uri("d/*.csv")).exits(2).err()).contains(site.uri("d/*.csv"));
  }

  @Test
  void aGlobDoesNotReadThroughTheDirectoriesThatItMatches() throws IOException {
    Site site =
        bucket()
            .with("d/big/", IntStream.range(0, 100).mapToObj(i -> "f" + i).toList())
            .with("d/last");
    fake().pageSize(2);
    assertThat(sizesAndNames(ls(site.uri("d/*")))).containsExactly("- big/", "6 last");
    assertThat(fake().requests().count()).isLessThan(10);
  }

  private static List<String> sizesAndNames(Run run) {
    return run.exits(0)
        .out()
        .lines()
        .map(line -> line.strip().replaceFirst(" +\\S+ +", " "))
        .toList();
  }

  private static List<JsonNode> rows(Run run) {
    return run.exits(0).out().lines().map(line -> new Run(0, line, "").json()).toList();
  }
}
