package dev.barge.acceptance.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.StateFiles;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which snapshots a run takes, trusts and removes. */
@Tag("slow")
class SnapshotRecordsTest extends SnapshotFixture {
  @Test
  void whatChangesDuringARunIsLeftToTheNext() throws IOException {
    target = bucket();
    source.with("a", "b", "c");
    duringUpload(
        "t/a",
        request -> {
          source.delete("b");
          source.put("c", "rewritten");
        });
    Path report = scratch.resolve("report.csv");

    Run first = snap("mirror", "-Dbarge.concurrency.max=1", "--report=" + report);

    assertCounts(first, 3, 0, 0);
    assertThat(first.err()).contains(FULL + "no earlier snapshot");
    assertThat(target.tree("t/")).containsEntry("b", "b").containsEntry("c", "c");
    assertThat(Files.readString(report)).contains(source.uri() + "/b").doesNotContain(".snapshot");
    assertThat(snap("verify").exits(0).count("matched")).isEqualTo(3);
    plain("verify").exits(1);
  }

  @Test
  void eachJobRemovesItsOwnOlderSnapshotsAndNoOthers() throws IOException {
    source.with("a").snapshot("nightly");
    Site one = local();
    target = local();
    mirror("--snapshot", source.uri(), one.uri("")).exits(0);
    String ofOne = source.snapshots().get(0);
    snap("mirror").exits(0);
    List<String> before = source.snapshots();
    // As a run leaves it that is killed before it can record its snapshot.
    String unrecorded = ofOne.replaceFirst("-\\d{8}-", "-20200101-");
    source.snapshot(unrecorded);
    source.snapshot(ofOne + "-keep");

    assertThat(mirror("--snapshot", source.uri(), one.uri("")).exits(0).err()).contains(NARROWED);

    assertThat(source.snapshots())
        .hasSize(4)
        .contains(ofOne + "-keep")
        .doesNotContain(ofOne, unrecorded)
        .containsAll(before.stream().filter(name -> !name.equals(ofOne)).toList());
    increment("mirror");
  }

  @Test
  void aDryRunLeavesNoSnapshotAndNoRecord() throws IOException {
    target = local();
    source.with("a", "d/b", "d/c");
    assertCounts(snap("mirror", "--dry-run"), 3, 0, 0);
    assertThat(source.snapshots()).isEmpty();
    snap("mirror").exits(0);
    List<String> before = source.snapshots();
    source.append("d/b", "+");
    source.delete("d/c");

    Run dry = increment("mirror", "--dry-run");

    assertCounts(dry, 1, 0, 0);
    assertDeleted(dry, 1);
    assertThat(source.snapshots()).isEqualTo(before);
    assertDeleted(increment("mirror"), 1);
    assertMirrored();
  }

  @Test
  void whatAKilledRunWroteIsPutRightThoughNoLaterSnapshotHasIt() throws Exception {
    target = bucket();
    source.with("same", "old");
    snap("mirror").exits(0);
    source.with("brief", "stuck").delete("old");
    fake().faults().on(Operation.PUT_OBJECT).key("t/stuck").inject(Fault.silence());
    barge().start(line("mirror", "--snapshot")).killWhen(() -> target.names().contains("t/brief"));
    fake().faults().clear();
    source.delete("brief");

    increment("mirror");

    assertMirrored();
    assertThat(source.snapshots()).hasSize(1);
  }

  @Test
  void everyReasonToDistrustTheRecordBringsAFullComparison() throws IOException {
    LocalSite disk = local();
    target = disk;
    source.with("a", "b.tmp");
    snap("mirror", "--exclude=*.tmp").exits(0);
    assertFull("the command, its filters");

    source.delete("b.tmp");
    source.files.deleteSnapshot(source.root(), source.snapshots().get(0));
    assertFull("the earlier snapshot");

    source.with("brief");
    plain("mirror").exits(0);
    source.delete("brief");
    assertFull("the last run on this source and target read no snapshot");

    Files.delete(disk.path("t/a"));
    assertFull("the target has lost a");

    source.with("c");
    Files.delete(index());
    assertFull("no earlier snapshot is on record");

    disk.put("t/c", "edited");
    assertFull("--compare-all", "--compare-all");
    assertFull("an age", "--max-age=1d");
    assertFull("an age", "--max-age=1d");
  }

