package dev.barge.acceptance.stores.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.store.Attributes;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.testkit.site.ThirdPartyFileSystem;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.MeteredStore;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A third party's Hadoop file system: how it is found, and what is not taken on trust. */
@Tag("slow")
class FileSystemsTest extends SiteFixture {
  private static final byte[] LARGE = Site.noise((33 << 20) + 5);
  private static final String FEW_TRIES = "-Dbarge.attempts=2";

  private ThirdPartyFileSystem shelf;
  private LocalSite source;

  @BeforeEach
  void makeShelf() throws IOException {
    shelf = new ThirdPartyFileSystem(scratch);
    source = local();
  }

  @Test
  void isFoundInLibjarsOrTheClassPathByItsServiceFileOrItsKey() throws IOException {
    shelf.files("one").with("f");
    String root = shelf.rootSetting();
    String impl = "-Dfs.rack.impl=example.shelf.ShelfFileSystem";

    assertThat(ls(root, "shelf://one/").exits(2).err()).contains("unknown scheme", "--libjars");
    assertThat(ls(root, impl, "rack://one/").exits(2).err())
        .contains("needs the class example.shelf.ShelfFileSystem", "--libjars");
    assertThat(ls(root, "--libjars", ThirdPartyFileSystem.jar(), "shelf://one/").exits(0).out())
        .endsWith(" f\n");
    assertThat(
            ls(root, impl, "--libjars", ThirdPartyFileSystem.jars().toString(), "rack://one/")
                .exits(0)
                .out())
        .endsWith(" f\n");
    Barge withClassPath =
        barge().with("HADOOP_CLASSPATH", "/no/such.jar:" + ThirdPartyFileSystem.jars() + "/*");
    assertCounts(withClassPath.run(command("cp", root, "shelf://one/", source.uri(""))), 1, 0, 0);
  }

  @Test
  void badJarsAndSettingsAreRefusedByName() throws IOException {
    source.put("broken.jar", "not a jar");

    assertThat(ls("--libjars", source.uri("none.jar"), "shelf://one/").exits(2).err())
        .contains("none.jar: no such jar");
    assertThat(ls("--libjars", source.uri("broken.jar"), "shelf://one/").exits(2).err())
        .contains("broken.jar: cannot be read as a jar");
    assertThat(ls("--libjars", "hdfs:///a.jar", "shelf://one/").exits(2).err())
        .contains("takes local files");
    assertThat(ls("-Dfs.x1.impl=java.lang.String", "x1://one/").exits(2).err())
        .contains("is not a Hadoop FileSystem");
    assertThat(ls("-Dfs.barge.join=glue", adopt(shelf.site("")).uri("")).exits(2).err())
        .contains("must be concat, append or none");
  }

  @Test
  void aCopyFromHdfsLoadsNoOtherStore() throws IOException {
    Path log = scratch.resolve("classes.txt");
    Site from = hdfs().with("f");
    Site to = bucket();
    barge()
        .with("BARGE_OPTS", "-Xlog:class+load:file=" + log)
        .launch(command("cp", from.uri(""), to.uri("")))
        .exits(0);

    assertThat(Files.readAllLines(log))
        .anyMatch(line -> line.contains(" dev.barge.store.hadoop.hdfs.HdfsStore "))
        .noneMatch(line -> line.matches(".* dev\\.barge\\.store\\.hadoop\\.(fs|har|webhdfs)\\..*"))
        .noneMatch(line -> line.matches(".* dev\\.barge\\.store\\.(gcs|oci|azure|web)\\..*"));
  }

  @ParameterizedTest
  @CsvSource({
    "'concat,append', concat, concat 3",
    "'concat,append', append, append",
    "'', concat, ''"
  })
  void aLargeFileIsWrittenInTheBestWayThatWorks(String features, String allowed, String expected)
      throws IOException {
    Site target = adopt(shelf.site(features));
    source.put("large", LARGE);

    Run run = cp("-Dfs.barge.join=" + allowed, source.uri(""), target.uri("")).exits(0);

    assertThat(run.err()).contains("read-back");
    assertThat(target.tree("")).containsExactly(entry("large", Site.describe(LARGE)));
    assertThat(shelf.log().stream().filter(line -> line.matches("append|concat 3")).distinct())
        .containsExactlyElementsOf(expected.isEmpty() ? List.of() : List.of(expected));
  }

