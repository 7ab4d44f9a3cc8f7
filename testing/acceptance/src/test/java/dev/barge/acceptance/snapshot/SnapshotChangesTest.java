package dev.barge.acceptance.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.HdfsTree;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.SortedMap;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a run makes of each kind of change between two snapshots. */
@Tag("slow")
class SnapshotChangesTest extends SnapshotFixture {
  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "FAKE"})
  void renamesAcrossTheFiltersEdgeGiveWhatAFullMirrorGives(Site.Type type) throws IOException {
    target = site(type);
    source.with("tmp/a", "data/b", "data/c");
    snap("mirror", "--exclude=tmp").exits(0);
    source.rename("tmp/a", "data/a");
    source.rename("data/b", "tmp/b");

    increment("mirror", "--exclude=tmp");

    mirror("--exclude=tmp", source.uri(), target.uri("full")).exits(0);
    assertThat(target.tree("t/"))
        .isEqualTo(target.tree("full/"))
        .containsOnlyKeys("data/a", "data/c");
  }

  @Test
  void anExcludedCopyIsNotRenamedAway() throws IOException {
    target = local();
    source.with("tmp/a", "data/c");
    snap("mirror").exits(0);
    source.rename("tmp/a", "data/a");

    snap("mirror", "--exclude=tmp").exits(0);

    assertThat(target.leaves("t/")).containsExactly("data/a", "data/c", "tmp/a");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void chainsSwapsAndChangesOfTypeComeOutRight(Site.Type type) throws IOException {
    target = site(type);
    source.with("log", "log.1", "x", "y", "p/f", "q/f", "file", "dir/f", "up/f", "grown");
    source.with("leaving/f", "../coming/f", "outer/inner/f", "outer/g", "last/f", "same");
    snap("mirror").exits(0);
    source.rename("log.1", "log.2");
    source.rename("log", "log.1");
    swap("x", "y");
    swap("p", "q");
    source.delete("file");
    source.delete("dir");
    source.with("log", "file/f", "dir");
    source.rename("up/f", "../held");
    source.delete("up");
    source.rename("../held", "up");
    source.append("grown", " more");
    source.rename("grown", "moved/grown");
    source.rename("leaving", "../left");
    source.rename("../coming", "come");
    source.rename("outer/inner", "inner");
    source.rename("outer", "inner/outer");
    source.delete("last/f");

    increment("mirror");

    assertMirrored();
    assertCounts(increment("mirror"), 0, 0, 0);
    assertCounts(plain("mirror"), 0, 15, 0);
  }

  private void swap(String one, String other) throws IOException {
    source.rename(one, "between");
    source.rename(other, one);
    source.rename("between", other);
  }

  @ParameterizedTest
  @EnumSource(Site.Type.class)
  void aMirrorSendsNothingForARenameUnlessTheOldCopyWasEdited(Site.Type type) throws IOException {
    target = site(type);
    source.with("same", "a/1", "a/2", "a/edited");
    snap("mirror").exits(0);
    target.put("t/a/edited", "A/EDITED");
    source.rename("a", "z");

    Run run = increment("mirror");

    assertMirrored();
    assertCounts(run, 3, 0, 0);
    assertDeleted(run, 3);
    assertThat(run.count("onlyInTarget")).isZero();
    assertThat(run.count("bytesSent")).isEqualTo("a/edited".length());
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "FAKE"})
  void aCopyKeepsOldNamesWhichTheNextMirrorDeletes(Site.Type type) throws IOException {
    target = site(type);
    source.with("old", "gone");
    snap("cp").exits(0);
    source.rename("old", "new");
    source.delete("gone");

    Run run = increment("cp");

    assertThat(target.leaves("t/")).containsExactly("gone", "new", "old");
    assertThat(run.count("bytesSent")).isEqualTo(type == Site.Type.FAKE ? 0 : "old".length());
    assertThat(snap("mirror").exits(0).err()).contains(FULL + "the command");
    assertMirrored();
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "FAKE"})
  void aFileThatWasRenamedAndClosedIsNotLeftOpen(Site.Type type) throws IOException {
    target = site(type);
    source.with("public");
    snap("mirror").exits(0);
    source.rename("public", "secret");
    source.site.setMode("src/secret", "600");

    increment("mirror");

    LocalSite back = local();
    cp(target.uri("t"), back.uri("")).exits(0);
    assertThat(back.mode("secret")).isEqualTo("600");
  }

  @Test
  void aLimitOnDeletionsHoldsForRenamesAndIsNotForgotten() throws IOException {
    target = local();
    source.with("a", "b", "c");
    snap("mirror").exits(0);
    source.rename("a", "x");
    source.delete("b");

    snap("mirror", "--max-delete=1").exits(1);
    assertThat(target.leaves("t/")).containsExactly("a", "b", "c", "x");

    assertDeleted(increment("mirror"), 2);
    assertMirrored();
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "FAKE"})
  void renamesAreJudgedAsDeletionsFromTheWholeTarget(Site.Type type) throws IOException {
    target = site(type);
    source.with(serialNames("a/f", 50).toArray(String[]::new));
    source.with(serialNames("b/f", 50).toArray(String[]::new));
    source.with("c");
    snap("mirror").exits(0);
    source.rename("a", "x");
    Run half = increment("mirror");
    assertDeleted(half, 50);
    assertThat(half.count("bytesSent")).isZero();

    source.rename("x", "y");
    source.delete("b");
    for (int run = 0; run < 2; run++) {
      assertThat(snap("mirror").exits(1).err()).contains(NARROWED, "100 of its 101 files");
    }
    assertThat(target.leaves("t/")).hasSize(151);

    assertDeleted(increment("mirror", "--max-delete=100"), 100);
    assertMirrored();
  }

  @Test
  void aSourceThatIsSwappedOrEmptiedIsNoticed() throws IOException {
    target = local();
    source.with("a", "../next/b");
    snap("mirror").exits(0);
    source.rename("", "../before");
    assertThat(source.files.rename(source.path("../next"), source.path(""))).isTrue();

    assertThat(snap("mirror").exits(0).err()).contains("the source directory was replaced");
    assertMirrored();

    source.delete("b");
    List<String> before = source.snapshots();
    assertThat(snap("mirror").exits(2).err()).contains("--allow-empty-source");
    assertThat(source.snapshots()).isEqualTo(before);
    assertThat(target.leaves("t/")).containsExactly("b");
  }

  @Test
  void whatFailedIsCarriedWithItsMarkerAndTheDeletionsThatItHeldBack() throws IOException {
    target = bucket();
    source.with("same", "d/stale", "d/hollow/");
    snap("mirror").exits(0);
    source.delete("d/stale");
    source.delete("d/hollow");
    source.with("d/part", "d/_SUCCESS");
    var refusal = refuseUpload("t/d/part");

    snap("mirror").exits(1);
    assertThat(target.leaves("t/")).containsExactly("d/hollow/", "d/stale", "same");

    refusal.remove();
    assertCounts(increment("mirror"), 2, 0, 0);
    assertMirrored();
  }

  @Test
  void anObjectInADirectorysWayStaysInItsWay() throws IOException {
    FakeSite bucket = bucket();
    target = bucket;
    source.with("a", "same");
    snap("cp").exits(0);
    source.delete("a");
    source.with("a/f");

    for (int run = 0; run < 3; run++) {
      assertThat(snap("cp").exits(1).err()).contains(NARROWED, "where a directory is needed");
    }

    fake().delete(bucket.bucket, "t/a");
    assertCounts(increment("cp"), 1, 0, 0);
    assertMirrored();
  }

  @Test
  void namesAreNotLookedUpWhereAnotherSpellingMayAnswer() throws IOException {
    LocalSite disk = local();
    target = disk;
    source.with("a", "report");
    snap("mirror").exits(0);
    source.rename("report", "Report");

    Run renamed = snap("mirror").exits(0);

    assertThat(renamed.err()).contains(FULL + "the target's file system may take");
    assertThat(renamed.count("bytesSent")).isPositive();
    assertMirrored();

    // To a look-up, this is a file system that ignores case.
    Files.createLink(disk.path("t/report"), disk.path("t/Report"));
    source.with("new");
    assertThat(snap("mirror").exits(0).err()).contains("ignores case");
  }

  @Test
  void aFileThatIsOpenIsCarriedUntilItIsClosed() throws IOException {
    target = local();
    source.with("same");
    try (OutputStream open = source.startAppending("d/open", "not yet")) {
      Run first = snap("mirror").exits(1);
      assertThat(first.count("changed")).isOne();
      assertThat(first.err()).contains(source.uri() + "/d/open: is still open");
      assertThat(snap("mirror").exits(1).err()).contains(NARROWED);
      assertThat(target.leaves("t/")).doesNotContain("d/open");
      open.write('+');
    }

    assertCounts(increment("mirror"), 1, 0, 0);
    assertMirrored();
  }

  @Test
  void anAppendThatNoReportShowsIsStillCopied() throws IOException {
    target = local();
    source.with("log");
    snap("mirror").exits(0);
    try (OutputStream log = source.files.append(source.path("log"))) {
      log.write('+');
      increment("mirror");
      increment("mirror");
    }

    assertThat(snap("mirror").exits(0).err()).contains(FULL + "the size of");
    assertMirrored();
  }

  @Test
  void changesOfAttributesAloneArePreserved() throws IOException {
    HdfsTree copies = new HdfsTree();
    source.with("d/f", "d/g", "e/f", "r/f", "same/f");
    String[] line = {"--snapshot", "--preserve", source.uri(), copies.uri("t")};
    mirror(line).exits(0);
    source.files.setPermission(source.path("d/f"), new FsPermission((short) 0640));
    source.files.setOwner(source.path("e"), "alice", "analysts");
    source.files.setXAttr(source.path("d/g"), "user.note", new byte[] {1});
    source.rename("r/f", "d/h");

    Run run = mirror(line).exits(0);

    assertThat(run.err()).contains(NARROWED);
    assertThat(List.of(run.count("updated"), run.count("bytesSent"))).containsExactly(2L, 0L);
    mirror("--preserve", source.uri(), copies.uri("full")).exits(0);
    assertThat(copies.describe("t")).isEqualTo(copies.describe("full"));
  }

  @Test
  void theSnapshottableDirectoryItselfCanBeTheSource() throws IOException {
    target = bucket();
    source.with("a", "../b", "../c");
    String[] line = {"--snapshot", source.site.uri(""), target.uri("")};
    mirror(line).exits(0);
    source.rename("../b", "b");
    source.append("../c", "+");

    assertCounts(mirror(line), 2, 0, 0);
    assertThat(target.tree("")).isEqualTo(source.site.tree(""));
  }

  @Test
  void aSourceThatKeepsItsNameKeepsItsOwnAttributesToo() throws IOException {
    LocalSite disk = local();
    target = disk;
    source.with("a", "b");
    snap("cp", "--into", "--preserve=mode").exits(0);
    source.site.setMode("src", "750");

    assertCounts(increment("cp", "--into", "--preserve=mode"), 0, 0, 0);
    assertThat(disk.mode("t/src")).isEqualTo("750");
  }

  @Test
  void requestsFollowTheChangesAndNotTheTree() throws IOException {
    target = bucket();
    fake().pageSize(5);
    source.with("a-same", "d0/changed", "d0/renamed");
    snap("mirror").exits(0);
    Run small = changeThreeFiles(0);
    for (int i = 1; i <= 120; i++) {
      source.put("d" + i + "/f", "");
    }
    increment("mirror");

    fake().requests().clear();
    Run large = changeThreeFiles(1);

    assertMirrored();
    assertThat(large.count("sourceRequests")).isEqualTo(small.count("sourceRequests"));
    assertThat(large.count("targetRequests"))
        .isLessThanOrEqualTo(small.count("targetRequests") + 1);
    assertThat(large.count("sourceRequests") + large.count("targetRequests")).isLessThan(70);
    assertThat(fake().requests().count(Operation.COPY_OBJECT)).isOne();
  }

  private Run changeThreeFiles(int round) throws IOException {
    source.append("d0/changed", "+");
    source.with("d0/new" + round);
    source.rename(round == 0 ? "d0/renamed" : "d0/renamed0", "d0/renamed" + round);
    return increment("mirror");
  }

  @Test
  void aReportOfSeveralPagesIsReadToItsEnd() throws IOException {
    target = local();
    source.with("a/same", "z/old");
    snap("mirror").exits(0);
    for (String name : serialNames("a/", 1050)) {
      source.files.mkdirs(source.path(name));
    }
    source.rename("z/old", "z/new");

    increment("mirror");

    SortedMap<String, String> tree = target.tree("t/");
    assertThat(tree).hasSize(1052).containsEntry("z/new", "z/old");
  }
}