  private void assertFull(String reason, String... options) throws IOException {
    assertThat(snap("mirror", options).exits(0).err()).contains(FULL + reason);
    assertMirrored();
    assertThat(source.snapshots()).filteredOn(name -> name.startsWith("barge-")).hasSize(1);
  }

  private Path index() throws IOException {
    return StateFiles.index(scratch.resolve(".local/state/barge"));
  }

  private Path journal() throws IOException {
    return StateFiles.journal(scratch.resolve(".local/state/barge"));
  }

  @Test
  void failuresThatADamagedJournalLosesAreStillMadeGood() throws Exception {
    target = bucket();
    source.with("a", "bad");
    var refusal = refuseUpload("t/bad");
    snap("mirror").exits(1);
    refusal.remove();
    Path journal = journal();
    StateFiles.sql(journal, "DROP TABLE failures");

    assertStoppedBy(journal, "--snapshot");

    Files.move(journal, scratch.resolve("aside"));
    assertFull("no earlier snapshot is on record");
  }

  @Test
  void aRunThatTheJournalWouldMissChangesNothing() throws Exception {
    target = local();
    source.with("a");
    snap("mirror").exits(0);
    Path journal = journal();

    StateFiles.refuseWrites(journal, "facts");
    assertStoppedBy(journal, "--snapshot");
    assertStoppedBy(journal);
    StateFiles.acceptWrites(journal);
    increment("mirror");
    assertMirrored();

    Path aside = Files.move(journal, scratch.resolve("aside"));
    Files.createDirectory(journal);
    assertStoppedBy(journal, "--snapshot");
    assertStoppedBy(journal);
    Files.delete(journal);
    Files.move(aside, journal);
    increment("mirror");
    assertMirrored();
  }

  private void assertStoppedBy(Path journal, String... options) throws IOException {
    var before = target.tree("t/");
    List<String> snapshots = source.snapshots();
    source.with("brief");

    Run run = plain("mirror", options);

    assertThat(run.exit()).as(run.err()).isNotZero();
    assertThat(run.err()).contains(journal.toString(), "cannot be used", "move it away");
    assertThat(target.tree("t/")).isEqualTo(before);
    assertThat(source.snapshots()).isEqualTo(snapshots);
    source.delete("brief");
  }

  @Test
  void anIndexThatIsDamagedOrUnusableCostsOnlyTime() throws Exception {
    target = local();
    source.with("a");
    snap("mirror").exits(0);
    Path index = index();

    StateFiles.sql(index, "DROP TABLE files");
    assertFull("the ledger was lost");

    StateFiles.refuseWrites(index, "files");
    copyABriefFileWithoutTheIndex("--snapshot");
    StateFiles.acceptWrites(index);
    assertFull("no earlier snapshot is on record");

    Path aside = Files.move(index, scratch.resolve("aside"));
    Files.createDirectory(index);
    copyABriefFileWithoutTheIndex("--snapshot");
    Files.delete(index);
    Files.move(aside, index);
    // The journal has that run's snapshot.
    assertDeleted(increment("mirror"), 1);
    assertMirrored();

    StateFiles.refuseWrites(index, "files");
    copyABriefFileWithoutTheIndex();
    StateFiles.acceptWrites(index);
    assertFull("the last run on this source and target read no snapshot");
    increment("mirror");
  }

  private void copyABriefFileWithoutTheIndex(String... options) throws IOException {
    source.with("brief");
    assertThat(plain("mirror", options).exits(0).err()).contains("cannot be used");
    assertMirrored();
    source.delete("brief");
  }

  @Test
  void aRerunOnAPublishedTreeDoesNotPassItForTheNewSnapshot() throws IOException {
    target = local();
    source.with("a", "gone");
    String manifest = "--manifest=" + bucket().uri("manifest");
    refuseUpload("manifest");
    snap("mirror", "--atomic", manifest).exits(1);
    source.delete("gone");

    assertThat(snap("mirror", "--atomic").exits(1).err()).contains("1 file that the source no");

    assertFull("");
  }

