package dev.barge.acceptance.merge;

import static dev.barge.testkit.store.Site.Type.LOCAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.ReferenceCodecs;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Merging never changes the rows that a reader gets. */
@Tag("slow")
class MergedRowsTest extends MergeFixture {
  static Stream<Arguments> pairsInDoubt() {
    String none = "-v";
    String header = "--csv-header";
    return Stream.of(
        Arguments.of(".csv", none, "id,price\n1,2\n", "id,price\n3,4\n", "--csv-header"),
        Arguments.of(".TSV", none, "a\tb\n", "c\td\n", "--no-header"),
        Arguments.of(".yaml", none, "a: 1\n", "a: 2\n", "--any-suffix"),
        Arguments.of(".json5", none, "a: 1\n", "a: 2\n", "--any-suffix"),
        Arguments.of(".m3u8", none, "a.ts\n", "b.ts\n", "--any-suffix"),
        Arguments.of(".txt", none, "land,2023\nit,1\n", "land,2023\nde,1\n", "--csv-header"),
        Arguments.of("", none, ",0,1\n0,5,6\n", ",0,1\n0,7,8\n", "--csv-header"),
        Arguments.of(".ini", "--no-header", "a=1\n", "a=2\n", "--any-suffix"),
        Arguments.of("", none, "name,city\nann,rome\n", "name,city\nbob,oslo\n", "--csv-header"),
        Arguments.of("", none, "name,city\nann,rome\n", "name,city\n", "--csv-header"),
        Arguments.of(".txt", none, "id;price\n1;2\n", "price;id\n4;3\n", "--csv-header"),
        Arguments.of(
            ".log",
            none,
            "version action\n2 ACCEPT\n",
            "version action\n2 REJECT\n",
            "--no-header"),
        Arguments.of(".csv", header, "sep=;\nid;price\n1;2\n", "sep=;\nprice;id\n4;3\n", "title"),
        Arguments.of(".csv", header, "sep=;\na;b\nx;y\n", "sep=;\nb;a\nw;z\n", "title"),
        Arguments.of(".csv", header, "Sales\na,b\nx,y\n", "Sales\nb,a\nw,z\n", "title"),
        Arguments.of(".csv", header, "Sales,\na,b\nx,y\n", "Sales,\nb,a\nw,z\n", "title"),
        Arguments.of(".csv", header, "Sales,May\nid,n\n1,2\n", "Sales,May\nn,id\n4,3\n", "title"),
        Arguments.of(".csv", header, "Staff\nname\nann\n", "Staff\nname\nbob\n", "title"),
        Arguments.of(".csv", header, "\na,b\nx,y\n", "\nb,a\nw,z\n", "title"));
  }

  @ParameterizedTest
  @MethodSource("pairsInDoubt")
  void filesInDoubtAreCopiedAsTheyAre(
      String suffix, String option, String one, String other, String advice) throws IOException {
    pair(LOCAL, LOCAL);
    put("a" + suffix, one);
    put("b" + suffix, other);

    Run run = run("cp", COMPACT, option);

    assertCounts(run, 2, 0, 0);
    assertThat(visible()).containsExactly("a" + suffix, "b" + suffix);
    assertThat(allText()).isEqualTo(one + other);
    assertThat(run.err()).contains("Not merged", advice);
  }

  @Test
  void compressedFilesWithOneHeaderStayApartAndTheRestIsMerged() throws IOException {
    pair(LOCAL, LOCAL);
    source.put("a.gz", ReferenceCodecs.pack(".gz", "#Version: one\nx\n"));
    source.put("b.gz", ReferenceCodecs.pack(".gz", "#Version: one\ny\n"));
    source.put("c.gz", ReferenceCodecs.pack(".gz", "1,same\n2,c\n"));
    source.put("d.gz", ReferenceCodecs.pack(".gz", "1,same\n3,d\n"));

    assertCounts(run("cp", COMPACT), 4, 0, 0);

    assertThat(visible()).hasSize(3).startsWith("a.gz", "b.gz");
    assertThat(text(visible().get(2))).isEqualTo("1,same\n2,c\n1,same\n3,d\n");
  }

  @Test
  void aNumberOrAnIdIsNoSuffix() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("part-0.c000", "part-1.c001", "events.1700000000", "events.e3b0c44298fc");

    assertCounts(run("cp", COMPACT), 4, 0, 0);

    assertThat(visible()).hasSize(1);
  }

  @Test
  void theOptionsDecide() throws IOException {
    pair(LOCAL, LOCAL);
    for (String name : List.of("a.csv", "b.csv", "a.rows", "b.rows")) {
      put(name, "x,y\n1,2\n");
    }

    assertThat(run("cp", COMPACT, "--no-header", "--csv-header").exits(2).err())
        .contains("contradicts");
    assertCounts(run("cp", COMPACT, "--no-header", "--any-suffix"), 4, 0, 0);

    assertThat(visible()).hasSize(2);
    assertThat(allText()).isEqualTo("x,y\n1,2\n".repeat(4));
  }

  @Test
  void aGroupKeepsItsPartitionValuesUnlessItIsToldNotTo() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("t/dt=1/a/x1", "t/dt=1/b/x2", "t/dt=2/x3", "t/dt=2/x4");
    Site top = local();
    Site across = local();

    run("cp", "--group-by=(x)").exits(0);
    assertThat(visible()).containsExactly("t/dt=1/x-00000", "t/dt=2/x-00000");

    cp("--group-by=(x)", "--group-in=top", source.uri(), top.uri("")).exits(0);
    assertThat(top.names()).containsAll(visible());
    cp("--group-by=(x)", "--across-partitions", source.uri(), across.uri("")).exits(0);
    assertThat(across.tree("").get("t/x-00000").lines()).hasSize(4);
  }

  @Test
  void manyTinyFilesAreMergedInASmallHeap() throws IOException {
    pair(LOCAL, LOCAL);
    for (int i = 0; i < 30_000; i++) {
      put("part-%05d-0b7f3c1e-52d4-4c59-9a86-1f0e6d2c7b34-c000.json".formatted(i), i + "\n");
    }

    assertCounts(barge().with("BARGE_OPTS", "-Xmx48m").launch(line("cp", COMPACT)), 30_000, 0, 0);

    assertThat(records()).hasSize(30_000).doesNotHaveDuplicates();
  }

  @Test
  void aFileThatEndsInsideQuotesIsKeptApart() throws IOException {
    pair(LOCAL, LOCAL);
    source.put("a.csv", "id,size\n1,\"5 inch\n".getBytes(UTF_8));
    source.put("b.csv", "id,size\n3,\"4\nx\"\n".getBytes(UTF_8));
    source.put("c.csv", "id,size\n5,6\"\n".getBytes(UTF_8));

    Run run = run("cp", "--compact=1MiB", "--csv-header").exits(0);

    assertThat(run.err()).contains("ends inside a quoted field");
    assertThat(target.fileNames()).contains("a.csv").doesNotContain("b.csv", "c.csv");
  }
}
