package dev.barge.acceptance.stores.hadoop;

import static dev.barge.testkit.HdfsRouter.Release.V3_3;
import static dev.barge.testkit.HdfsRouter.Release.V3_4;
import static dev.barge.testkit.site.Federation.PAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.store.Attributes;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Providers;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.testkit.HdfsRouter.Release;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.Federation;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where real routers differ from a NameNode. */
@Tag("slow")
class RouterTest extends SiteFixture {
  private static final String REPORT = "\u62a5\u544a.csv";

  /** Empty files are quick to make. */
  private static void touch(Site site, List<String> names) throws IOException {
    for (String name : names) {
      site.put(name, "");
    }
  }

  @ParameterizedTest
  @CsvSource({"hdfs,single", "viewfs,single", "webhdfs,single", "hdfs,hash_all", "webhdfs,random"})
  void aListingThatAnOldRouterCutsFailsAndNothingIsDeleted(String scheme, String mount)
      throws IOException {
    HdfsSite real = Federation.site(V3_3, mount);
    touch(real, serialNames("f", 3 * PAGE));
    real.with(REPORT);
    Site source = adopt(Federation.by(scheme, V3_3, real));
    Site target = local().with(REPORT);

    Run run = mirror(source.uri(""), target.uri(""));

    assertThat(target.names()).contains(REPORT);
    assertThat(run.exits(2).err()).contains("leaves names out", "3.4");
    cp(source.uri(""), local().uri("")).exits(2);
  }