  @Test
  void anEmptiedTargetIsNoticedThoughTheFirstCopiesHaveLeftTheSource() throws IOException {
    target = bucket();
    source.with("a/1", "a/2", "a/3", "z/kept");
    snap("cp").exits(0);
    source.delete("a");
    increment("cp");
    increment("cp");
    fake().delete(((FakeSite) target).bucket, "t/z/kept");

    assertThat(snap("cp").exits(0).err()).contains(FULL + "the target has lost z/kept");
  }

  @Test
  void aNamedSnapshotIsNotBelievedAfterARunThatReadNone() throws IOException {
    target = local();
    source.with("a").snapshot("s1");
    source.with("brief");
    plain("mirror").exits(0);
    source.delete("brief");

    assertFull("the last run", "--from-snapshot=s1", "--trust-diff");
  }

  @Test
  void onlyTheDifferenceIsAppliedOrElseNothing() throws IOException {
    target = local();
    source.with("a", "gone");
    plain("mirror").exits(0);
    target.with("t/own");
    source.snapshot("s1");
    source.delete("gone");

    assertRefused(plain("mirror", "--from-snapshot=s0", "--only-diff"), "s0");
    assertRefused(
        plain("mirror", "--from-snapshot=s1", "--only-diff", "--overwrite"), "difference alone");
    assertThat(target.leaves("t/")).containsExactly("a", "gone", "own");
    plain("mirror", "--from-snapshot=s1", "--only-diff").exits(0);

    assertThat(target.leaves("t/")).containsExactly("a", "own");
  }

  @Test
  void whatVerifyFoundMissingSurplusOrOfAnotherSizeIsPutRightOnce() throws IOException {
    LocalSite disk = local();
    target = disk;
    source.with("a", "cut", "d/lost", "hollow/");
    snap("mirror").exits(0);
    disk.put("t/cut", "c");
    disk.put("t/d/extra", "");
    Files.delete(disk.path("t/d/lost"));
    Files.delete(disk.path("t/hollow"));
    snap("verify").exits(1);

    assertCounts(increment("mirror"), 2, 0, 0);
    assertMirrored();
    assertCounts(increment("mirror"), 0, 0, 0);
  }

  @Test
  void aCopyThatVerifyFoundDifferentIsReplaced() throws IOException {
    target = local();
    source.with("a", "b");
    snap("mirror").exits(0);
    target.put("t/b", "B");
    snap("verify").exits(1);

    assertCounts(increment("mirror"), 1, 0, 0);
    assertMirrored();
  }

  @Test
  void aManifestVouchesOnlyForWhatWasCompared() throws IOException {
    target = local();
    source.with("same", "old");
    snap("mirror").exits(0);
    source.rename("old", "new");
    String manifest = "--manifest=" + target.uri("manifest");

    target.put("t/same", "SAME");

    assertFull("--manifest", manifest, "--backup-dir=" + target.uri("backups"));

    assertThat(verify(manifest, target.uri("t")).exits(0).count("matched")).isEqualTo(2);
    assertThat(target.leaves("backups/")).containsExactly("old", "same");
  }

  @Test
  void namedSnapshotsGoForthAndBackAndAreNeverRemoved() throws IOException {
    target = local();
    source.with("same", "d/a").snapshot("s1");
    var first = source.tree();
    source.with("d/b").rename("d", "e");
    source.snapshot("s 2");
    var second = source.tree();
    source.delete("");
    plain("mirror", "--to-snapshot=s1").exits(0);

    Run forth = plain("mirror", "--from-snapshot=s1", "--to-snapshot=s 2").exits(0);
    assertThat(forth.err()).contains(NARROWED);
    assertThat(target.tree("t/")).isEqualTo(second);
    plain("verify", "--to-snapshot=s 2").exits(0);

    Run back = plain("mirror", "--from-snapshot=s 2", "--to-snapshot=s1").exits(0);
    assertThat(back.err()).contains(NARROWED);
    assertThat(target.tree("t/")).isEqualTo(first);

    assertThat(plain("mirror", "--from-snapshot=s 2", "--to-snapshot=s 2").exits(0).err())
        .contains(FULL + "the target holds the snapshot s1");
    assertThat(source.snapshots()).containsExactlyInAnyOrder("s1", "s 2");
  }

