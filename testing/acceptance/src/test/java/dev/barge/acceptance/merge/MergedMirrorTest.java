package dev.barge.acceptance.merge;

import static dev.barge.testkit.store.Site.Type.FAKE;
import static dev.barge.testkit.store.Site.Type.HDFS;
import static dev.barge.testkit.store.Site.Type.LOCAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.Subtree;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A mirror of merged files has the rows that its source has, and those that were moved there. */
@Tag("slow")
class MergedMirrorTest extends MergeFixture {
  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "HDFS", "FAKE"})
  void aPartitionThatIsRewrittenUnderNewNamesIsThereOnce(Site.Type type) throws IOException {
    pair(LOCAL, type);
    putNamed("dt=1/a", "dt=1/b", "dt=2/a", "dt=2/b", "dt=3/a", "dt=3/b");
    run("mirror", COMPACT).exits(0);
    source.delete("dt=1/");
    source.delete("dt=3/");
    put("dt=1/c", "dt=1/a\n");
    put("dt=1/d", "dt=1/b\n");
    assertThat(run("verify").exits(1).count("extra")).isEqualTo(2);
    List<String> before = target.names();
    assertDeleted(run("mirror", COMPACT, "--dry-run").exits(0), 4);
    assertThat(target.names()).isEqualTo(before);

    Run run = runAfresh("mirror", COMPACT);

    assertCounts(run, 2, 2, 0);
    assertDeleted(run, 4);
    assertThat(run.count("onlyInTarget")).isZero();
    assertThat(records()).containsExactly("dt=1/a", "dt=1/b", "dt=2/a", "dt=2/b");
    assertThat(hidden()).hasSize(2);
    assertThat(target.names()).doesNotContain("dt=3/");
    run("verify").exits(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {COMPACT, "-v"})
  void aFileIsMadeAnewWithoutAnInputThatIsGone(String option) throws IOException {
    pair(LOCAL, FAKE);
    putNamed("a", "b", "c");
    run("mirror", COMPACT).exits(0);
    String merged = visible().get(0);
    source.delete("b");
    assertThat(run("verify").exits(1).count("different")).isOne();
    run("verify", "--allow-extra").exits(0);
    put("c", "changed\n");

    assertDeleted(run("mirror", option, "--backup-dir=" + target.site.uri("backups/")).exits(0), 1);

    assertThat(visible()).containsExactly(merged);
    assertThat(records()).containsExactly("a", "changed");
    assertThat(target.site.tree("backups/")).containsEntry(merged, "a\nb\nc\n");
    assertThat(hidden()).hasSize(1);
    run("verify").exits(0);
  }

  @Test
  void theLimitOnDeletesCountsInputsAndHoldsBackTheMarker() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("p/a", "p/b", "p/c", "q/a", "q/b");
    run("mirror", COMPACT).exits(0);
    List<String> before = records();
    source.delete("p/a");
    source.delete("q/");
    put("p/_SUCCESS", "");

    Run run = run("mirror", COMPACT, "--max-delete=2").exits(1);

    assertThat(List.of(run.count("skipped"), run.count("onlyInTarget"))).containsExactly(2L, 3L);
    assertThat(records()).isEqualTo(before);
    assertThat(target.fileNames()).doesNotContain("p/_SUCCESS");
    assertDeleted(run("mirror", COMPACT, "--max-delete=3").exits(0), 3);
    assertThat(records()).containsExactly("p/b", "p/c");
    assertThat(target.fileNames()).contains("p/_SUCCESS");
  }

  @Test
  void whatLeavesAMergedFileGoesToTheTrash() throws IOException {
    pair(LOCAL, HDFS);
    HdfsSite home = hdfs();
    putNamed("p/a", "p/b", "q/a", "q/b");
    run("mirror", COMPACT).exits(0);
    source.delete("p/a");
    source.delete("q/");

    run(
            "mirror",
            COMPACT,
            "-Dfs.trash.interval=60",
            "-Ddfs.user.home.dir.prefix=" + home.absolute(""))
        .exits(0);

    assertThat(records()).containsExactly("p/b");
    assertThat(hidden()).hasSize(1);
    assertThat(home.tree("").values()).contains("p/a\np/b\n", "q/a\nq/b\n");
  }

  @Test
  void inputsThatWereMovedOrAreFilteredOutAreNotGone() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("moved/a", "moved/b");
    run("mv", COMPACT).exits(0);
    putNamed("kept/a", "kept/b", "out/a", "out/b");
    run("cp", COMPACT).exits(0);
    List<String> before = records();
    source.delete("out/");

    for (String filter : List.of("--exclude=out/", "--min-age=1d", "--min-size=1MiB")) {
      assertDeleted(runAfresh("mirror", COMPACT, filter).exits(0), 0);
    }

    assertThat(records()).hasSize(6).isEqualTo(before);
    run("verify", "--exclude=out/").exits(0);
  }

  /** Merges files, each with its name for a record, from a source that is not the pair's. */
  private void mergeFromElsewhere(List<String> names) throws IOException {
    Site other = local();
    for (String name : names) {
      other.put(name, name + "\n");
    }
    cp(COMPACT, other.uri(""), target.uri()).exits(0);
  }

  @Test
  void aMirrorFromAnotherDirectoryLeavesOnlyItsRows() throws IOException {
    pair(LOCAL, LOCAL);
    mergeFromElsewhere(List.of("p/a", "p/b", "q/a", "q/b", "r/a", "r/b"));
    putNamed("p/c", "p/d", "q/a", "r/a");
    put("r/b", "changed\n");
    assertThat(run("verify").exits(1).count("extra")).isOne();

    assertDeleted(run("mirror", COMPACT).exits(0), 3);

    assertThat(records()).containsExactly("p/c", "p/d", "q/a", "r/a", "changed");
    run("verify").exits(0);
  }

  @Test
  void anotherSourcesInputsCountInTheGuardsAsNeverCopied() throws IOException {
    pair(LOCAL, LOCAL);
    List<String> names = serialNames("keep/f", 60);
    mergeFromElsewhere(names);
    put("large", "x".repeat(10_000));

    assertThat(run("mirror").exits(1).err()).contains("60 of them not known as copies");
    assertThat(run("mirror", "--exclude=kep/").exits(1).err()).contains("may be mistyped");
    assertDeleted(run("mirror", "--exclude=merged-*").exits(0), 0);

    assertThat(records()).containsAll(names);
  }

  @Test
  void aFileWithInputsThatWereMovedAndOthersThatAreGoneStaysAndFails() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("a", "b", "c");
    run("cp", COMPACT).exits(0);
    run("mv", COMPACT, "--include=a").exits(0);
    source.delete("b");

    Run run = runAfresh("mirror", COMPACT, "--overwrite");

    assertCounts(run, 0, 1, 1);
    assertThat(run.err()).contains("only copy", "still holds b");
    assertThat(records()).containsExactly("a", "b", "c");
    assertThat(run("verify").exits(1).count("different")).isOne();
  }

  @Test
  void aMergedTreeThatWasMovedThereStays() throws IOException {
    pair(LOCAL, LOCAL);
    Site tree = local();
    cp(COMPACT, local().with("a", "b").uri(""), tree.uri("")).exits(0);
    mv(tree.uri(""), target.uri()).exits(0);
    putNamed("other");

    assertDeleted(run("mirror").exits(0), 0);

    assertThat(records()).containsExactly("a", "b", "other");
  }

  @Test
  void aMirrorOfAMergedTreeFollowsIt() throws IOException {
    pair(LOCAL, LOCAL);
    Site copy = local();
    putNamed("p/a", "p/b", "q/a", "q/b");
    run("mirror", COMPACT).exits(0);
    mirror(target.uri(), copy.uri("")).exits(0);
    source.delete("p/a");
    source.delete("q/");
    run("mirror", COMPACT).exits(0);

    mirror(target.uri(), copy.uri("")).exits(0);

    assertThat(copy.tree("")).isEqualTo(target.site.tree(Subtree.ROOT));
    assertThat(records()).containsExactly("p/b");
  }

  @Test
  void aMergedFileThatIsReplacedMeanwhileIsNotMadeAnew() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("x1", "x2");
    run("mirror", "--group-by=(x)").exits(0);
    source.delete("x1");
    duringUpload(Subtree.ROOT + "x-00000", request -> target.put("x-00000", new byte[6]));

    assertDeleted(run("mirror").exits(1), 0);

    assertThat(target.bytes("x-00000")).isEqualTo(new byte[6]);
  }

  @Test
  void aSourceThatHasLostMostInputsTripsTheGuard() throws IOException {
    pair(LOCAL, LOCAL);
    List<String> names = serialNames("d/f", 60);
    putNamed(names.toArray(String[]::new));
    run("mirror", COMPACT).exits(0);
    source.delete("d/");
    putNamed(names.get(0));

    assertThat(run("mirror", COMPACT).exits(1).err()).contains("--max-delete=59");

    assertThat(records()).isEqualTo(names);
  }
}
