package dev.barge.acceptance.rerun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.dialects.DialectFixture;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The native options for several sources in one place, for rules on URIs, and for existing files.
 */
class RerunRulesTest extends SiteFixture {
  @Test
  void aFilePassedOnItsSizeIsNeitherMovedNorTakenForVerified() throws IOException {
    LocalSite site = local();
    site.put("src/f", "new");
    site.put("dst/f", "old");

    assertCounts(mv("--size-only", "--preserve=mode", site.uri("src"), site.uri("dst")), 0, 1, 0);
    assertThat(site.tree("")).containsExactly(entry("dst/f", "old"), entry("src/f", "new"));

    assertCounts(cp(site.uri("src"), site.uri("dst")), 1, 0, 0);
  }

  @Test
  void withTimesANewerSourceIsSent() throws IOException {
    LocalSite site = local();
    site.with("src/newer", "src/older", "dst/newer", "dst/older");
    Files.setLastModifiedTime(site.path("dst/newer"), FileTime.fromMillis(1000));
    Files.setLastModifiedTime(site.path("src/older"), FileTime.fromMillis(1000));

    assertCounts(cp("--size-and-time", site.uri("src"), site.uri("dst")), 1, 1, 0);

    assertThat(site.tree("dst/"))
        .containsExactly(entry("newer", "src/newer"), entry("older", "dst/older"));
  }

  @Test
  void anImmutableCopyFailsOnAnEditAndKeepsTheOldFile() throws IOException {
    Site source = local().with("edited", "same");
    Site target = bucket();
    assertCounts(cp("--immutable", source.uri(""), target.uri("")), 2, 0, 0);
    source.put("edited", "EDITED");

    assertCounts(cp("--immutable", source.uri(""), target.uri("")), 0, 1, 1);

    assertThat(target.tree("")).containsEntry("edited", "edited");
    for (String other : List.of("--overwrite", "--append", "--codec=gzip", "--snapshot")) {
      assertThat(cp("--immutable", other, source.uri(""), target.uri("")).exits(2).err())
          .contains("--immutable");
    }
  }

  @Test
  void aMirrorOfSeveralSourcesDeletesOnlyWhatNoneHas() throws IOException {
    Site source = bucket().with("a/d/x", "b/d/y", "b/hollow/", "f");
    Site target = local().with("d/surplus", "hollow/surplus", "old/surplus");
    String[] sources = {source.uri("a"), source.uri("b"), source.uri("f"), target.uri("")};
    assertThat(mirror(sources).exits(2).err()).contains("--contents");

    assertDeleted(mirror(DialectFixture.words(List.of("--contents"), sources)).exits(0), 3);

    assertThat(target.leaves("")).containsExactly("d/x", "d/y", "f", "hollow/");
  }

  @Test
  void aMirrorOfSeveralSourcesRefusesAnyThatIsInItsTarget() throws IOException {
    Site site = local().with("a/x", "dst/b/y", "dst/f");

    for (String inside : List.of("dst/b", "dst/f")) {
      mirror("--contents", site.uri("a"), site.uri(inside), site.uri("dst")).exits(2);
    }

    assertThat(site.leaves("dst/")).containsExactly("b/y", "f");
  }

  @Test
  void aMirrorSparesWhatRulesOnUrisAndPrefixesLeaveOut() throws IOException {
    Site source = local().with("in/a.log", "in/b.txt", "other/c.log");
    Site target = bucket().with("in/old.log", "in/old.txt", "other/old.log");

    mirror(
            "--include-uri=file:/.*\\.log",
            "--prefix=in",
            "--prefix=in/x",
            source.uri(""),
            target.uri(""))
        .exits(0);

    assertThat(target.names()).containsExactly("in/a.log", "in/old.txt", "other/old.log");
  }
}
