package dev.barge.acceptance.merge;

import static dev.barge.testkit.store.Site.Type.FAKE;
import static dev.barge.testkit.store.Site.Type.LOCAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.stores.gcs.GcsFixture;
import dev.barge.acceptance.support.ReferenceCodecs;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.Subtree;
import dev.barge.core.text.Digest;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No later run loses or doubles a record of a merged target. */
@Tag("slow")
class MergeRerunTest extends MergeFixture {
  private static final String GROUPED = "--group-by=(x)";

  @Test
  void aMoveThatIsKilledGoesOnWithANewInputAndNoLedger() throws Exception {
    pair(LOCAL, FAKE);
    List<String> names = new ArrayList<>(serialNames("f", 1500));
    putNamed(names.toArray(String[]::new));
    // The fourth file has its record, and never arrives. A batch of a thousand sources is deleted.
    fake()
        .faults()
        .on(Operation.PUT_OBJECT)
        .where(request -> request.key().contains("/merged-00003"))
        .inject(Fault.silence());
    kill(
        () -> source.fileNames().size() < 1500 && visible().size() == 3 && hidden().size() == 4,
        "mv",
        "--compact=2400B",
        "-Dfs.barge.merge.lease.seconds=3");
    int left = source.fileNames().size();
    assertThat(records()).hasSize(1200);
    putNamed("f0000-new");
    names.add("f0000-new");

    Run run = runAfresh("mv", "--compact=1KiB");

    assertCounts(run, 301, left - 300, 0);
    assertThat(records()).containsExactlyInAnyOrderElementsOf(names);
    assertThat(source.fileNames()).isEmpty();
    assertThat(hidden()).hasSameSizeAs(visible());
  }

  @Test
  void aChangedInputHasItsFileMadeAnewWhateverTheOptionsAreNow() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("a", "b");
    run("cp", COMPACT, "--codec=gzip").exits(0);
    List<String> before = visible();
    LocalSite backups = local();
    put("a", "A\n");
    source.setModified("b", 1_000_000);
    putNamed("x");

    assertThat(run("verify").exits(1).count("different")).isOne();
    assertThat(run("cp", "--exclude=x").exits(1).err())
        .contains("neither --compact nor --group-by");
    assertCounts(run("cp", COMPACT, "--exclude=x", "--no-clobber"), 0, 2, 0);
    Run run = run("cp", "--group-by=(.)", "--backup-dir=" + backups.uri(""));

    assertCounts(run, 3, 0, 0);
    assertThat(run.count("replaced")).isEqualTo(2);
    assertThat(visible()).containsExactly(before.get(0), "x-00000");
    assertThat(records()).containsExactly("A", "b", "x");
    assertThat(ReferenceCodecs.text(".gz", backups.bytes(before.get(0)))).isEqualTo("a\nb\n");
    assertThat(hidden()).hasSize(2);
    run("verify", "--read").exits(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRunThatIsStoppedWhileItMakesAFileAnewLeavesATrueRecord(boolean afterPublishing)
      throws IOException {
    pair(LOCAL, FAKE);
    putNamed("x1", "x2");
    run("cp", GROUPED).exits(0);
    put("x1", "X1\n");
    refuseUpload(Subtree.ROOT + (afterPublishing ? hidden().get(0) : "x-00000"));
    run("cp", GROUPED).exits(1);
    assertThat(hidden()).hasSize(2);
    fake().faults().clear();

    assertCounts(runAfresh("cp", GROUPED), afterPublishing ? 0 : 2, afterPublishing ? 2 : 0, 0);

    assertThat(records()).containsExactly("X1", "x2");
    assertThat(hidden()).hasSize(1);
  }

  @Test
  void aFileWhoseInputWasMovedIsNeverOverwrittenMadeAnewOrDeleted() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("d/x1", "d/x2", "d/x3", "other");
    run("cp", GROUPED).exits(0);
    run("mv", "--include=x1").exits(0);
    Path names = Files.writeString(scratch.resolve("names"), "d/x-00000\nother\n");

    assertThat(run("mirror", GROUPED, "--overwrite").exits(0).err())
        .contains("may be the only copy: 1 file");
    assertCounts(run("mirror"), 0, 3, 0);
    assertDeleted(run("mirror", "--include=x*").exits(0), 0);
    assertDeleted(run("mirror", "--files-from=" + names), 0);
    run("verify").exits(0);

    put("d/x2", "changed\n");
    assertThat(run("mirror", GROUPED).exits(1).err())
        .contains("d/x2: has changed since it was merged", "only copy");

    source.delete("d/x2");
    put("d/x-00000", "a rival\n");
    for (Run run :
        List.of(
            run("cp", "--overwrite"),
            run("cp", "--overwrite", "--files-from=" + names),
            cp("--overwrite", source.uri() + "/d/x-00000", target.uri() + "/d/x-00000"))) {
      assertThat(run.exits(1).err()).contains("is a merged file");
    }
    source.delete("d/");
    run("mirror").exits(1);

    assertThat(records()).containsExactly("d/x1", "d/x2", "d/x3", "other");
  }

