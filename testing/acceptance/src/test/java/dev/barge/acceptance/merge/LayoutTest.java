package dev.barge.acceptance.merge;

import static dev.barge.testkit.store.Site.Type.FAKE;
import static dev.barge.testkit.store.Site.Type.HDFS;
import static dev.barge.testkit.store.Site.Type.LOCAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.Subtree;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With no state, a job still puts no file beside its merged or recompressed self. */
@Tag("slow")
class LayoutTest extends MergeFixture {
  private static final String GROUPED = "--group-by=(x)";

  /** A copy from another machine. */
  private Run copy(String... words) {
    return cp(
        Stream.concat(
                Stream.of("--state-dir=" + scratch.resolve("s" + UUID.randomUUID())),
                Stream.of(words))
            .toArray(String[]::new));
  }

  private String list(String... names) throws IOException {
    return "--files-from=" + Files.write(scratch.resolve("names"), List.of(names));
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "HDFS", "FAKE"})
  void aJobBelowAMergedFileFindsIt(Site.Type type) throws IOException {
    pair(LOCAL, type);
    putNamed("t/a/x1", "t/b/x2");
    run("cp", GROUPED).exits(0);

    assertCounts(copy(source.uri() + "t/a", target.uri() + "t/a"), 0, 1, 0);
    assertCounts(copy(source.uri() + "t/a/x1", target.uri() + "t/a/x1"), 0, 1, 0);
    assertCounts(copy("--codec=gzip", source.uri() + "t/a/x1", target.uri() + "t/a/"), 0, 1, 0);

    assertThat(records()).containsExactly("t/a/x1", "t/b/x2");
    assertThat(marks()).containsExactly("grouped");
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "FAKE"})
  void aListOrAGlobFindsWhatAJobBelowItMerged(Site.Type type) throws IOException {
    pair(LOCAL, type);
    putNamed("a/new", "d1/new", "d2/e/x1", "d2/e/x2", "d2/e/+x3");
    cp(COMPACT, source.uri() + "d2/e", target.uri() + "d2/e").exits(0);

    copy(list("a/new", "d2/e/x1"), source.uri(), target.uri()).exits(0);
    copy(source.uri() + "d*/{new,e/x*}", target.uri()).exits(0);
    copy(source.uri(), target.uri()).exits(0);

    assertThat(records()).hasSize(5).doesNotHaveDuplicates();
  }

  @Test
  void anAtomicJobBelowAMergedFileIsRefusedIfThatHoldsItsFiles() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("a/x1", "b/x2");
    run("cp", GROUPED).exits(0);
    putNamed("c/x3");

    assertThat(copy("--atomic", source.uri() + "a", target.uri() + "a").exits(2).err())
        .contains("x-00000", "--atomic");
    assertCounts(copy("--atomic", source.uri() + "c", target.uri() + "c"), 1, 0, 0);

    assertThat(records()).containsExactly("c/x3", "a/x1", "b/x2");
  }

  @Test
  void aMoveOfPartOfAMergedTreeLeavesWhatTellsOfTheRest() throws IOException {
    pair(LOCAL, LOCAL);
    putNamed("a/x1", "b/x2", "other");
    run("cp", GROUPED).exits(0);
    source.delete("other");

    assertDeleted(mv("--exclude=x*", target.uri(), local().uri("")).exits(0), 1);

    assertCounts(copy(source.uri(), target.uri()), 0, 2, 0);
    assertThat(marks()).containsExactly("grouped");
  }

  @Test
  void aRecordIsFoundInADirectoryOfManyFiles() throws IOException {
    pair(LOCAL, HDFS);
    putNamed("x1", "x2");
    run("cp", COMPACT).exits(0);
    for (String name : serialNames("+", 1001)) {
      target.site.makeDirectory(Subtree.ROOT + name + "/");
    }

    assertCounts(copy(source.uri() + "x1", target.uri()), 0, 1, 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "FAKE"})
  void aJobFindsAMergedFileInADirectoryThatItLeavesOut(Site.Type type) throws IOException {
    pair(LOCAL, type);
    putNamed("a/x1", "b/x2");
    run("cp", GROUPED, "--group-in=first").exits(0);

    assertCounts(copy(source.uri() + "b", target.uri() + "b"), 0, 1, 0);
    assertCounts(copy(COMPACT, source.uri() + "b", target.uri() + "b"), 0, 1, 0);
    assertCounts(copy("--exclude=a/", source.uri(), target.uri()), 0, 1, 0);
    assertCounts(copy(list("b/x2"), source.uri(), target.uri()), 0, 1, 0);

    assertThat(records()).containsExactly("a/x1", "b/x2");
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "FAKE"})
  void noFileGoesBesideItsRecompressedCopy(Site.Type type) throws IOException {
    pair(LOCAL, type);
    putNamed("d/a.log");
    run("cp", "--codec=gzip").exits(0);
    put("d/a.log", "edited\n");

    for (Run run :
        List.of(
            copy(source.uri(), target.uri()),
            copy(source.uri() + "d", target.uri() + "d"),
            copy(source.uri() + "d/a.log", target.uri() + "d/a.log"),
            copy(source.uri() + "d/a.log*", target.uri() + "d/"),
            copy(list("d/a.log"), source.uri(), target.uri()),
            runAfresh("mirror", "--include=*.log"))) {
      assertThat(run.exits(1).err()).contains("readers would see both");
    }

    assertThat(visible()).containsExactly("d/a.log.gz");
    assertThat(marks()).containsExactly("gzip");
  }

  @Test
  void aRecordThatMayNameTheJobsFilesMustBeRead() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("a/x1", "b/x2");
    run("cp", GROUPED).exits(0);
    fake()
        .faults()
        .on(Operation.GET_OBJECT)
        .key(Subtree.ROOT + hidden().get(0))
        .inject(Fault.accessDenied());

    assertThat(copy(GROUPED, source.uri() + "a", target.uri() + "a").exits(2).err())
        .contains("already merged");
    assertThat(copy(source.uri() + "a", target.uri() + "a").exit()).isIn(1, 2);

    assertThat(visible()).containsExactly("x-00000");
  }

  @Test
  void nothingIsMadeBeforeItsMark() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("a", "b");
    refuseUpload(Subtree.ROOT + LAYOUT + "merged");
    refuseUpload(Subtree.ROOT + LAYOUT + "gzip");

    assertThat(List.of(run("cp", COMPACT).exit(), run("cp", "--codec=gzip").exit()))
        .doesNotContain(0);

    assertThat(target.fileNames()).isEmpty();
  }

  @Test
  void aPlainCopyAsksOnceAboutEachDirectoryAboveItAndARerunNotAtAll() throws IOException {
    pair(LOCAL, FAKE);
    putNamed("a/1", "b/2", "c/d/3", "c/.3.crc", "4");

    assertCounts(run("cp"), 5, 0, 0);
    assertThat(looks()).isBetween(1L, 2L);
    fake().requests().clear();
    assertCounts(run("cp"), 0, 5, 0);
    assertThat(looks()).isZero();
  }

  private long looks() {
    return fake().requests().of(Operation.LIST_OBJECTS).stream()
        .filter(request -> request.toString().contains(".barge-"))
        .count();
  }

  /** These bytes are what the last release without marks wrote. */
  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "FAKE"})
  void whatAnEarlierReleaseMadeIsUnderstoodAndGetsItsMarks(Site.Type type) throws IOException {
    pair(LOCAL, type);
    putNamed("a/x1", "b/x2", "z/one");
    put("z/one", "one\n");
    target.site.put(Subtree.ROOT + "x-00000", "a/x1\nb/x2\n");
    target.site.put(
        Subtree.ROOT + ".barge-merged-29f25ff442cbc6caea13da381c0b741e",
        """
        {"bargeMerge":1,"output":"x-00000","size":10,"crc32c":"3b424cbd","way":"text","codec":"none","up":0,"members":2}
        {"name":"a/x1","size":5,"crc32c":"3f279389","crc32":"e64bc1cc","version":"2164485:5:1798908115150:1798908115150591904","origin":"4b463922b878e69d","moved":false}
        {"name":"b/x2","size":5,"crc32c":"43f38be4","crc32":"8ac6e8df","version":"2164516:5:1798908115150:1798908115150591904","origin":"317ed1d89d53b6f1","moved":false}
        """);
    target.put("z/one.gz", HexFormat.of().parseHex(GZIPPED_ONE));

    assertCounts(copy(source.uri() + "a", target.uri() + "a"), 0, 1, 0);
    assertCounts(copy(source.uri() + "b/x2", target.uri() + "b/x2"), 0, 1, 0);
    assertCounts(copy(source.uri() + "z", target.uri() + "z"), 0, 0, 1);
    assertThat(marks()).isEmpty();
    assertCounts(run("cp", GROUPED, "--codec=gzip"), 0, 3, 0);

    assertThat(marks()).containsExactly("grouped", "gzip");
    assertThat(records()).containsExactly("a/x1", "b/x2", "one");
  }

  private static final String GZIPPED_ONE =
      "1f8b0800000000000003cacf4be502000000ffff03009fa817f804000000";

  @Test
  void theNotesOfAnEarlierReleaseCountAsMarks() throws Exception {
    pair(LOCAL, FAKE);
    put("one", "edited\n");
    run("cp", "--exclude=*", "--manifest=" + target.uri() + "_manifest").exits(0);
    target.put("one.gz", HexFormat.of().parseHex(GZIPPED_ONE));
    try (Stream<Path> notes = Files.list(state().resolve("targets"));
        Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + notes.findFirst().orElseThrow());
        PreparedStatement note =
            connection.prepareStatement("INSERT INTO reshaped VALUES (?, 'gzip')")) {
      note.setString(1, Subtree.ROOT);
      note.execute();
    }

    assertCounts(cp(source.uri() + "one", target.uri() + "one"), 0, 0, 1);
  }
}
