package dev.barge.acceptance.preserve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.HdfsTree;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.site.ThirdPartyFileSystem;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Times and --preserve through WebHDFS, a view and a third party's file system. */
@Tag("slow")
class PreserveInVolumesTest extends PreserveFixture {
  private static final FileTime OLD = FileTime.fromMillis(HdfsTree.OLD_MILLIS);

  private String through(String scheme, HdfsTree tree, String name) {
    String path = tree.path(name).toUri().getPath();
    return scheme.equals("viewfs")
        ? "viewfs://t" + path
        : "webhdfs://127.0.0.1:" + AliasSite.webPort() + path;
  }

  private static String mounts() {
    return "-Dfs.viewfs.mounttable.t.linkFallback=" + Servers.hdfs().uri() + "/";
  }

  private LocalSite oldFile(String content) throws IOException {
    LocalSite site = local();
    site.put("d/f", content);
    Files.setLastModifiedTime(site.path("d/f"), OLD);
    return site;
  }

  private void assertLedgerKnows(String from, String to, int files) throws IOException {
    Path report = scratch.resolve("report.csv");
    assertCounts(cp(mounts(), "--report=" + report, from, to), 0, files, 0);
    assertThat(Files.readAllLines(report)).filteredOn(row -> row.contains("ledger")).hasSize(files);
  }

  @ParameterizedTest
  @ValueSource(strings = {"webhdfs", "viewfs"})
  void aFileInHdfsKeepsItsTimeUnasked(String scheme) throws IOException {
    LocalSite source = oldFile("small");
    source.put("large", Site.noise(17 << 20));
    Files.setLastModifiedTime(source.path("large"), OLD);
    HdfsTree tree = new HdfsTree();

    cp(mounts(), source.uri(""), through(scheme, tree, "dst")).exits(0);

    assertThat(tree.status("dst/d/f").getModificationTime()).isEqualTo(OLD.toMillis());
    assertThat(tree.status("dst/large").getModificationTime()).isEqualTo(OLD.toMillis());
    assertLedgerKnows(source.uri(""), through(scheme, tree, "dst"), 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"webhdfs", "viewfs"})
  void nothingIsInheritedAndWhatTheSourceLosesGoes(String scheme) throws IOException {
    HdfsTree tree = HdfsTree.varied();
    tree.acl("", "default:user:mallory:rwx");
    String[] job = {ALL, mounts(), through(scheme, tree, "src"), through(scheme, tree, "dst")};
    assertCounts(cp(job), 5, 0, 0);
    assertThat(tree.describe("dst")).isEqualTo(tree.describe("src"));

    tree.files.removeXAttr(tree.path("src/plain"), "user.note");
    tree.files.removeAcl(tree.path("src/shared/acl"));
    tree.files.removeAcl(tree.path("src/shared"));
    tree.files.setReplication(tree.path("src/laid out"), (short) 1);
    tree.files.setTimes(tree.path("src/locked/_SUCCESS"), 5000, -1);

    assertUpdated(cp(job), 4, 1);
    assertThat(tree.describe("dst")).isEqualTo(tree.describe("src"));
    assertUpdated(cp(job), 0, 0);
  }

  @ParameterizedTest
  @CsvSource({
    "times, 0, true",
    "'times,copying-rename', 0, true",
    "'', 0, false",
    "times, 9, false"
  })
  void aConnectorKeepsTheTimeIfItCanAndAnEditStillShows(String features, int refusals, boolean kept)
      throws IOException {
    ThirdPartyFileSystem shelf = new ThirdPartyFileSystem(scratch);
    Site target = adopt(shelf.site(features));
    shelf.inject("refuse-times", refusals);
    Site source = oldFile("AAAA");

    cp(source.uri(""), target.uri("")).exits(0);

    assertThat(Files.getLastModifiedTime(shelf.files("one").path("d/f")).equals(OLD))
        .isEqualTo(kept);
    assertLedgerKnows(source.uri(""), target.uri(""), 1);
    target.put("d/f", "BBBB");
    assertCounts(cp("--replace-conflicts", source.uri(""), target.uri("")), 1, 0, 0);
  }

  @Test
  void aReplacementOfTheSameLengthAndTimeShowsToTheNextJob() throws IOException {
    Site between = adopt(new ThirdPartyFileSystem(scratch).site("times"));
    Site target = local();
    for (String content : new String[] {"AAAA", "BBBB"}) {
      cp(oldFile(content).uri(""), between.uri("")).exits(0);
      cp(between.uri(""), target.uri("")).exits(0);

      assertThat(target.tree("")).containsExactly(entry("d/f", content));
    }
  }

  @Test
  void aConnectorKeepsModesAndTimesOfFilesAndDirectories() throws IOException {
    ThirdPartyFileSystem shelf = new ThirdPartyFileSystem(scratch);
    Site target = adopt(shelf.site("times,copying-rename"));
    LocalSite source = oldFile("text");
    LocalSite back = local();
    Files.setLastModifiedTime(source.path("d"), OLD);
    String asked = "--preserve=mode,times,xattr";
    for (String mode : new String[] {"777", "710"}) {
      source.setMode("d", mode);
      source.setMode("d/f", mode);

      cp(asked, source.uri(""), target.uri("t")).exits(0);
      cp(asked, target.uri("t"), back.uri("")).exits(0);

      for (String name : new String[] {"d", "d/f"}) {
        assertThat(back.mode(name)).isEqualTo(mode);
        assertThat(Files.getLastModifiedTime(back.path(name))).isEqualTo(OLD);
      }
    }
    assertUpdated(cp(asked, source.uri(""), target.uri("t")), 0, 0);
  }

  @ParameterizedTest
  @CsvSource({"owner, plain", "group, plain", "times, plain", "xattr, plain", "acl, shared/acl"})
  void whatAConnectorIgnoresOrLacksFailsByName(String attribute, String name) throws IOException {
    Site target = adopt(new ThirdPartyFileSystem(scratch).site(""));
    String source = HdfsTree.varied().uri("src");

    assertFailsOn(cp("--preserve=" + attribute, source, target.uri("t")), name, attribute);

    assertThat(target.leaves("t/")).doesNotContain(name);
    assertThat(cp("--preserve=replication", source, target.uri("t")).exits(2).err())
        .contains("cannot keep replication");
  }
}
