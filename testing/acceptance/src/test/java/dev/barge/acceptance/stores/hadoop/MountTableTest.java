package dev.barge.acceptance.stores.hadoop;

import static dev.barge.testkit.site.AliasSite.OVERLOAD_SCHEME;
import static dev.barge.testkit.site.AliasSite.VIEW_DFS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.acceptance.support.SnapshotDirectory;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code hdfs:} URIs on a site whose {@code fs.hdfs.impl} puts a mount table behind them. */
@Tag("slow")
class MountTableTest extends SiteFixture {
  private static final String TABLE = "fs.viewfs.mounttable.127.0.0.1.";

  private static String link(HdfsSite shownAt) {
    return TABLE + "link." + shownAt.absolute("data");
  }

  @ParameterizedTest
  @ValueSource(strings = {OVERLOAD_SCHEME, VIEW_DFS})
  void aMountHidesWhatWasLeftBehindUnderItsPath(String type) throws IOException {
    HdfsSite old = hdfs();
    old.with("data/left behind", "other/f");
    Site mounted = hdfs().with("current");
    Map<String, String> settings =
        Map.of(
            "fs.hdfs.impl",
            type,
            link(old),
            mounted.uri(""),
            TABLE + "linkFallback",
            Servers.hdfs().uri() + "/");
    adopt(new AliasSite(old, old.uri(""), settings));
    Site copy = local();

    cp(local().with("new").uri(""), old.uri("data")).exits(0);
    cp(old.uri(""), copy.uri("")).exits(0);

    assertThat(mounted.leaves("")).containsExactly("current", "new");
    assertThat(copy.leaves("")).containsExactly("data/current", "data/new", "other/f");
    assertThat(old.leaves("data/")).containsExactly("left behind");
    assertThat(mv(old.uri("data"), mounted.uri("")).exits(2).err()).contains("overlap");
  }

  @Test
  void theNewestFileOfTheTableIsLoaded() throws IOException {
    HdfsSite old = hdfs();
    old.with("data/left behind");
    Path tables = Files.createDirectory(scratch.resolve("tables"));
    for (String version : new String[] {"1", "2"}) {
      HadoopConfDir.write(tables, Map.of(link(old), hdfs().with("in " + version).uri("")));
      Files.move(tables.resolve("core-site.xml"), tables.resolve("table." + version + ".xml"));
    }

    Run run =
        ls(
            "-Dfs.hdfs.impl=" + OVERLOAD_SCHEME,
            "-Dfs.viewfs.mounttable.path=" + tables.toUri(),
            old.uri("data/"));

    assertThat(run.exits(0).out()).contains("in 2").doesNotContain("in 1", "left behind");
  }

  @Test
  void aClusterWithoutMountsKeepsItsSnapshots() throws IOException {
    SnapshotDirectory source = new SnapshotDirectory(hdfs()).with("f");

    assertCounts(
        mirror("-Dfs.hdfs.impl=" + VIEW_DFS, "--snapshot", source.uri(), local().uri("")), 1, 0, 0);
  }

  @Test
  void anyOtherClassIsNotBypassed() throws IOException {
    assertThat(ls("-Dfs.hdfs.impl=example.Shim", hdfs().uri("")).exits(2).err())
        .contains("example.Shim", "--libjars");
  }
}
