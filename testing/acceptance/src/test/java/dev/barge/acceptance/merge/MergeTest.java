package dev.barge.acceptance.merge;

import static dev.barge.testkit.store.Site.Type.FAKE;
import static dev.barge.testkit.store.Site.Type.LOCAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.ReferenceCodecs;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.Subtree;
import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.core.format.Codec;
import dev.barge.core.merge.Merging;
import dev.barge.store.StoreException;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What merging makes of files. */
class MergeTest extends MergeFixture {
  @Test
  void everyRecordAppearsOnceInAFixedOrderAndNoneIsFusedOrSplit() throws IOException {
    pair(LOCAL, FAKE);
    StringBuilder expected = new StringBuilder();
    for (int i = 0; i < 1000; i++) {
      String text = i % 10 == 3 ? "" : ReferenceCodecs.lines(3000, i);
      put("d=1/%04d.txt".formatted(i), i % 7 == 0 ? text.strip() : text);
      expected.append(text);
    }

    Run run = run("cp", COMPACT);

    assertCounts(run, 1000, 0, 0);
    assertThat(run.err()).contains("Merged 1000 files into 3.");
    assertThat(visible())
        .hasSize(3)
        .allMatch(name -> name.matches("d=1/merged-0000[012]-[0-9a-f]{8}\\.txt"));
    assertThat(target.bytes(visible().get(0)).length).isBetween(1 << 20, (1 << 20) + 4000);
    assertThat(allText().equals(expected.toString())).isTrue();
    assertThat(hidden()).hasSize(3);
    for (Run rerun : List.of(run("cp", COMPACT), runAfresh("mirror", COMPACT))) {
      assertCounts(rerun, 0, 1000, 0);
      assertThat(rerun.count("bytesSent") + rerun.count("deleted") + rerun.count("onlyInTarget"))
          .isZero();
      assertThat(rerun.count("directoriesCreated")).isZero();
    }
    assertThat(run("verify").exits(0).count("matched")).isEqualTo(1000);
  }

  @ParameterizedTest
  @MethodSource("roundOfStores")
  void aLargeMergedFileGoesInPartsAndEachMemberIsMoved(Site.Type from, Site.Type to)
      throws IOException {
    pair(from, to);
    String large = ReferenceCodecs.lines(17 << 20, 1);
    put("a.log", "first");
    put("b.log", large);
    put("c.log", "last\n");

    Run run = run("mv", "--compact=64MiB", "--skip-trash");

    assertCounts(run, 3, 0, 0);
    assertDeleted(run, 3);
    assertThat(visible()).hasSize(1);
    assertThat(allText().equals("first\n" + large + "last\n")).isTrue();
    assertThat(hidden()).hasSize(1);
    assertNothingLeftOver();
  }

  @Test
  void compactingKeepsPartitionsSuffixesMarkersAndLargeFilesApart() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed(
        "d=1/a.csv",
        "d=1/b.csv",
        "d=1/a.json",
        "d=1/b.json",
        "d=2/part-0",
        "d=2/part-1",
        "d=2/.hidden",
        "d=2/_SUCCESS",
        "d=3/lone",
        "_logs/a",
        "_logs/b");
    put("d=1/large.csv", ReferenceCodecs.lines(2 << 20, 1));

    Run dry = run("cp", COMPACT, "--no-header", "--dry-run");
    assertThat(target.exists()).isFalse();
    Run run = run("cp", COMPACT, "--no-header", "--manifest=" + scratch.resolve("manifest"));

