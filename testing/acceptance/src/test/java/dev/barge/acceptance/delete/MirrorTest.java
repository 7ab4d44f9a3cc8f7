package dev.barge.acceptance.delete;

import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.objectstore.S3Request;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class MirrorTest extends SiteFixture {
  @ParameterizedTest
  @MethodSource("roundOfStores")
  void theTargetEndsEqualAndItsNeighboursAreUntouched(Site.Type from, Site.Type to)
      throws IOException {
    Site source = site(from).with("a", "d/b", "hollow/");
    Site target =
        site(to)
            .with("logs/a", "logs/d/stale", "logs/old/deep/f", "logs/void/", "logs2/a", "logs.txt");
    Run run = mirror(source.uri(""), target.uri("logs"));
    assertCounts(run, 2, 0, 0);
    assertDeleted(run, 2);
    assertThat(run.count("onlyInTarget")).isZero();
    assertThat(target.tree("logs/")).isEqualTo(source.tree(""));
    assertThat(target.leaves("")).contains("logs2/a", "logs.txt");
    assertStable(source.uri(""), target, "logs");
  }

  @ParameterizedTest
  @MethodSource("roundOfStores")
  void aDirectoryThatWasEmptiedStays(Site.Type from, Site.Type to) throws IOException {
    Site source = site(from).with("a", "emptied/");
    Site target = site(to).with("dst/emptied/f");
    assertDeleted(mirror(source.uri(""), target.uri("dst")).exits(0), 1);
    assertThat(target.leaves("dst/")).containsOnly("a", "emptied/");
    assertStable(source.uri(""), target, "dst");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void everyKindOfMarkerInTheSourceKeepsItsDirectory(Site.Type type) throws IOException {
    Site source = bucket().with("slash/", "slash/f", "old/f", "bare/f");
    for (String marker : List.of("old_$folder$", "lone_$folder$", "bare")) {
      source.put(marker, "");
    }
    Site target = site(type);
    assertDeleted(mirror(source.uri(""), target.uri("dst")).exits(0), 0);
    assertThat(target.names()).anyMatch(name -> name.startsWith("dst/lone"));
    assertStable(source.uri(""), target, "dst");
  }

  @Test
  void aFileThatIsOpenInTheTargetStays() throws IOException {
    HdfsSite target = hdfs();
    try (OutputStream writer =
        Servers.hdfs().fileSystem().create(new org.apache.hadoop.fs.Path(target.absolute("log")))) {
      assertDeleted(mirror(local().with("a").uri(""), target.uri("")).exits(1), 0);
      writer.write('!');
    }

    assertThat(target.tree("")).containsEntry("log", "!");
  }

  @Test
  void onlyFailedAlsoDeletesWhatAFailureHeldBack() throws IOException {
    Site source = local().with("d/f");
    Site target = bucket().with("d/stale");
    refuseUpload("d/f");
    mirror(source.uri(""), target.uri("")).exits(1);
    fake().faults().clear();

    mirror("--only-failed", source.uri(""), target.uri("")).exits(0);

    assertThat(target.names()).containsOnly("d/f");
  }

  @Test
  void aMarkerInTheTargetGoesOnlyWithItsDirectory() throws IOException {
    Site source = local().with("kept/f", "now-a-file");
    Site target = bucket().with("kept/", "gone/", "gone/f");
    for (String directory : List.of("kept", "gone", "now-a-file")) {
      target.put(directory + "_$folder$", "");
    }
    assertDeleted(mirror(source.uri(""), target.uri("")).exits(0), 1);
    assertThat(target.names()).containsOnly("kept/", "kept/f", "kept_$folder$", "now-a-file");
    assertStable(source.uri(""), target, "");
  }

  @ParameterizedTest
  @MethodSource("roundOfStores")
  void aFileReplacesADirectoryAndTheReverse(Site.Type from, Site.Type to) throws IOException {
    Site source = site(from).with("t/_SUCCESS", "t/file", "t/dir/a", "t/dir/sub/b", "t/hollow/");
    for (String option : List.of("-Dbarge.concurrency.max=1", "-v")) {
      Site target = site(to).with("t/file/a", "t/file/sub/b", "t/file/void/", "t/dir", "t/hollow");
      Run run = mirror(option, source.uri(""), target.uri(""));
      assertCounts(run, 4, 0, 0);
      assertDeleted(run, 4);
      assertThat(target.tree("")).isEqualTo(source.tree(""));
    }
  }

  @Test
  void aSuccessMarkerWaitsForWhatWasInTheWay() throws IOException {
    Site source = local().with("_SUCCESS", "t/dir/a", "t/file");
    Site target = bucket().with("t/dir", "t/file/a");
    assertCounts(mirror("--max-delete=0", source.uri(""), target.uri("")), 0, 0, 3);
    assertThat(target.leaves("")).containsOnly("t/dir", "t/file/a");

    assertCounts(mirror(source.uri(""), target.uri("")), 3, 0, 0);
    assertThat(fake().requests().of(PUT_OBJECT)).extracting(S3Request::key).endsWith("_SUCCESS");
  }

  @ParameterizedTest
  @EnumSource(names = {"EMPTY_PAGES", "SHUFFLED_LISTINGS", "LATE_DISORDER"})
  void oddListingsDeleteOnlyWhatIsStale(Quirk quirk) throws IOException {
    List<String> names =
        List.of("a 0999", "a 1000", "a 1001", "a-b", "a.b", "a/b", "a0", "\uff5e", "\ud83d\ude00");
    fake().enable(quirk);
    fake().pageSize(2);
    for (List<Site> sides :
        List.<List<Site>>of(
            List.of(bucket(), local()), List.of(local(), bucket()), List.of(bucket(), bucket()))) {
      Site source = sides.get(0).with("", names);
      Site target =
          sides.get(1).with("", names).with("", serialNames("a/stale", 10)).with("\uff5f");
      assertDeleted(mirror(source.uri(""), target.uri("")).exits(0), 11);
      assertThat(target.tree("")).isEqualTo(source.tree(""));
    }
  }

  @Test
  void linksInTheTargetAreDeletedAndNotFollowed() throws Exception {
    LocalSite site = local();
    site.with("src/a", "dst/", "outside/f");
    site.shell("ln -s ../outside dst/link && ln -s nowhere dst/dangling");
    assertDeleted(mirror(site.uri("src"), site.uri("dst")).exits(0), 2);
    assertThat(site.leaves("")).containsOnly("src/a", "dst/a", "outside/f");
  }

  @Test
  void severalNamesOfOneStaleFileAllGo() throws Exception {
    LocalSite site = local();
    site.with("src/a", "dst/stale");
    site.shell("for i in $(seq 100); do ln dst/stale dst/link$i; done");
    assertDeleted(mirror("--max-delete=unlimited", site.uri("src"), site.uri("dst")).exits(0), 101);
    assertThat(site.leaves("dst/")).containsOnly("a");
  }

  private void assertStable(String source, Site target, String directory) throws IOException {
    List<String> before = target.names();
    Run again = mirror("-v", source, target.uri(directory)).exits(0);
    assertThat(again.err()).doesNotContainPattern("(?m)^(copy|replace|delete|mkdir|rmdir) ");
    assertThat(target.names()).containsExactlyInAnyOrderElementsOf(before);
  }
}