  @Test
  void namesThatWereMovedAwayCanBeUsedAgainButAFileThatHasGrownIsNotDoubled() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("a", "b");
    run("cp", COMPACT).exits(0);
    assertDeleted(run("mv", COMPACT).exits(0), 2);
    put("a", "day two\n");
    put("b", "also\n");
    assertCounts(run("cp", COMPACT), 2, 0, 0);
    assertDeleted(run("mv").exits(0), 2);
    put("a", "day three\n");
    put("b", "also\nand more\n");

    Run run = run("mv", COMPACT, "--overwrite");

    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).contains("b: has grown");
    assertThat(source.fileNames()).containsExactly("b");
    assertThat(records()).containsExactly("a", "b", "day two", "also", "day three");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLocalFileThatIsOpenForWritingIsMovedWholeOnceItIsClosed(boolean mergedBefore)
      throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("a", "b");
    if (mergedBefore) {
      run("cp", COMPACT).exits(0);
    }
    Path file = ((LocalSite) source.site).path(Subtree.ROOT + "a");
    try (Writer log = Files.newBufferedWriter(file, StandardOpenOption.APPEND)) {
      assertThat(run("mv", COMPACT).exits(1).err()).contains("a: is open for writing");
      log.write("more\n");
    }

    run("mv", COMPACT).exits(0);

    assertThat(records()).containsExactlyInAnyOrder("a", "more", "b");
    assertThat(source.fileNames()).isEmpty();
  }

  @Test
  void aMoveNeverReplacesALargeOrHiddenFileOfAnEarlierOne() throws IOException {
    pair(LOCAL, LOCAL);
    put("a", "the first day\n");
    put("d/_log", "first");
    put("e/_SUCCESS", "first");
    run("mv", "--compact=5B").exits(0);
    put("a", "2\n");

    put("d/_log", "second");
    put("e/_SUCCESS", "second");

    assertThat(run("mv", "--compact=5B").exits(1).err()).contains("only copy");
    assertThat(records()).containsExactly("the first day");
    assertThat(List.of(text("d/_log"), text("e/_SUCCESS"))).containsExactly("first", "first");
  }

  @Test
  void anotherSourcesFilesOfTheSameNamesAreNoNewVersions() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("a", "b");
    run("cp", COMPACT).exits(0);

    assertThat(cp(COMPACT, local().with("e/", "a", "b").uri(""), target.uri()).exits(1).err())
        .contains("another source");
    assertThat(records()).containsExactly("a", "b");
  }

  @Test
  void anotherMergedTreeOfAsManyFilesReplacesNothing() throws IOException {
    pair(LOCAL, LOCAL);
    Site later = local();
    putNamed("x1", "x2");
    run("cp", GROUPED).exits(0);
    source.delete("x1");
    putNamed("x30");
    cp(GROUPED, source.uri(), later.uri("")).exits(0);

    assertThat(cp(later.uri(""), target.uri()).exits(1).err()).contains("is a merged file");

    assertThat(records()).containsExactly("x1", "x2");
  }

  @Test
  void aMoveDeletesNoOtherFileWithAMembersNameAndBytes() throws IOException {
    pair(LOCAL, FAKE);
    Site otherHost = local();
    otherHost.put("a", "a\n".getBytes(StandardCharsets.UTF_8));
    putNamed("a", "b");
    run("mv", COMPACT).exits(0);
    putNamed("b");
    source.setModified("b", 1_000_000);
    run("cp", COMPACT).exits(0);

    for (Run run : List.of(mv(COMPACT, otherHost.uri(""), target.uri()), run("mv", COMPACT))) {
      assertThat(run.exits(1).err()).contains("may be another");
      assertDeleted(run, 0);
    }
  }

  @Test
  void whatAFilteredMoveLeftIsNotDoubledOnceItIsEdited() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("x1");
    put("x2", "one\ntwo\n");
    run("cp", GROUPED).exits(0);
    assertDeleted(run("mv", GROUPED, "--exclude=x2").exits(0), 1);
    put("x2", "ONE\ntwo\n");
    put("x1", "new\n");

    assertThat(run("cp", GROUPED).exits(1).err()).contains("x2: has changed");

    assertThat(records()).containsExactly("x1", "one", "two", "new");
  }

  @Test
  void aMoveKeepsWhatItsPatternDoesNotMatchEvenIfThatIsMerged() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("x1", "y1");
    run("cp", COMPACT).exits(0);

    assertDeleted(run("mv", GROUPED).exits(0), 1);

    assertThat(source.fileNames()).containsExactly("y1");
    put("y1", "edited\n");
    assertThat(run("cp", COMPACT).exits(1).err()).contains("y1: has changed");
  }

  @Test
  void plainJobsWhoseListingsShowNoRecordCopyNoInputBesideItsMergedFile() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("a", "b");
    run("cp", COMPACT).exits(0);
    Path names = Files.writeString(scratch.resolve("names"), "a\n");

    assertCounts(run("cp", "--files-from=" + names), 0, 1, 0);
    assertCounts(cp(source.uri() + "a", target.uri()), 0, 1, 0);
    assertCounts(cp("--codec=gzip", source.uri() + "a", target.uri()), 0, 1, 0);
    put("a", "a\nmore\n");
    assertCounts(run("cp"), 0, 1, 1);
    assertThat(run("cp", "--only-failed").exits(1).err()).contains("a: has grown");
    assertThat(records()).containsExactly("a", "b");

    target.delete("");
    assertCounts(run("cp", "--only-failed"), 1, 0, 0);
    fake().requests().clear();
    assertCounts(run("cp"), 1, 1, 0);
    // Two are of the target, and one looks above it.
    assertThat(fake().requests().of(Operation.LIST_OBJECTS)).hasSizeLessThan(4);
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "FAKE"})
  void recordsAboveTheTargetCountAndAreNeverChanged(Site.Type type) throws IOException {
    pair(LOCAL, type);
    putNamed("a/x1", "b/x2");
    run("cp", GROUPED).exits(0);
    Map<String, String> before = target.site.tree(Subtree.ROOT);
    String from = source.uri() + "a";
    String to = target.uri() + "a";
    String elsewhere = "--state-dir=" + scratch.resolve("elsewhere");

    assertThat(verify(from, source.uri() + "b", target.uri()).exits(0).count("matched"))
        .isEqualTo(2);
    assertThat(verify(from, to).exits(0).count("matched")).isOne();
    assertCounts(cp(from, source.uri() + "b", target.uri()), 0, 2, 0);
    assertCounts(cp(from, to), 0, 1, 0);
    assertCounts(cp(elsewhere, GROUPED, "--overwrite", from, to), 0, 1, 0);
    assertThat(mv(GROUPED, from, to).exits(1).err()).contains("above this job's target");
    put("a/x1", "edited\n");
    assertThat(cp(GROUPED, from, to).exits(1).err()).contains("above this job's target");

    assertThat(target.fileNames()).hasSize(3);
    assertThat(target.site.tree(Subtree.ROOT)).containsAllEntriesOf(before);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void notesOfEarlierVersionsAreKeptAndAddedTo(int version) throws Exception {
    pair(LOCAL, LOCAL);
    putNamed("a", "b");
    run("cp", "--exclude=*", "--manifest=" + target.uri() + "manifest").exits(0);
    try (Stream<Path> notes = Files.list(state().resolve("targets"));
        Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + notes.findFirst().orElseThrow());
        Statement statement = connection.createStatement()) {
      if (version == 1) {
        statement.execute("DROP TABLE reshaped");
      }
      statement.execute("DROP TABLE moved");
      statement.execute("PRAGMA user_version = " + version);
    }

    assertDeleted(run("mirror", COMPACT).exits(0), 0);

    assertCounts(cp(source.uri() + "a", target.uri()), 0, 1, 0);
    mv(local().with("moved").uri("moved"), target.uri()).exits(0);
    assertDeleted(run("mirror", COMPACT).exits(0), 0);
  }

  @Test
  void aLargeFileIsMadeAnewBetweenBucketsAsPrivateAsItsLastInput() throws IOException {
    pair(FAKE, FAKE);
    LocalSite disk = (LocalSite) local().with("x2");
    disk.setMode("x2", "600");
    put("x1", "one\n");
    cp(disk.uri(""), source.uri()).exits(0);
    run("cp", GROUPED).exits(0);
    put("x1", ReferenceCodecs.lines(17 << 20, 1));

    assertCounts(run("cp", GROUPED), 2, 0, 0);

    assertThat(fake().headers(target.bucket(), Subtree.ROOT + "x-00000"))
        .containsEntry("x-amz-meta-bargemode", "600");
  }

  @Test
  void filesThatWereCopiedAsTheyAreAreNotMergedBesideThemselves() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("a", "b");
    run("cp").exits(0);
    putNamed("c", "d");

    assertCounts(run("cp", COMPACT), 2, 2, 0);
    assertCounts(run("cp"), 0, 4, 0);
    assertThat(records()).containsExactly("a", "b", "c", "d");
    assertThat(visible()).hasSize(3);
  }

  @Test
  void aDamagedFileIsMadeAnewFromItsInputsAndNoneIsDeletedOnItsWord() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("x1", "x2");
    run("cp", GROUPED).exits(0);
    target.put("x-00000", "x1\nxx\n".getBytes(StandardCharsets.UTF_8));

    assertThat(run("verify").exits(1).count("different")).isEqualTo(2);
    assertDeleted(run("mv", GROUPED, "--exclude=x2").exits(1), 0);
    assertDeleted(run("mv", GROUPED).exits(0), 2);
    assertThat(records()).containsExactly("x1", "x2");
    assertThat(run("verify").exits(0).count("matched")).isOne();
    target.delete("x-00000");
    assertThat(run("verify").exits(1).count("missing")).isOne();
  }

  @Test
  void aMergedTreeCanBeMirroredAndStaysProtected() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("x1", "x2");
    Site copy = local();
    run("cp", GROUPED).exits(0);
    mirror(target.uri(), copy.uri("")).exits(0);
    put("x1", "longer\n");
    run("cp", GROUPED).exits(0);

    assertCounts(mirror("--preserve=mode,times", target.uri(), copy.uri("")), 2, 1, 0);

    assertThat(copy.tree("")).isEqualTo(target.site.tree(Subtree.ROOT));
    verify(target.uri(), copy.uri("")).exits(0);
    assertCounts(cp(GROUPED, source.uri(), copy.uri("")), 0, 2, 0);
  }

  @Test
  void aRecordThatCannotBeReadRefusesTheJobAndOneOfVersionOneIsRead() throws IOException {
    pair(LOCAL, LOCAL);
    put("x", "123456789");
    String name = ".barge-merged-" + Digest.of(List.of("all"));
    String record =
        """
        {"bargeMerge":1,"output":"all","size":9,"crc32c":"e3069283","way":"text","codec":"none","up":0,"members":1}
        {"name":"x","size":9,"crc32c":"e3069283","crc32":"cbf43926","version":"v","origin":"o","moved":false}
        """;
    target.put("all", "123456789".getBytes(StandardCharsets.UTF_8));

    target.put(name, record.lines().findFirst().orElseThrow().getBytes(StandardCharsets.UTF_8));
    assertThat(run("cp", GROUPED).exits(2).err()).contains("is not a whole merge record");
    target.put(name, record.replace("Merge\":1", "Merge\":2").getBytes(StandardCharsets.UTF_8));
    assertThat(run("cp", GROUPED).exits(2).err()).contains("Upgrade Barge");
    target.put(name, record.getBytes(StandardCharsets.UTF_8));
    assertCounts(run("cp", GROUPED), 0, 1, 0);
  }

  @Test
  void aSecondRunIsRefusedInAboveOrBelowATargetThatIsBeingMergedInto() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("d/x1", "d/x2");
    List<Run> rivals = new ArrayList<>();
    String state = "--state-dir=" + scratch.resolve("rival");
    duringUpload(
        Subtree.ROOT + "d/x-00000",
        request -> {
          rivals.add(runAfresh("mv", COMPACT));
          rivals.add(cp(state, COMPACT, source.uri() + "/d", target.uri() + "/d"));
          rivals.add(cp(state, COMPACT, source.site.uri(""), target.site.uri("")));
        });

    assertCounts(run("cp", GROUPED, "-Dfs.barge.merge.lease.seconds=5"), 2, 0, 0);

    assertThat(rivals)
        .hasSize(3)
        .allSatisfy(run -> assertThat(run.exits(2).err()).contains("another run is merging"));
    assertThat(records()).containsExactly("d/x1", "d/x2");
    assertThat(target.site.names()).hasSize(3);
  }

  @Test
  void aRunThatCannotRenewItsLockStopsBeforeAnotherCanTakeOver() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("x1", "x2");
    fake()
        .faults()
        .on(Operation.PUT_OBJECT)
        .where(request -> request.key().matches(".*/(\\.barge-locks/.*|x-00000)"))
        .after(1)
        .inject(Fault.slowDown());

    Run run = run("mv", GROUPED, "-Dfs.barge.merge.lease.seconds=1");

    assertThat(run.exit()).isIn(1, 2);
    assertThat(run.err()).contains("could not be renewed in time");
    assertThat(source.fileNames()).containsExactly("x1", "x2");
  }

  @Test
  void aNameThatIsTakenDuringTheRunIsNotReplaced() throws IOException {
    pair(FAKE, FAKE);
    putNamed("x1", "x2");
    fake()
        .faults()
        .on(Operation.GET_OBJECT)
        .times(1)
        .inject(Fault.before(request -> target.put("x-00000", new byte[6])));

    assertCounts(run("mv", GROUPED), 0, 0, 2);

    assertThat(target.bytes("x-00000")).isEqualTo(new byte[6]);
    assertThat(hidden()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void afterRandomRunsTheTargetHasEachRecordOnce(long seed) throws IOException {
    pair(LOCAL, FAKE);
    Random random = new Random(seed);
    List<String> written = new ArrayList<>();
    String[] groupings = {"--compact=20B", COMPACT, "--group-by=(\\d)/", "--group-by=/(.)"};
    for (int round = 0; round < 8; round++) {
      for (int i = random.nextInt(8); i > 0; i--) {
        String name = random.nextInt(3) + "/" + (char) ('a' + random.nextInt(2)) + written.size();
        putNamed(name);
        written.add(name);
      }
      if (random.nextBoolean()) {
        fake()
            .faults()
            .on(Operation.PUT_OBJECT)
            .where(request -> request.key().matches(".*/\\d/.*"))
            .after(random.nextInt(4))
            .inject(Fault.accessDenied());
      }
      String[] options = {
        groupings[random.nextInt(4)],
        "--codec=" + List.of("keep", "gzip", "zstd").get(random.nextInt(3))
      };
      String command = random.nextBoolean() ? "cp" : "mv";
      put("_SUCCESS", "");
      Run run = random.nextBoolean() ? run(command, options) : runAfresh(command, options);
      fake().faults().clear();

      assertThat(run.exit()).as(run.err()).isIn(0, 1);
      List<String> there = new ArrayList<>(records());
      assertThat(there).doesNotHaveDuplicates();
      there.addAll(source.fileNames());
      assertThat(there).containsAll(written);
    }
    run("mirror", COMPACT, "--dry-run").exits(0);
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "FAKE"})
  void withNoStateANarrowJobStillCopiesNoInputBesideItsMergedFile(Site.Type type)
      throws IOException {
    pair(LOCAL, type);
    putNamed("a/x1", "b/x2", "d/y1", "d/y2", "z1", "z2");
    run("cp", "--group-by=([xyz])").exits(0);
    Path names = Files.writeString(scratch.resolve("names"), "d/y1\n");
    List<List<String>> jobs =
        List.of(
            List.of(source.uri() + "z1"),
            List.of(source.uri() + "z*"),
            List.of(source.uri() + "a", source.uri() + "b"),
            List.of("--files-from=" + names, source.uri()));

    for (List<String> job : jobs) {
      List<String> words = new ArrayList<>(job);
      words.addAll(List.of(target.uri(), "--state-dir=" + scratch.resolve("s" + job.hashCode())));
      assertThat(cp(words.toArray(String[]::new)).exits(0).count("copied")).as("%s", job).isZero();
    }

    assertThat(records()).hasSize(6);
  }

  @ParameterizedTest
  @CsvSource({"LOCAL, a.log, gzip", "FAKE, a.log.gz, none", "FAKE, a.log.gz, bzip2"})
  void withNoStateAPlainJobPutsNoFileBesideItsRecompressedCopy(
      Site.Type type, String name, String codec) throws IOException {
    pair(LOCAL, type);
    byte[] text = "one\n".getBytes(StandardCharsets.UTF_8);
    source.put(name, name.endsWith(".gz") ? GcsFixture.gzip(text) : text);
    run("cp", "--codec=" + codec).exits(0);

    for (Run run :
        List.of(runAfresh("cp"), runAfresh("mv"), runAfresh("cp", "--include=" + name))) {
      assertThat(run.exits(1).err()).contains("the same --codec").doesNotContain("--only-failed");
    }

    assertThat(records()).containsExactly("one");
    assertThat(source.fileNames()).containsExactly(name);
  }

  @Test
  void withNoMarksAGrownFileIsNoticedAndOtherContentIsCopied() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("a", "b", "x1");
    run("cp", GROUPED, "--codec=gzip").exits(0);
    target.delete(LAYOUT);
    put("a", "a\nmore\n");
    put("b", "new\n");

    Run run = runAfresh("cp");

    assertCounts(run, 1, 1, 1);
    assertThat(run.err()).contains("a: seems to be in the target already", "b.gz");
    assertThat(visible()).containsExactly("a.gz", "b", "b.gz", "x-00000.gz");
  }

  @Test
  void aLogThatTheSourceCompressedIsCopiedBesideItsPlainCopy() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("log");
    run("cp").exits(0);
    source.put("log.gz", GcsFixture.gzip(target.bytes("log")));
    assertCounts(runAfresh("cp", "--dry-run"), 1, 1, 0);
    source.delete("log");

    assertCounts(run("cp"), 1, 0, 0);
  }

  @Test
  void messagesNameTheMissingSizeTheHeaderOptionAndTheInputThatDiffers() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("a.csv", "b.csv");
    String withoutSize = cp("--compact", source.uri(), target.uri()).exits(2).err();
    String merging = run("cp", COMPACT, "--dry-run").exits(0).err();
    run("cp", COMPACT, "--no-header").exits(0);
    put("b.csv", "edited\n");

    assertThat(List.of(withoutSize, merging, run("verify").exits(1).err()))
        .satisfiesExactly(
            said -> assertThat(said).contains("--compact: must be a size"),
            said -> assertThat(said).containsOnlyOnce("--csv-header"),
            said -> assertThat(said).contains("(input " + source.uri() + "b.csv)"));
  }

  private long reads(String part) {
    return fake().requests().of(Operation.GET_OBJECT).stream()
        .filter(request -> request.key().contains(part))
        .count();
  }

  @Test
  void aRepeatedMoveReadsOnlyTheRecordsThatAreNewToIt() throws IOException {
    pair(LOCAL, FAKE);
    for (int day = 0; day < 6; day++) {
      put("a", "a of day " + day + "\n");
      put("b", "b of day " + day + "\n");
      fake().requests().clear();
      assertDeleted(run("mv", COMPACT).exits(0), 2);
    }

    assertThat(reads(".barge-merged-")).isOne();
    put("a", "a of day 0\nand more\n");
    assertThat(run("mv", COMPACT).exits(1).err()).contains("a: has grown");
  }

  @Test
  void aMoveReadsAnEarlierMergedFileUnlessChecksumsAreTrusted() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("p/x1", "p/x2", "q/x1", "q/x2");
    run("cp", COMPACT).exits(0);
    fake().requests().clear();

    assertDeleted(run("mv", "--include=p/**").exits(0), 2);
    assertDeleted(run("mv", "--trust-checksums").exits(0), 2);

    assertThat(List.of(reads("p/merged"), reads("q/merged"))).containsExactly(1L, 0L);
  }

  @Test
  void aRecordThatAnotherHasWrittenMeanwhileIsNotReplaced() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("x1", "x2");
    String record = ".barge-merged-" + Digest.of(List.of("x-00000"));
    duringUpload(Subtree.ROOT + record, request -> target.put(record, new byte[6]));

    assertCounts(run("mv", GROUPED), 0, 0, 2);

    assertThat(target.bytes(record)).isEqualTo(new byte[6]);
    assertThat(visible()).isEmpty();
  }
}
