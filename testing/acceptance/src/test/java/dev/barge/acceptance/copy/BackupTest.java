package dev.barge.acceptance.copy;

import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class BackupTest extends SiteFixture {
  @ParameterizedTest
  @EnumSource
  void whatIsReplacedOrDeletedIsKeptEachTime(Site.Type type) throws IOException {
    Site source = local().with("d/replaced", "new");
    Site target = site(type);
    for (String content : List.of("first", "second")) {
      target.put("dst/d/replaced", content);
      target.put("dst/old/deleted", content);
      assertDeleted(mirrorWithBackups(source, target, "bak").exits(0), 1);
    }
    assertThat(target.tree("dst/")).isEqualTo(source.tree(""));
    assertThat(target.tree("bak/"))
        .containsOnly(
            entry("d/replaced", "first"),
            entry("d/replaced.~2~", "second"),
            entry("old/deleted", "first"),
            entry("old/deleted.~2~", "second"));
  }

  @ParameterizedTest
  @EnumSource
  void aNameCanBeBackedUpAsAFileAndAsADirectory(Site.Type type) throws IOException {
    Site source = local().with("a");
    Site target = site(type);
    for (String name : List.of("dst/x", "dst/x/y", "dst/x")) {
      mirrorWithBackups(source, target.with(name), "bak").exits(0);
    }
    assertThat(target.tree("bak/").values()).containsExactlyInAnyOrder("dst/x", "dst/x/y", "dst/x");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void backupsInsideTheTargetOutlastLaterMirrors(Site.Type type) throws IOException {
    Site source = local().with("a");
    Site target = site(type).with("dst/stale");
    mirrorWithBackups(source, target, "dst/bak/monday").exits(0);
    assertDeleted(mirrorWithBackups(source, target, "dst/bak/tuesday").exits(0), 0);
    assertDeleted(mirror(local().with("a").uri(""), target.uri("dst")).exits(0), 0);
    assertDeleted(
        mirror("--state-dir", scratch + "/new", source.uri(""), target.uri("dst")).exits(0), 0);
    assertThat(target.leaves("dst/"))
        .containsOnly("a", "bak/monday/stale", "bak/monday/.barge-backups");
  }

  @Test
  void aReplacementThatKeepsFailingIsBackedUpOnce() throws IOException {
    Site source = local().with("f");
    Site target = bucket().with("dst/f");
    refuseUpload("dst/f");

    mirrorWithBackups(source, target, "bak").exits(1);
    mirrorWithBackups(source, target, "bak").exits(1);

    assertThat(target.leaves("bak/")).containsOnly("f");
  }

  @Test
  void copyAndMoveKeepWhatTheyReplace() throws IOException {
    Site site = local().with("src/a", "src/b", "dst/a", "dst/b");
    cp("--backup-dir", site.uri("bak"), site.uri("src/a"), site.uri("dst")).exits(0);
    mv("--backup-dir", site.uri("bak"), site.uri("src"), site.uri("dst")).exits(0);
    assertThat(site.tree("bak/")).containsOnly(entry("a", "dst/a"), entry("b", "dst/b"));
  }

  @Test
  void aFileThatCannotBeBackedUpStays() throws IOException {
    Site source = local().with("d/replaced");
    Site target = bucket().with("dst/d/replaced", "dst/e/stale");
    Map<String, String> before = target.tree("");
    fake()
        .faults()
        .on(PUT_OBJECT, COPY_OBJECT)
        .where(request -> request.key().startsWith("bak/"))
        .inject(Fault.accessDenied());
    assertCounts(mirrorWithBackups(source, target, "bak"), 0, 0, 2);
    assertThat(target.tree("")).isEqualTo(before);
  }

  @Test
  void aPlaceThatCannotKeepBackupsIsRefused() throws IOException {
    Site site = local().with("src/a", "src/d/b", "dst/stale", "file");
    Map<String, String> before = site.tree("");
    for (String place :
        List.of(
            site.uri("dst"),
            site.uri(""),
            site.uri("src/bak"),
            site.uri("file"),
            site.uri("dst/d"),
            bucket().uri("bak"))) {
      assertThat(mirror("--backup-dir", place, site.uri("src"), site.uri("dst")).exits(2).err())
          .contains("--backup-dir");
    }
    assertThat(site.tree("")).isEqualTo(before);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void backupsThatWantOneNameAtOnceAreBothKept(Site.Type type) throws IOException {
    Site target = site(type);
    for (String name : serialNames("f", 10)) {
      target.with("bak/" + name, "dst/" + name, "dst/" + name + ".~2~");
    }
    List<String> contents = List.copyOf(target.tree("").values());
    assertDeleted(mirrorWithBackups(local().with("a"), target, "bak").exits(0), 20);
    assertThat(target.tree("bak/").values()).containsExactlyInAnyOrderElementsOf(contents);
  }

  @Test
  void aFileThatIsRewrittenWhileBackupsAreMadeStays() throws IOException {
    FakeSite target = bucket();
    target.with("dst/stale");
    fake()
        .faults()
        .on(Operation.LIST_OBJECTS, Operation.DELETE_OBJECT)
        .where(request -> fake().keys(target.bucket).contains("bak/stale"))
        .times(1)
        .inject(Fault.before(request -> target.put("dst/stale", "rewritten")));
    assertDeleted(mirrorWithBackups(local().with("a"), target, "bak").exits(1), 0);
    assertThat(target.tree("dst/")).containsOnly(entry("a", "a"), entry("stale", "rewritten"));
  }

  private Run mirrorWithBackups(Site source, Site target, String backups) {
    return mirror("--backup-dir", target.uri(backups), source.uri(""), target.uri("dst"));
  }
}