  @Test
  void aComparableChecksumSparesReadingBackAndGuardsReads() throws IOException {
    Site target = adopt(shelf.site("crc"));
    source.with("file");

    assertThat(cp(source.uri(""), target.uri("")).exits(0).err()).contains("server-crc32c");
    assertThat(shelf.log()).isEmpty();

    shelf.inject("damage-read", 1);
    Site back = local();
    cp(target.uri(""), back.uri("")).exits(0);
    assertThat(shelf.left("damage-read")).isZero();
    assertThat(back.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void aWorkFileThatHasLostItsBlockIsWrittenAgain() throws IOException {
    Site target = adopt(shelf.site(""));
    source.with("f");
    shelf.inject("lose-block", 1);

    assertCounts(cp(source.uri(""), target.uri("")), 1, 0, 0);

    assertThat(shelf.left("lose-block")).isZero();
    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }

  @ParameterizedTest
  @CsvSource({"'', damage-write", "crc, damage-write", "'', refuse-publish", "'', break-publish"})
  void theOldFileOutlivesAFailedReplacement(String features, String fault) throws IOException {
    Site target = adopt(shelf.site(features));
    target.put("f", "old");
    source.put("f", "newer");
    shelf.inject(fault, 100);

    assertCounts(cp(FEW_TRIES, source.uri(""), target.uri("")), 0, 0, 1);

    assertThat(target.tree("")).containsExactly(entry("f", "old"));
  }

  @Test
  void anOldFileIsKeptAndNamedIfAPieceOfTheNewOneCannotBeRemoved() throws IOException {
    Site target = adopt(shelf.site(""));
    target.put("f", "old");
    source.put("f", "newer");
    shelf.inject("break-publish", 1);
    shelf.inject("refuse-delete", 100);

    Run run = cp(FEW_TRIES, source.uri(""), target.uri("")).exits(1);

    String aside = target.leaves("").iterator().next();
    assertThat(run.err()).contains("it is kept as " + target.uri(aside));
    assertThat(target.tree("")).containsEntry(aside, "old");
  }

  @Test
  void aConnectorsOwnMissingFileIsNotTakenForAbsence() throws IOException {
    Site from = adopt(shelf.site("")).with("f");
    shelf.inject("lose-token", 100);

    assertThat(ls(from.uri("f")).exits(2).err())
        .contains("Cannot log in", "/run/token")
        .doesNotContain("no such file");
  }

  @Test
  void everyCallIsMadeAsTheSidesUser() throws IOException {
    Site target = adopt(shelf.site("log-user,crc"));

    barge()
        .with("HADOOP_USER_NAME", "guest")
        .run(command("cp", source.with("d/f").uri(""), target.uri("")))
        .exits(0);

    assertThat(shelf.log()).containsOnly("guest");
  }

  @Test
  void readingBackCountsAsProgress() throws IOException {
    Site target = shelf.site("");
    try (MeteredStore metered = new MeteredStore(target.uri(""), target.settings())) {
      NewFile file = new NewFile("f", 200_000, Attributes.of(null), "0".repeat(16), false);

      metered.store.write(file, Payload.of(Site.noise(200_000)));

      assertThat(metered.received).hasValue(200_000);
    }
  }

  @Test
  void anOldFileThatCannotBePutBackIsNamedAndNotSweptAway() throws IOException {
    Site target = adopt(shelf.site(""));
    target.put("f", "old");
    source.put("f", "newer");
    shelf.inject("refuse-publish", 100);
    shelf.inject("refuse-restore", 100);

    Run run = cp(FEW_TRIES, source.uri(""), target.uri("")).exits(1);
    cp(FEW_TRIES, source.uri(""), target.uri("")).exits(1);

    String aside = target.names().get(0);
    assertThat(run.err()).contains("it is kept as " + target.uri(aside));
    assertThat(target.tree("")).containsExactly(entry(aside, "old"));
  }

  @ParameterizedTest
  @CsvSource({
    "concat, lose-concat-reply",
    "concat, shuffle-concat",
    "concat, lose-publish-reply",
    "append, break-append",
    "append, damage-append"
  })
  void aFaultInALargeFileIsMended(String features, String fault) throws IOException {
    Site target = adopt(shelf.site(features));
    target.put("large", "old");
    source.put("large", LARGE);
    shelf.inject(fault, 1);

    cp(FEW_TRIES, source.uri(""), target.uri("")).exits(0);

    assertThat(shelf.left(fault)).isZero();
    assertThat(target.tree("")).containsExactly(entry("large", Site.describe(LARGE)));
  }

  @Test
  void aFileNeverGoesIntoADirectoryOfItsName() throws IOException {
    Site target = adopt(shelf.site("")).with("x/kept");
    source.with("x");

    assertCounts(cp(source.uri(""), target.uri("")), 0, 0, 1);

    assertThat(target.leaves("")).containsExactly("x/kept");
  }

  @Test
  void moveLeavesADirectoryThatIsNotEmptyAndReportsARefusedDelete() throws IOException {
    Site from = adopt(shelf.site("")).with("d/a", "d/kept.log");

    assertDeleted(mv("--exclude", "*.log", from.uri(""), source.uri("")).exits(0), 1);
    shelf.inject("refuse-delete", 100);
    Run refused = mv(from.uri(""), source.uri("")).exits(1);

    assertThat(refused.err()).contains("did not delete it");
    assertThat(from.leaves("")).containsExactly("d/kept.log");
  }

  @Test
  void mirrorUsesTheTrashWhenThereIsOne() throws IOException {
    Site target = adopt(shelf.site(""));
    source.with("kept");
    for (int i = 0; i < 2; i++) {
      target.with("t/a*");
      assertDeleted(mirror("-Dfs.trash.interval=60", source.uri(""), target.uri("t")).exits(0), 1);
    }

    assertThat(target.leaves("t/")).containsExactly("kept");
    assertThat(target.leaves("user/"))
        .hasSize(2)
        .allMatch(name -> name.matches("[^/]+/\\.Trash/Current/(\\d+/)?t/a\\*"));
  }

  @Test
  void anEditArrivesFromAFileSystemWithNoTimes() throws IOException {
    Site from = adopt(shelf.site("timeless"));
    from.put("f", "AAAA");
    cp(from.uri(""), source.uri("")).exits(0);
    from.put("f", "BBBB");

    cp(from.uri(""), source.uri("")).exits(0);

    assertThat(source.tree("")).containsExactly(entry("f", "BBBB"));
  }
}
