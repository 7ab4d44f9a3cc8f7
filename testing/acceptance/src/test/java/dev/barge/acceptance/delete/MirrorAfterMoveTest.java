package dev.barge.acceptance.delete;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a move has put in the target has no other copy, so a mirror spares it. */
@Tag("slow")
class MirrorAfterMoveTest extends SiteFixture {
  @ParameterizedTest
  @MethodSource("stores")
  void movedFilesStayAndHoldNothingUp(Site.Type type) throws IOException {
    Site source = local().with("", serialNames("d/f", 60));
    Site target = site(type);
    mv(source.uri(""), target.uri("t")).exits(0);
    source.with("d/new", "d/_SUCCESS");
    target.with("t/stale");
    Path manifest = scratch.resolve("manifest");

    assertDeleted(mirror("--dry-run", source.uri(""), target.uri("t")).exits(0), 1);
    Run run = mirror("--manifest=" + manifest, source.uri(""), target.uri("t")).exits(0);

    assertThat(run.err()).containsOnlyOnce("mv moved them there").contains("60 files");
    assertThat(manifest).exists();
    assertThat(target.leaves("t/")).hasSize(62).contains("d/_SUCCESS").doesNotContain("stale");
    for (String limit : new String[] {"0", "unlimited"}) {
      assertDeleted(mirror("--max-delete=" + limit, source.uri(""), target.uri("t")).exits(0), 0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--skip-trash", "--codec=gzip"})
  void anotherPairsMirrorSparesThemToo(String option) throws IOException {
    Site target = bucket();
    mv(option, local().with("moved").uri(""), target.uri("t/d")).exits(0);

    assertDeleted(mirror(option, local().with("a").uri(""), target.uri("t")).exits(0), 0);

    assertThat(target.leaves("t/d/")).containsAnyOf("moved", "moved.gz");
  }

  @Test
  void aMovedFileDoesNotMakeWayForADirectory() throws IOException {
    Site source = local().with("x");
    Site target = local();
    mv(source.uri(""), target.uri("")).exits(0);
    source.with("x/f");

    mirror("--dry-run", source.uri(""), target.uri("")).exits(1);
    mirror(source.uri(""), target.uri("")).exits(1);

    assertThat(target.leaves("")).containsOnly("x");
  }
}