  @Test
  void aNameThatIsLeftOutInTheMiddleIsNoticedToo() throws IOException {
    HdfsSite site = Federation.site(V3_3, "single");
    touch(site, serialNames("a", PAGE + 5));
    touch(site, serialNames("b", 2 * PAGE));
    site.with("b" + REPORT);

    assertThat(cp(site.uri(""), local().uri("")).exits(2).err()).contains("leaves names out");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs"})
  void whatHadoopsShellListsThroughAnOldRouterIsCopied(String scheme) throws IOException {
    HdfsSite real = Federation.site(V3_3, "single");
    List<String> names = serialNames("f", PAGE / 2);
    real.with("", names).with(REPORT, "\u00e9/f");
    for (String name : names) {
      Federation.subcluster(0)
          .fileSystem()
          .setReplication(new Path(real.absolute(name)), (short) 3);
    }
    Site target = local();

    assertCounts(cp(adopt(AliasSite.by(scheme, real)).uri(""), target.uri("")), 17, 0, 0);

    assertThat(target.tree("")).isEqualTo(real.tree(""));
  }

  @Test
  void aNameThatAnOldRouterListsTwiceIsCopiedOnce() throws IOException {
    HdfsSite site = Federation.site(V3_3, "hash_all");
    touch(Federation.part(site, 0), serialNames("a\u62a5", PAGE + 1));
    touch(Federation.part(site, 1), List.of("ab", "b"));

    assertCounts(cp(site.uri(""), local().uri("")), PAGE + 3, 0, 0);
  }

  @ParameterizedTest
  @CsvSource({"hdfs,V3_3", "hdfs,V3_4", "viewfs,V3_3", "webhdfs,V3_4"})
  void pagesOfDirectoriesThatEverySubclusterHasAreWhole(String scheme, Release release)
      throws IOException {
    HdfsSite real = Federation.site(release, "hash_all");
    for (String name : serialNames("day=", 2 * PAGE + 7)) {
      real.makeDirectory(name);
    }
    real.with("_SUCCESS", release == V3_4 ? REPORT : "report.csv");
    Site target = local();

    cp(adopt(Federation.by(scheme, release, real)).uri(""), target.uri("")).exits(0);

    assertThat(target.tree("")).hasSize(2 * PAGE + 9).isEqualTo(real.tree(""));
  }

  @ParameterizedTest
  @CsvSource({"hdfs,V3_3", "viewfs,V3_4"})
  void theFilesOfASubclusterThatIsDownAreNotTakenForDeleted(String scheme, Release release)
      throws IOException {
    HdfsSite real = Federation.site(release, "hash_all");
    Federation.part(real, 0).with("a", "b");
    Federation.part(real, 1).with("c");
    Site source = adopt(AliasSite.by(scheme, real));
    Site target = local().with("a", "b", "c");
    MiniDFSCluster down = Federation.subcluster(1).cluster();

    down.shutdownNameNode(0);
    Run run;
    Run lookUp;
    try {
      run = mirror("-Dbarge.attempts=1", source.uri(""), target.uri(""));
      lookUp = ls("-Dbarge.attempts=1", source.uri("c"));
    } finally {
      down.restartNameNode(0);
    }

    assertThat(target.leaves("")).contains("c");
    assertThat(run.exits(2).err()).contains("subcluster");
    assertThat(lookUp.exits(2).err()).contains("subcluster");
  }

  @ParameterizedTest
  @CsvSource({
    "hdfs,V3_3,hash_all",
    "hdfs,V3_4,random",
    "viewfs,V3_4,hash_all",
    "webhdfs,V3_3,random",
    "webhdfs,V3_4,hash_all"
  })
  void aReplacedFileLeavesNoOldCopyInAnotherSubcluster(String scheme, Release release, String mount)
      throws IOException {
    HdfsSite real = Federation.site(release, mount);
    Site source = local().with("", serialNames("new", 8));
    for (String name : serialNames("new", 8)) {
      real.put(name, "old");
    }
    for (String name : serialNames("was-empty", 4)) {
      real.put(name, "");
      source.with(name);
    }
    Site target = adopt(Federation.by(scheme, release, real));

    assertCounts(cp("--overwrite", source.uri(""), target.uri("")), 12, 0, 0);

    Map<String, String> first = Federation.part(real, 0).tree("");
    Map<String, String> both = new TreeMap<>(Federation.part(real, 1).tree(""));
    assertThat(first.keySet()).noneMatch(both::containsKey);
    both.putAll(first);
    assertThat(both).isEqualTo(source.tree(""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs", "webhdfs"})
  void replacingAFileNeedsNoRightToReadIt(String scheme) throws IOException {
    HdfsSite real = Federation.site(V3_4, "single");
    real.setMode("", "777");
    real.put("f", "old");
    real.setMode("f", "600");
    Site source = local().with("f");
    Site target = adopt(Federation.by(scheme, V3_4, real));

    Run run =
        barge()
            .with("HADOOP_USER_NAME", "guest")
            .run(command("cp", "--overwrite", source.uri(""), target.uri("")));

    assertCounts(run, 1, 0, 0);
    assertThat(real.tree("")).isEqualTo(source.tree(""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs", "webhdfs"})
  void aLargeFileArrivesThoughItsChunksAreInTwoSubclusters(String scheme) throws IOException {
    HdfsSite real = Federation.site(V3_4, "random");
    Site source = local();
    source.put("large", Site.noise((80 << 20) + 1));

    assertCounts(cp(source.uri(""), adopt(Federation.by(scheme, V3_4, real)).uri("")), 1, 0, 0);

    assertThat(real.tree("")).isEqualTo(source.tree(""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs"})
  void filesOfOneIdInTwoSubclustersAreNotMixedUp(String scheme) throws IOException {
    HdfsSite real = Federation.site(V3_4, "random");
    Site source = local().with("", serialNames("f", 60));
    touch(source, serialNames("empty", 30));
    Site target = adopt(AliasSite.by(scheme, real));
    long id = Federation.skipFileIds(Federation.subcluster(1), 0);
    Federation.skipFileIds(Federation.subcluster(0), id);

    Run run = cp(source.uri(""), target.uri(""));
    Federation.skipFileIds(Federation.subcluster(1), id + Federation.FILE_IDS_APART);

    assertCounts(run, 90, 0, 0);

    assertThat(real.tree("")).isEqualTo(source.tree(""));
    assertCounts(cp(target.uri(""), local().uri("")), 90, 0, 0);
  }

  @Test
  void anotherFileWithTheWorkFilesIdIsNotTakenForTheCopy() throws IOException {
    HdfsSite site = Federation.site(V3_4, "random");
    Settings settings = new Settings(Map.of(), Map.of(), Map.of(), new Secrets());
    Location location = Location.parse(site.uri(""), settings.secrets());
    long id = Federation.skipFileIds(Federation.subcluster(1), 0);

    try (Store store = Providers.of(location, settings).open(location, settings)) {
      // Chance chooses the work file's subcluster.
      for (String name : serialNames("f", 24)) {
        id += 10;
        Federation.skipFileIds(Federation.subcluster(0), id);
        Federation.skipFileIds(Federation.subcluster(1), id);
        Federation.part(site, 0).put(name, "theirs");
        String path = store.resolve(location.path()) + "/" + name;
        NewFile ours =
            new NewFile(path, 1, Attributes.of(null), "0".repeat(16), false, Precondition.ABSENT);

        assertThatThrownBy(() -> store.write(ours, Payload.of(new byte[1])))
            .isInstanceOf(StoreException.class);
      }
    } finally {
      Federation.skipFileIds(Federation.subcluster(1), id + Federation.FILE_IDS_APART);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs", "webhdfs"})
  void aLockIsNeverMissingWhileItIsRenewed(String scheme) throws IOException {
    HdfsSite site = Federation.site(V3_4, "random");
    site.with(Names.LOCKS + "lock");
    Site alias = Federation.by(scheme, V3_4, site);
    Settings settings = new Settings(Map.of(), alias.settings(), Map.of(), new Secrets());
    Location location = Location.parse(alias.uri(""), settings.secrets());
    List<String> before = Federation.part(site, 0).names();

    try (Store store = Providers.of(location, settings).open(location, settings)) {
      String lock = store.resolve(location.path()) + "/" + Names.LOCKS + "lock";
      for (int i = 0; i < 8; i++) {
        store.write(
            new NewFile(lock, 1, Attributes.of(null), "0".repeat(16), false),
            Payload.of(new byte[] {(byte) i}));

        // Only inside one subcluster does a rename replace a file in one step.
        assertThat(Federation.part(site, 0).names()).isEqualTo(before);
        assertThat(site.bytes(Names.LOCKS + "lock")).containsExactly(i);
      }
    }
  }

  @Test
  void filesGoIntoADirectoryThatOneSubclusterLacks() throws IOException {
    HdfsSite site = Federation.site(V3_4, "hash_all");
    Federation.part(site, 0).with("d/");
    Federation.part(site, 0).setMode("d", "700");
    Site source = local().with("d/", serialNames("f", 12));

    assertCounts(cp(source.uri(""), site.uri("")), 12, 0, 0);

    assertThat(site.tree("")).isEqualTo(source.tree(""));
    assertThat(site.mode("d")).isEqualTo("700");
  }

  @Test
  void aDirectoryThatKeepsAFileStaysInEverySubcluster() throws IOException {
    HdfsSite site = Federation.site(V3_4, "hash_all");
    site.with("d/moved");
    Federation.part(site, 0).with("d/kept");

    assertDeleted(mv("--exclude=kept", site.uri(""), local().uri("")).exits(0), 1);

    assertThat(Federation.part(site, 1).names()).containsExactly("d/");
  }
}