    assertCounts(run, 12, 0, 0);
    assertThat(visible().stream().map(name -> name.replaceFirst("-[0-9a-f]{8}", "")))
        .containsExactly(
            "d=1/large.csv",
            "d=1/merged-00000.csv",
            "d=1/merged-00001.json",
            "d=2/merged-00000",
            "d=3/lone");
    assertThat(text(visible().get(3))).isEqualTo("d=2/part-0\nd=2/part-1\n");
    assertThat(target.fileNames()).contains("d=2/.hidden", "d=2/_SUCCESS", "_logs/a", "_logs/b");
    assertCounts(dry, 12, 0, 0);
    assertThat(dry.err()).contains(visible());
    assertThat(List.of(dry.count("directoriesCreated"), run.count("directoriesCreated")))
        .containsOnly(5L);
    verify("--manifest=" + scratch.resolve("manifest"), target.uri()).exits(0);
  }

  @Test
  void groupsSpanDirectoriesAndWhatDoesNotMatchIsCopiedAndNeverDeleted() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("y/01/web.log", "y/02/web.log", "y/03/web.log", "y/02/db.log", "y/notes.txt");

    Run run = run("mv", "--group-by=(\\w+\\.log)$", "--target-size=20B");

    assertCounts(run, 5, 0, 0);
    assertThat(visible())
        .containsExactly("y/02/db-00000.log", "y/notes.txt", "y/web-00000.log", "y/web-00001.log");
    assertThat(text("y/web-00000.log")).isEqualTo("y/01/web.log\ny/02/web.log\n");
    assertThat(target.names()).doesNotContain("y/01/");
    assertThat(run.err()).contains("copied unmerged and not deleted: 1 file");
    assertThat(source.names()).containsExactlyInAnyOrder("y/", "y/notes.txt");
  }

  @Test
  void theApiNamesAndMatchesAsOtherToolsDo() throws Exception {
    pair(LOCAL, LOCAL);
    putNamed("a/emp-1.txt", "b/emp-2.txt", "b/emp-3.txt", "other");
    Merging merging =
        Merging.groupBy(".*/(emp)-\\d\\.txt")
            .matchUris(true)
            .copyOthers(false)
            .targetSize(20)
            .home(Merging.Home.FIRST_FILES_DIRECTORY)
            .numbering(Merging.Numbering.FROM_SECOND)
            .build();
    Merging all =
        Merging.groupBy("emp")
            .name("all.txt")
            .home(Merging.Home.TARGET_DIRECTORY)
            .numbering(Merging.Numbering.FROM_SECOND)
            .copyOthers(false)
            .build();

    for (int round = 0; round < 2; round++) {
      assertThat(copy(merging, Codec.GZIP, "").summary().skipped()).isEqualTo(3L * round);
    }
    assertThat(visible()).containsExactly("a/emp.gz", "a/emp1.gz");
    assertThat(allText()).isEqualTo("a/emp-1.txt\nb/emp-2.txt\nb/emp-3.txt\n");
    copy(all, null, "/one");
    assertThat(text("one/all.txt")).isEqualTo("a/emp-1.txt\nb/emp-2.txt\nb/emp-3.txt\n");
  }

  private Result copy(Merging merging, Codec codec, String below) throws StoreException {
    Job job =
        Job.copy(List.of(source.uri()), target.uri() + below)
            .environment(barge().environment())
            .merging(merging)
            .codec(codec)
            .build();
    try (Execution execution = new Execution(job, new Listener() {})) {
      Result result = execution.run();
      assertThat(result.succeeded()).isTrue();
      return result;
    }
  }

  @Test
  void aHeaderIsKeptOnceAndOtherHeadersAreKeptApart() throws IOException {
    pair(LOCAL, LOCAL);
    put("a.csv", "\uFEFFid,\"two\nlines\"\r\n1,a\r\n");
    put("b.csv", "\uFEFFid,\"two\nlines\"\n2,b");
    put("c.csv", "id,\"two\nlines\"");
    put("d.csv", "name\nx\n");
    put("e.csv", "name\ny\n");
    put("f.json", "{}\n");
    put("g.json", "{}\n");

    assertCounts(run("cp", COMPACT, "--csv-header"), 7, 0, 0);

    assertThat(List.of(text(visible().get(0)), text(visible().get(1)), text(visible().get(2))))
        .containsExactlyInAnyOrder(
            "\uFEFFid,\"two\nlines\"\r\n1,a\r\n2,b\n", "name\nx\ny\n", "{}\n{}\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {".gz", ".zst", ".bz2", ".snappy", ".lz4", ".lzo", ".deflate"})
  void compressedFilesKeepTheirCodecAndADamagedOneFailsAlone(String suffix) throws IOException {
    pair(LOCAL, LOCAL);
    byte[] first = ReferenceCodecs.pack(suffix, "no line break");
    byte[] whole = ReferenceCodecs.pack(suffix, ReferenceCodecs.lines(4000, 1));
    source.put("a" + suffix, first);
    source.put("b" + suffix, ReferenceCodecs.pack(suffix, ""));
    source.put("c" + suffix, Arrays.copyOf(whole, whole.length / 2));
    source.put("d" + suffix, ReferenceCodecs.pack(suffix, "end\n"));
    put("_SUCCESS", "");

    Run run = run("mv", COMPACT);

    assertCounts(run, 3, 0, 2);
    assertThat(run.err())
        .contains("c" + suffix + ": is truncated or damaged", "_SUCCESS: withheld");
    assertThat(visible()).singleElement().asString().endsWith(suffix);
    assertThat(allText()).isEqualTo("no line break\nend\n");
    assertThat(source.fileNames()).containsExactlyInAnyOrder("c" + suffix, "_SUCCESS");
    if (suffix.equals(".gz") || suffix.equals(".zst")) {
      assertThat(target.bytes(visible().get(0))).startsWith(first);
    }
  }

  @Test
  void whatIsNotLinesOfTextIsCopiedUnmergedAndReported() throws IOException {
    pair(LOCAL, LOCAL);
    Map<String, String> others =
        Map.of(
            "part-1",
            "ORC\0\1",
            "part-2",
            "Obj\1\0",
            "part-3",
            "SEQ\6\0",
            "part-4",
            "i\0d\0\n\0",
            "part-5",
            "{\n  \"a\": 1\n}",
            "x.orc",
            "a",
            "y.orc",
            "b",
            "x.lzo.index",
            "c",
            "y.lzo.index",
            "d");
    for (Map.Entry<String, String> other : others.entrySet()) {
      put(other.getKey(), other.getValue());
    }
    put("part-0", "ORCHID,1\n");
    put("part-6", "SEQUOIA\1two\n");

    Run run = run("cp", COMPACT);

    assertCounts(run, 11, 0, 0);
    for (Map.Entry<String, String> other : others.entrySet()) {
      assertThat(text(other.getKey())).isEqualTo(other.getValue());
    }
    assertThat(text(visible().get(0))).isEqualTo("ORCHID,1\nSEQUOIA\1two\n");
    assertThat(run.err())
        .contains(
            "Not merged, as ORC, Avro or another container: 5 files",
            "as not text: 1 file",
            "as a JSON or XML document: 1 file",
            "as an index: 2 files");
    assertCounts(run("cp", COMPACT), 0, 11, 0);
  }

  @Test
  void documentsAreToldFromLinesThatStartAlike() throws IOException {
    pair(LOCAL, LOCAL);
    List<String> documents =
        List.of(
            "<rows>\n</rows>",
            "\uFEFF\n<!-- c --><a/>",
            "{\"a\": 1,\n\"b\": 2}",
            "[1,\n2]",
            "{\"a\": \"}\\\"}\",\r\n\"b\": 2}");
    List<String> lines = List.of("{\"a\": \"{\\\\\"}", "[1, [2]]", "[INFO] {", "<34>Oct 11");
    for (int i = 0; i < documents.size(); i++) {
      put("document" + i, documents.get(i));
    }
    for (int i = 0; i < lines.size(); i++) {
      put("line" + i, lines.get(i) + "\n");
    }

    assertThat(run("cp", COMPACT).exits(0).err()).contains("XML document: 5 files");

    assertThat(text(visible().get(5)).lines()).isEqualTo(lines);
  }

  @Test
  void aSuffixCountsBehindNumbersAndDates() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("a.csv.1", "b.csv.2025-01-01.0", "c.json.1", "d.log.2");

    run("cp", COMPACT, "--no-header").exits(0);

    assertThat(visible()).hasSize(3).startsWith("c.json.1", "d.log.2");
    assertThat(visible().get(2)).endsWith(".csv");
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/0.json, Delta",
    ".hoodie/hoodie.properties, Hudi",
    "metadata/v1.metadata.json, Iceberg",
    "_spark_metadata/0, Spark stream"
  })
  void aTableWithMetadataIsRefusedFromAboveBelowAndBehindAFilter(String sign, String kind)
      throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("t/" + sign, "t/d=1/a.txt", "t/d=1/b.txt");
    Site plain = local().with("a.txt", "b.txt");

    for (Run run :
        List.of(
            run("mv", COMPACT),
            run("cp", "--codec=gzip", "--include=*.txt"),
            cp(COMPACT, source.uri() + "/t/d=1", target.uri()),
            cp(COMPACT, plain.uri(""), source.uri() + "/t/d=2"))) {
      assertThat(run.exits(2).err()).contains(kind);
    }
    assertThat(target.exists()).isFalse();
    assertThat(source.names()).doesNotContain("t/d=2/");
  }

  @Test
  void tablesWhoseNamesCarryMeaningAreRefused() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed(
        "acid/delta_0000001_0000001_0000/x",
        "spark/part-00000-" + UUID.randomUUID() + "_00003.c000.csv",
        "hive/000000_0",
        "hive/000001_0");

    assertThat(run("cp", COMPACT, "--include=acid/**").exits(2).err()).contains("transactional");
    assertThat(run("cp", COMPACT, "--include=spark/**", "--unbucketed").exits(2).err())
        .contains("bucketed Spark");
    assertThat(run("cp", COMPACT, "--include=hive/**").exits(2).err()).contains("--unbucketed");
    assertCounts(run("cp", COMPACT, "--include=hive/**", "--unbucketed"), 2, 0, 0);
  }

  @ParameterizedTest
  @CsvSource({
    "--compact=1MiB, --preserve, --preserve",
    "--compact=1MiB, --only-failed, --only-failed",
    "--compact=1MiB, --group-by=(a), contradicts",
    "--compact=128, -v, needs a unit",
    "--compact=0, -v, above 0",
    "--group-by=a, -v, needs a group",
    "--group-by=(a, -v, not a valid regular expression",
    "--group-by=((a+)+)+\\1b, -v, takes too long",
    "--target-size=1MiB, -v, needs --group-by",
    "--csv-header, -v, needs --compact",
    "--codec=rar, -v, must be gzip"
  })
  void whatCannotBeRightIsRefused(String option, String other, String reason) throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("a".repeat(60));

    assertThat(run("cp", option, other).exits(2).err()).contains(reason);
    assertThat(target.exists()).isFalse();
  }

  @Test
  void aMergedFileAndItsRecordAreNoMoreReadableThanAnyMember() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("a/x-1", "a/x-2", "a/y-1", "closed/y-2", "a/z-1", "a/z-2");
    ((LocalSite) source.site).setMode(Subtree.ROOT + "a/x-2", "600");
    ((LocalSite) source.site).setMode(Subtree.ROOT + "closed", "700");
    LocalSite direct = local();
    LocalSite back = local();

    cp("--group-by=(.)-\\d", source.uri(), direct.uri("")).exits(0);
    run("cp").exits(0);
    cp("--group-by=(.)-\\d", target.uri(), back.uri("")).exits(0);

    assertThat(
            List.of(
                direct.mode("a/x-00000"),
                direct.mode("y-00000"),
                back.mode("a/x-00000"),
                back.mode("y-00000")))
        .containsOnly("600");
    assertThat(direct.mode("a/z-00000")).isEqualTo("644");
    assertThat(
            direct.mode(
                direct.names().stream()
                    .filter(name -> name.startsWith("."))
                    .findFirst()
                    .orElseThrow()))
        .isEqualTo("600");
  }

  @Test
  void aMarkerWaitsForTheMergedDataAndIsWithheldIfThatFails() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("p/a", "p/b", "p/_SUCCESS", "q/a", "q/b", "q/_SUCCESS", "_SUCCESS");
    fake()
        .faults()
        .on(Operation.PUT_OBJECT)
        .where(request -> request.key().contains("q/merged"))
        .inject(Fault.accessDenied());

    assertCounts(run("cp", COMPACT), 3, 0, 4);

    assertThat(target.fileNames()).contains("p/_SUCCESS").doesNotContain("q/_SUCCESS", "_SUCCESS");
    assertThat(
            fake().requests().of(Operation.PUT_OBJECT).stream()
                .map(request -> request.key().replaceFirst("-[0-9a-f-]+$", ""))
                .filter(key -> key.contains("p/")))
        .containsExactly(
            Subtree.ROOT + "p/.barge-merged",
            Subtree.ROOT + "p/merged",
            Subtree.ROOT + "p/_SUCCESS");
    fake().faults().clear();
    assertCounts(run("cp", COMPACT), 4, 3, 0);
    assertThat(records()).containsExactly("p/a", "p/b", "q/a", "q/b");
    assertThat(hidden()).hasSize(2);
  }

  @Test
  void damageOnTheWayInOrOutIsCaught() throws IOException {
    pair(FAKE, FAKE);
    putNamed("a", "b");
    fake().faults().on(Operation.GET_OBJECT).times(1).inject(Fault.flipDownloadBit(0));
    fake()
        .faults()
        .on(Operation.PUT_OBJECT)
        .where(request -> request.key().contains("/merged"))
        .times(1)
        .inject(Fault.flipUploadBit(0));

    assertCounts(runOnWorkers("cp", COMPACT), 2, 0, 0);

    assertThat(records()).containsExactly("a", "b");
  }
}
