package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class UnreadableSourcesTest extends SiteFixture {
  @ParameterizedTest
  @MethodSource("stores")
  void linksAndPipesAreReportedAndTheRestIsCopied(Site.Type type) throws Exception {
    LocalSite source = local();
    source.with("a", "d/z");
    source.shell("ln -s nowhere dangling && ln -s .. d/parent && mkfifo pipe");
    Site target = site(type);
    Run run = cp(source.uri(""), target.uri(""));
    assertCounts(run, 2, 0, 3);
    assertThat(run.err())
        .contains(source.uri("dangling"), source.uri("d/parent"), source.uri("pipe"));
    assertThat(target.leaves("")).containsOnly("a", "d/z");
    assertCounts(cp("--exclude={dangling,parent,pipe}", source.uri(""), target.uri("")), 0, 2, 0);
    assertThat(cp(source.uri("pipe"), target.uri("")).exits(2).err()).contains("pipe");
  }

  @Test
  void aLinkThatIsNamedIsFollowedAndKeepsItsOwnName() throws IOException {
    LocalSite site = local();
    site.with("real/f");
    Files.createSymbolicLink(site.path("link"), site.path("real"));
    Site target = local();
    cp("--into", site.uri("link"), target.uri("")).exits(0);
    assertThat(target.tree("")).containsOnly(entry("link/f", "real/f"));
  }

  @Test
  void whatHdfsForbidsFailsAlone() throws IOException {
    HdfsSite source = hdfs();
    source.with("a", "closed/f", "secret", "z/f");
    source.setMode("closed", "700");
    source.setMode("secret", "600");
    Site target = local().with("closed/f", "stale");
    Barge guest = barge().with("HADOOP_USER_NAME", "guest");

    Run run = guest.launch(command("cp", source.uri(""), target.uri("")));
    assertCounts(run, 2, 0, 2);
    assertThat(run.err())
        .contains(source.uri("closed/"), source.uri("secret"), "Permission denied")
        .doesNotContain("Exception");
    assertThat(target.leaves("")).containsOnly("a", "closed/f", "stale", "z/f");
    // Whether the source has closed/f is not known, so it must not be called stale.
    assertThat(run.count("onlyInTarget")).isEqualTo(1);

    Run listing = guest.launch("ls", "-R", source.uri("")).exits(1);
    assertThat(listing.out()).contains("z/f");
    assertThat(listing.err()).contains("closed/");
    assertThat(guest.launch("ls", source.uri("c*")).exits(0).out()).contains("closed/");
  }
}
