package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest extends SiteFixture {
  private Set<String> copied(Site source, String option) throws IOException {
    Site target = local();
    cp(option, source.uri(""), target.uri("")).exits(0);
    return target.leaves("");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void eachRuleChoosesFiles(Site.Type type) throws IOException {
    Site source =
        site(type).with("a.csv", "z._COPYING_", "d/b.csv", "d/_temporary/0/c", ".Trash/old");
    assertThat(copied(source, "--include-regex=\\.csv$")).containsOnly("a.csv", "d/b.csv");
    assertThat(copied(source, "--exclude-regex=^(d|\\.Trash)/"))
        .containsOnly("a.csv", "z._COPYING_");
    assertThat(copied(source, "--no-recursive")).containsOnly("a.csv", "z._COPYING_");
    assertThat(copied(source, "--skip-temporary")).containsOnly("a.csv", "d/b.csv");
    assertThat(copied(source, "--min-size=12"))
        .contains("d/_temporary/0/c")
        .doesNotContain("a.csv");
    assertThat(copied(source, "--max-size=5")).contains("a.csv").doesNotContain("d/b.csv");
    assertThat(copied(source, "--min-age=2000-01-01")).allMatch(name -> name.endsWith("/"));
    assertThat(copied(source, "--max-age=2000-01-01")).hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--no-recursive",
        "--skip-temporary",
        "--exclude=_temporary",
        "--exclude-regex=.*_temporary/.*"
      })
  void whatIsLeftOutOfABucketIsNotPagedThrough(String option) throws IOException {
    List<String> many = IntStream.range(0, 300).mapToObj(i -> "f" + i).toList();
    Site source = bucket().with("A", "z").with("_temporary/", many);
    fake().pageSize(10);
    assertThat(copied(source, option)).containsOnly("A", "z");
    assertThat(fake().requests().count(Operation.LIST_OBJECTS))
        .isLessThanOrEqualTo(option.equals("--no-recursive") ? 2 : 3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--exclude-regex=(.*a){20}b", "--include=*a*a*a*a*a*a*a*a*a*a*a*a*b"})
  void aPatternThatWouldHangStopsTheJob(String option) throws IOException {
    Site source = local().with("a".repeat(80));
    assertThat(cp(option, source.uri(""), local().uri("")).exits(2).err())
        .contains("takes too long to match");
  }

  @Test
  void refusesNoRecursiveWhereItCouldCopyNothing() throws IOException {
    Site site = local().with("src/a");
    assertThat(cp("--no-recursive", "--into", site.uri("src"), site.uri("dst")).exits(2).err())
        .contains("without --into");
  }

  @Test
  void aJobThatDeletesNamesEachExcludeThatMatchedNothing() throws IOException {
    Site site = local().with("s/a.tmp", "s/d/x", "s/f", "t/own");
    String[] rest = {
      "--exclude=*.tpm",
      "--exclude=*.tmp",
      "--exclude=a.*",
      "--exclude=d/",
      "--exclude=own",
      "--exclude-regex=^none",
      site.uri("s"),
      site.uri("t")
    };

    assertThat(cp(rest).exits(0).err()).doesNotContain("matched no");
    for (Run run : List.of(mirror(rest), mv(rest))) {
      assertThat(run.exits(0).err().lines().filter(line -> line.contains("matched no")))
          .satisfiesExactly(
              line -> assertThat(line).contains("--exclude *.tpm"),
              line -> assertThat(line).contains("--exclude-regex ^none"));
    }
  }
}
