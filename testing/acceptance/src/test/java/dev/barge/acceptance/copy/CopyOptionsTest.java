package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CopyOptionsTest extends SiteFixture {
  private Site partlyCopied(Site.Type type) throws IOException {
    Site site = site(type).with("src/new/f", "src/hollow/", "dst/stale", "dst/old/stale");
    site.put("src/equal", "same");
    site.put("dst/equal", "same");
    site.put("src/edited", "new");
    site.put("dst/edited", "old");
    return site;
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aDryRunListsWhatTheRealRunDoesAndChangesNothing(Site.Type type) throws IOException {
    Site site = partlyCopied(type);
    for (String target : List.of("dst", "absent")) {
      Map<String, String> before = site.tree("");
      Run dry = cp("--dry-run", "--json=false", site.uri("src"), site.uri(target)).exits(0);
      assertThat(site.tree("")).isEqualTo(before);
      List<String> done =
          cp("-v", site.uri("src"), site.uri(target))
              .exits(0)
              .err()
              .lines()
              .filter(line -> line.matches("(copy|replace|mkdir) .*"))
              .map(line -> line.replaceFirst(" \\([a-z0-9-]+\\)$", ""))
              .toList();
      assertThat(dry.out().lines()).isNotEmpty().containsExactlyInAnyOrderElementsOf(done);
    }
  }

  @ParameterizedTest
  @MethodSource("stores")
  void countsAndKeepsWhatOnlyTheTargetHas(Site.Type type) throws IOException {
    Site site = partlyCopied(type);
    Run run = cp(site.uri("src"), site.uri("dst"));
    assertCounts(run, 2, 1, 0);
    assertThat(run.count("onlyInTarget")).isEqualTo(2);
    assertThat(run.err()).contains("Only in the target, and left there: 2 files.");
    assertThat(site.tree("dst/"))
        .containsAllEntriesOf(site.tree("src/"))
        .containsKeys("stale", "old/stale");
    assertThat(cp("--exclude", "old", site.uri("src"), site.uri("dst")).count("onlyInTarget"))
        .isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void overwriteReplacesEqualFilesToo(Site.Type type) throws IOException {
    Site site = partlyCopied(type);
    assertCounts(cp("--overwrite", site.uri("src"), site.uri("dst")), 3, 0, 0);
    assertThat(site.tree("dst/")).containsAllEntriesOf(site.tree("src/"));
  }

  @ParameterizedTest
  @MethodSource("stores")
  void noClobberKeepsDifferentFilesToo(Site.Type type) throws IOException {
    Site site = partlyCopied(type);
    assertCounts(cp("--no-clobber", site.uri("src"), site.uri("dst")), 1, 2, 0);
    assertThat(site.tree("dst/")).contains(entry("edited", "old"), entry("new/f", "src/new/f"));
  }

  @ParameterizedTest
  @MethodSource("stores")
  void filtersChooseNames(Site.Type type) throws IOException {
    Site source =
        site(type).with("a.csv", "b.tmp", "d/c.csv", "d/tmp/e.csv", "tmp/f.csv", "g/h.txt");
    assertThat(filtered(source, "--include=*.csv"))
        .containsOnly("a.csv", "d/c.csv", "d/tmp/e.csv", "tmp/f.csv");
    assertThat(filtered(source, "--exclude=tmp", "--exclude=*.tmp"))
        .containsOnly("a.csv", "d/c.csv", "g/h.txt");
    assertThat(filtered(source, "--include=*.csv", "--exclude=tmp/**"))
        .containsOnly("a.csv", "d/c.csv", "d/tmp/e.csv");
    assertThat(filtered(source, "--include=/*.csv", "--include=g/"))
        .containsOnly("a.csv", "g/h.txt");
  }

  private Set<String> filtered(Site source, String first, String... more) throws IOException {
    Site target = local();
    List<String> arguments = new ArrayList<>(List.of(first, source.uri(""), target.uri("")));
    arguments.addAll(List.of(more));
    cp(arguments.toArray(String[]::new)).exits(0);
    return target.leaves("");
  }
}