  @Test
  void aNameThatAnotherSnapshotHasTakenIsNotTrusted() throws IOException {
    target = local();
    source.with("a").snapshot("daily");
    plain("mirror", "--to-snapshot=daily").exits(0);
    source.files.deleteSnapshot(source.root(), "daily");
    source.rename("a", "b");
    source.snapshot("daily");

    assertThat(plain("mirror", "--to-snapshot=daily").exits(0).err())
        .contains("another has its name");
    assertMirrored();
  }

  @Test
  void aTargetThatAnotherToolFilledIsTrustedOnlyOnRequest() throws IOException {
    target = local().with("t/src/", "u/src/");
    source.with("a").snapshot("s1");
    source.with("b");

    Run trusting = plain("cp", "--into", "--from-snapshot=s1", "--trust-diff");
    Run checking = cp("--into", "--from-snapshot=s1", source.uri(), target.uri("u"));

    assertCounts(trusting, 1, 0, 0);
    assertThat(checking.exits(0).err()).contains(FULL + "nothing on record");
    assertThat(target.leaves("")).containsExactly("t/src/b", "u/src/a", "u/src/b");
  }

  @Test
  void aRunThatMergesOrMeetsMergedFilesComparesEverything() throws IOException {
    target = local();
    source.with("d/a", "d/b");
    try (OutputStream unused = source.startAppending("d/open", "not yet")) {
      assertThat(snap("mirror", "--compact=1M").exits(1).count("changed")).isOne();
    }
    source.delete("d/open");
    source.with("e/a", "e/b");

    assertThat(snap("mirror", "--compact=1M").exits(0).err()).contains(FULL + "--compact");
    snap("verify", "--compact=1M").exits(0);
    var merged = target.tree("t/");
    assertThat(merged.values()).contains("d/a\nd/b\n", "e/a\ne/b\n");

    for (int run = 0; run < 2; run++) {
      assertThat(snap("mirror").exits(0).err()).contains(FULL + "the target has merged");
    }
    assertThat(target.tree("t/")).isEqualTo(merged);
  }

  @Test
  void workersReadTheSnapshotToo() throws IOException {
    target = local();
    source.with("a").snapshot("s1");
    source.put("a", "later");

    plain(
            "cp",
            Stream.concat(
                    LoopbackEngine.options("threads", 2).stream(), Stream.of("--to-snapshot=s1"))
                .toArray(String[]::new))
        .exits(0);

    assertThat(target.tree("t/")).containsEntry("a", "a");
  }

  @Test
  void whatCannotBeRightIsRefusedAndLeavesNoSnapshot() throws IOException {
    target = local();
    source.with("a").snapshot("s1");
    String to = target.uri("t");

    assertRefused(snap("mv"), "is not for mv");
    assertRefused(snap("cp", "--only-failed"), "by itself");
    assertRefused(snap("verify"), "--to-snapshot");
    assertRefused(plain("cp", "--to-snapshot=s2"), "no snapshot named s2");
    assertRefused(plain("cp", "--to-snapshot=../s1"), "a snapshot's name");
    assertRefused(plain("cp", "--trust-diff"), "needs --snapshot");
    assertRefused(cp("--snapshot", source.uri() + "/a", to), "one directory");
    assertRefused(cp("--snapshot", source.uri() + "/*", to), "one directory");
    assertRefused(
        cp("--snapshot", source.site.uri(".snapshot/s1/src"), to), "is inside a snapshot");
    assertRefused(cp("--snapshot", hdfs().uri(""), to), "-allowSnapshot");
    assertRefused(cp("--snapshot", local().uri(""), to), "hdfs://");
    assertRefused(cp("--snapshot", source.uri(), source.uri() + "/in"), "inside the source");
    assertRefused(
        mirror("--snapshot", source.uri(), AliasSite.web(source.site).uri("src")), "same place");

    assertThat(source.snapshots()).containsExactly("s1");
    assertThat(target.names()).isEmpty();
  }

  private static void assertRefused(Run run, String reason) {
    assertThat(run.exits(2).err()).contains(reason);
  }
}
