package dev.barge.acceptance.stores.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.store.Entry;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.MeteredStore;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A mount table over the real HDFS. */
@Tag("slow")
class ViewTest extends SiteFixture {
  private static final String TABLE = "-Dfs.viewfs.mounttable.t.";

  private HdfsSite hdfs;

  @BeforeEach
  void fill() throws IOException {
    hdfs = hdfs();
    hdfs.with("data/f", "data/deep/er/g", "other/h");
  }

  private String[] withMounts(String command, String from, String to) {
    return command(
        command,
        TABLE + "link./top/data=" + hdfs.uri("data"),
        TABLE + "link./top/other=" + hdfs.uri("other"),
        TABLE + "link./inner=" + hdfs.uri("data/deep/er"),
        from.startsWith("/") ? "viewfs://t" + from : hdfs.uri(from),
        to.startsWith("/") ? "viewfs://t" + to : hdfs.uri(to));
  }

  @ParameterizedTest
  @CsvSource({
    "mv, /top/data, data",
    "mv, data/f, /top/data/f",
    "mirror, data, /top/data/deep",
    "mirror, data/deep, /top/data",
    // The way up from the mount point does not lead to the target.
    "mirror, /inner, data",
    "mv, data, /inner",
    "mirror, /inner, /top/data",
    // The overlap is in a mount below the directory that is named.
    "mirror, /top, other",
    "mirror, other, /top"
  })
  void anOverlapUnderTwoNamesIsRefused(String command, String from, String to) throws IOException {
    Map<String, String> before = hdfs.tree("");

    Run run = barge().run(withMounts(command, from, to));

    assertThat(run.exits(2).err()).contains("overlap");
    assertThat(hdfs.tree("")).isEqualTo(before);
  }

  @Test
  void filesMoveBetweenMountsAndUpWithinOne() throws IOException {
    assertDeleted(barge().run(withMounts("mv", "/top/other", "/top/data/new")).exits(0), 1);
    assertDeleted(barge().run(withMounts("mv", "/top/data/new", "/top/data")).exits(0), 1);

    assertThat(hdfs.leaves(""))
        .containsExactly("data/deep/er/g", "data/f", "data/h", "data/new/", "other/");
  }

  @Test
  void theTablesOwnDirectoriesAreReadButNotWritten() throws IOException {
    assertCounts(barge().run(withMounts("cp", "/top", "copy")), 3, 0, 0);
    Run run = barge().run(withMounts("cp", "other", "/top"));

    assertThat(hdfs.leaves("copy/")).containsExactly("data/deep/er/g", "data/f", "other/h");
    assertThat(run.exits(1).err()).contains("Write below a mount point");
  }

  @Test
  void aMissingTableIsNamedWithItsSetting() {
    assertThat(ls("viewfs://t/").exits(2).err())
        .contains("has no mount table", "fs.viewfs.mounttable.t.link.");
  }

  @Test
  void layoutsThatAMixedViewCannotKeepAreNamed() {
    String[] mixed = {TABLE + "link./h=" + hdfs.uri(""), TABLE + "link./disk=" + scratch.toUri()};

    Run run = cp("--preserve", mixed[0], mixed[1], "viewfs://t/h/other", "viewfs://t/h/copy");

    assertThat(run.exits(0).err()).containsPattern("Not preserved.*view.*replication");
  }

  @Test
  void aFallbackIsWrittenToAndMirroredWithItsTrash() throws IOException {
    Site source = local().with("a");
    String fallback = TABLE + "linkFallback=" + hdfs.uri("data");
    String trash = "-Ddfs.user.home.dir.prefix=" + hdfs.absolute("home");
    String mount = TABLE + "link./m=" + hdfs.uri("other");

    Run run =
        mirror(fallback, mount, trash, "-Dfs.trash.interval=60", source.uri(""), "viewfs://t/deep");

    assertDeleted(run.exits(0), 1);
    assertThat(hdfs.leaves("data/")).containsExactly("deep/a", "f");
    assertThat(hdfs.leaves("home/")).singleElement().asString().endsWith("/data/deep/er/g");
    assertThat(mirror(fallback, mount, hdfs.uri("other"), "viewfs://t/").exits(2).err())
        .contains("overlap");
  }

  @Test
  void aSmallFileTakesNoMoreCallsThanInHdfsItself() throws IOException {
    Site source = local().with("", serialNames("f", 20));
    Site view = adopt(AliasSite.view(hdfs));

    Run up = cp(source.uri(""), view.uri("viewed")).exits(0);
    Run down = cp(view.uri("viewed"), local().uri("")).exits(0);

    assertThat(up.err()).contains("datanode-crc");
    assertThat(up.count("targetRequests") / 20).isEqualTo(5);
    assertThat(down.count("sourceRequests") / 20).isLessThan(2);
  }

  @Test
  void aFileThatIsReopenedAfterItWasListedCountsAsChanged() throws IOException {
    Site view = AliasSite.view(hdfs);
    try (MeteredStore metered = new MeteredStore(view.uri(""), view.settings())) {
      Entry file = metered.store.stat("top/mount/other/h");
      metered.store.confirmUnchanged(file);
      try (FSDataOutputStream unused =
          Servers.hdfs()
              .fileSystem()
              .append(new org.apache.hadoop.fs.Path(hdfs.absolute("other/h")))) {
        assertThatThrownBy(() -> metered.store.confirmUnchanged(file))
            .hasMessageContaining("still open");
      }
    }
  }

  @Test
  void anOpenFileIsNeitherCopiedNorMoved() throws IOException {
    Site target = local();
    try (FSDataOutputStream open =
        Servers.hdfs()
            .fileSystem()
            .append(new org.apache.hadoop.fs.Path(hdfs.absolute("other/h")))) {
      open.write(1);
      open.hflush();

      Site view = adopt(AliasSite.view(hdfs));
      Run run = mv(view.uri("other"), target.uri(""));

      assertThat(run.exits(1).err()).contains("still open for writing");
    }
    assertThat(target.names()).isEmpty();
    assertThat(hdfs.leaves("other/")).containsExactly("h");
  }
}
