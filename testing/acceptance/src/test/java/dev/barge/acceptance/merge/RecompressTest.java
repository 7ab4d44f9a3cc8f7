package dev.barge.acceptance.merge;

import static dev.barge.testkit.store.Site.Type.FAKE;
import static dev.barge.testkit.store.Site.Type.HDFS;
import static dev.barge.testkit.store.Site.Type.LOCAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.ReferenceCodecs;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.Subtree;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class RecompressTest extends MergeFixture {
  /** Several chunks in every codec, with the runs that make a chunk longest in bzip2. */
  private static final String TEXT = "aaaabbbb".repeat(100_000) + ReferenceCodecs.lines(700_000, 1);

  @ParameterizedTest
  @CsvSource({
    "gzip, .gz",
    "zstd, .zst",
    "snappy, .snappy",
    "lz4, .lz4",
    "bzip2, .bz2",
    "lzo, .lzo",
    "deflate, .deflate",
    "none, ''"
  })
  void everyInputGetsItsFullContentUnderTheUsualSuffixAndATruncatedOneFails(
      String codec, String suffix) throws Exception {
    pair(LOCAL, LOCAL);
    byte[] members =
        ReferenceCodecs.joined(
            ReferenceCodecs.pack(".gz", "one\n"), ReferenceCodecs.pack(".gz", "two"));
    source.put("members.gzip", members);
    source.put("cut.gz", Arrays.copyOf(members, members.length - 18));
    source.put(
        "streams.bz2",
        ReferenceCodecs.joined(
            ReferenceCodecs.pack(".bz2", "one\n"), ReferenceCodecs.pack(".bz2", "two")));
    put("plain.txt", TEXT);
    put("empty", "");

    Run run = run("cp", "--codec=" + codec);

    assertCounts(run, 4, 0, 1);
    assertThat(run.err()).contains("cut.gz: is truncated or damaged");
    assertThat(visible())
        .containsExactly(
            "empty" + suffix, "members" + suffix, "plain.txt" + suffix, "streams" + suffix);
    assertThat(allText().equals("one\ntwo" + TEXT + "one\ntwo")).isTrue();
    source.delete("cut.gz");
    assertCounts(run("cp", "--codec=" + codec), 0, 4, 0);
    assertCounts(runAfresh("cp", "--codec=" + codec), 0, 4, 0);
    if (List.of("gzip", "zstd", "bzip2").contains(codec)) {
      Path file = ((LocalSite) target.site).path(Subtree.ROOT + "plain.txt" + suffix);
      assertThat(new String(ReferenceCodecs.by(codec, "-dc", file), UTF_8).equals(TEXT)).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {".gz", ".zst", ".bz2", ".snappy", ".lz4", ".lzo", ".deflate"})
  void othersFilesAreReadAndNoneThatIsCutShortOrHasATailPasses(String suffix) throws IOException {
    pair(LOCAL, LOCAL);
    String text = ReferenceCodecs.lines(300_000, 2);
    byte[] whole = ReferenceCodecs.pack(suffix, text);
    source.put("whole" + suffix, whole);
    for (int cut : List.of(1, 3, 5, 13, whole.length / 2, whole.length - 1)) {
      source.put("cut-" + cut + suffix, Arrays.copyOf(whole, cut));
    }
    source.put("tail" + suffix, ReferenceCodecs.joined(whole, "garbage".getBytes(UTF_8)));

    assertCounts(run("cp", "--codec=none"), 1, 0, 7);

    assertThat(allText().equals(text)).isTrue();
  }

  @Test
  void markersColumnarFilesAndKeepChangeNoByte() throws IOException {
    pair(LOCAL, LOCAL);
    put("_SUCCESS", "");
    put("a.parquet", "named");
    put("000000_0", "ORC\0");
    put("b.snappy", "PAR1\0");
    source.put("unnamed", ReferenceCodecs.pack(".gz", "x"));
    Map<String, String> untouched = source.site.tree(Subtree.ROOT);
    source.put("c.lzo", ReferenceCodecs.pack(".lzo", "c"));
    put("c.lzo.index", "offsets");
    put(".c.lzo.crc", "sums");
    Site kept = local();

    Run run = run("cp", "--codec=lzo");
    cp("--codec=keep", source.uri(), kept.uri("")).exits(0);

    assertCounts(run, 6, 0, 0);
    assertThat(target.site.tree(Subtree.ROOT))
        .containsAllEntriesOf(untouched)
        .containsKey(LAYOUT + "lzo")
        .hasSize(7);
    assertThat(run.err()).contains("Left out, as indexes or checksums");
    assertThat(kept.tree("")).isEqualTo(source.site.tree(Subtree.ROOT));
    run("verify", "--codec=lzo").exits(0);
  }

  @Test
  void aSidecarDoesNotFollowAFileThatAnEarlierMoveChanged() throws IOException {
    pair(LOCAL, LOCAL);
    for (String name : List.of("alone/x.lzo", "joined/x.lzo")) {
      source.put(name, ReferenceCodecs.pack(".lzo", "x"));
      put(name + ".index", "offsets");
    }
    run("mv", "--codec=lzo", "--include=alone/**").exits(0);
    run("mv", COMPACT, "--include=joined/**").exits(0);

    assertThat(run("mv", "--codec=lzo").exits(0).err()).contains("does not have: 2 files");
    assertThat(run("cp").exits(1).err()).contains("alone/x.lzo.index: is an index");

    assertThat(visible()).hasSize(2).allMatch(name -> name.endsWith(".lzo"));
  }

  @Test
  void aCopyWithNoCodecPutsNoFileBesideItsRecompressedSelf() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("a");
    run("cp", "--codec=gzip").exits(0);
    putNamed("b");

    assertCounts(run("cp"), 1, 0, 1);
    assertThat(cp(source.uri() + "a", target.uri()).exits(1).err())
        .contains("readers would see both");

    assertThat(visible()).containsExactly("a.gz", "b");
    run("mirror").exits(0);
    assertThat(visible()).containsExactly("a", "b");
  }

  @Test
  void twoFilesWithOneNameAreRefusedAndAMovedOneIsNotReplacedByAnother() throws IOException {
    pair(LOCAL, LOCAL);
    source.put("a.gz", ReferenceCodecs.pack(".gz", "gzip"));
    source.put("a.bz2", ReferenceCodecs.pack(".bz2", "bzip2"));

    assertThat(run("cp", "--codec=zstd").exits(2).err()).contains("a.gz", "a.bz2", "a.zst");
    assertThat(target.exists()).isFalse();
    run("mv", "--codec=zstd", "--include=a.gz").exits(0);
    assertThat(run("mv", "--codec=zstd").exits(1).err()).contains("only copy");
    assertThat(allText()).isEqualTo("gzip");
  }

  @Test
  void verifyAndMirrorKnowTheNewNamesAndNoRunLeavesTwoCopies() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("a.txt", "b.txt", "c.log", "gone.txt");
    run("cp", "--codec=gzip").exits(0);
    assertThat(runOnWorkers("verify", "--codec=gzip").exits(0).count("matched")).isEqualTo(4);
    source.delete("gone.txt");
    source.delete("c.log");
    put("b.txt", "B.txt\n");
    putNamed("new.txt");

    Run verify = run("verify", "--codec=gzip").exits(1);
    Run mirror = run("mirror", "--codec=gzip", "--exclude=*.log");

    assertThat(
            List.of(
                verify.count("matched"),
                verify.count("different"),
                verify.count("missing"),
                verify.count("extra")))
        .containsExactly(1L, 1L, 1L, 2L);
    assertCounts(mirror, 2, 1, 0);
    assertThat(records()).containsExactly("a.txt", "B.txt", "c.log", "new.txt");
    assertThat(run("cp", "--codec=zstd").exits(1).err()).contains("readers would see both");
    run("mirror", "--codec=zstd").exits(0);
    assertThat(visible()).containsExactly("a.txt.zst", "b.txt.zst", "new.txt.zst");
  }

  @Test
  void oneFileKeepsItsPlaceItsPrivacyAndItsPreservedAttributes() throws IOException {
    Site from = local().with("a.txt");
    LocalSite to = local();
    ((LocalSite) from).setMode("a.txt", "600");

    cp("--codec=gzip", from.uri("a.txt"), to.uri("named.gz")).exits(0);
    assertThat(to.mode("named.gz")).isEqualTo("600");
    for (String mode : List.of("751", "640")) {
      ((LocalSite) from).setMode("a.txt", mode);
      assertCounts(cp("--codec=gzip", "--preserve=mode", from.uri("a.txt"), to.uri("")), 1, 0, 0);
      assertThat(to.mode("a.txt.gz")).isEqualTo(mode);
    }
    assertCounts(cp("--codec=gzip", "--preserve=mode", from.uri("a.txt"), to.uri("")), 0, 1, 0);
  }

  @Test
  void aFileCanBeCompressedBesideItselfButNeverOntoItself() throws IOException {
    Site site = bucket().with("a");

    assertDeleted(mv("--codec=gzip", site.uri("a"), site.uri("a.gz")).exits(0), 1);

    assertThat(mv("--codec=gzip", site.uri("a.gz"), site.uri("a")).exits(2).err())
        .contains("is the source itself");
    assertThat(site.names()).containsExactlyInAnyOrder("a.gz", LAYOUT + "gzip");
  }

  @Test
  void aLargeFileGoesOnFromThePartsThatWereSent() throws IOException {
    pair(LOCAL, FAKE);
    String text = ReferenceCodecs.lines(18 << 20, 3);
    put("large", text);
    fake().faults().on(Operation.UPLOAD_PART).after(1).inject(Fault.internalError());
    run("cp", "--codec=lz4", "-Dbarge.attempts=1").exits(1);
    fake().faults().clear();

    Run run = run("cp", "--codec=lz4").exits(0);

    assertThat(run.count("bytesResumed")).isEqualTo(8 << 20);
    assertThat(run.count("bytesSent")).isEqualTo(target.bytes("large.lz4").length - (8 << 20));
    assertThat(allText().equals(text)).isTrue();
    assertNothingLeftOver();
  }

  @Test
  void aSmallFileThatTurnsOutLargeIsWrittenInParts() throws IOException {
    pair(LOCAL, HDFS);
    source.put(
        "zeros.gz",
        ReferenceCodecs.joined(
            Collections.nCopies(65, ReferenceCodecs.pack(".gz", "0".repeat(1 << 20)))
                .toArray(byte[][]::new)));

    assertCounts(runOnWorkers("cp", "--codec=none"), 1, 0, 0);

    assertThat(Arrays.equals(target.bytes("zeros"), "0".repeat(65 << 20).getBytes(UTF_8))).isTrue();
    assertNothingLeftOver();
  }
}
