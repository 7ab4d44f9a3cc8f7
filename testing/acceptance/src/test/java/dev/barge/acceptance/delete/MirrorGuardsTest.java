package dev.barge.acceptance.delete;

import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.LIST_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a mirror must not delete. */
@Tag("slow")
class MirrorGuardsTest extends SiteFixture {
  @Test
  void aFileThatCannotBeLookedAtDoesNotCountAsDeleted() throws IOException {
    Site target = bucket().with("dst/stale");
    fake()
        .faults()
        .onAnything()
        .where(
            request ->
                request.key().equals("dst/stale")
                    || request.parameter("prefix").equals("dst/stale"))
        .inject(Fault.accessDenied());

    assertDeleted(mirror(local().with("a").uri(""), target.uri("dst")).exits(1), 0);
  }

  @Test
  void anExcludeByFullPathIsRefused() throws IOException {
    Site target = local().with("keep/k");

    Run run = mirror("--exclude", target.uri("keep"), local().with("a").uri(""), target.uri(""));

    assertThat(run.exits(2).err()).contains("patterns apply to names below it");
    assertThat(target.leaves("")).containsOnly("keep/k");
  }

  @ParameterizedTest
  @CsvSource({
    "/dst/keep,names below it",
    "s3a://data/dst/keep,names below it",
    "hdfs:///src/keep,names below it",
    "keep\\k,Write / between"
  })
  void anExcludeInAnotherNotationIsRefused(String glob, String reason) throws IOException {
    Site target = bucket().with("dst/keep/k");
    Path list = Files.writeString(Path.of(local().uri("excludes")), glob + "\r\n");
    String source = local().with("a").uri("");

    for (List<String> option :
        List.of(List.of("--exclude", glob), List.of("--exclude-from", list.toString()))) {
      assertThat(mirror(option.get(0), option.get(1), source, target.uri("dst")).exits(2).err())
          .contains(reason);
    }
    assertThat(target.leaves("")).containsOnly("dst/keep/k");
  }

  @Test
  void anExcludeMayStartLikeTheTargetWhereThatIsAName() throws IOException {
    Site target = bucket().with("dst/dst/k", "dst/stale");

    mirror(
            "--exclude",
            "/dst/k",
            "--exclude",
            "a\\\\b",
            "--max-delete=1",
            local().with("a").uri(""),
            target.uri("dst"))
        .exits(0);

    assertThat(target.leaves("")).containsOnly("dst/a", "dst/dst/k");
  }

  @Test
  void nothingIsDeletedAfterAPageOfTheListingFails() throws IOException {
    Site source = bucket().with("", serialNames("f", 30));
    Site target = local().with("", serialNames("f", 30)).with("a-stale", "z-stale");
    fake().pageSize(10);
    fake()
        .faults()
        .on(LIST_OBJECTS)
        .where(
            request ->
                !(request.parameter("continuation-token") + request.parameter("start-after"))
                    .isEmpty())
        .inject(Fault.internalError());
    Run run = mirror("-Dbarge.attempts=2", source.uri(""), target.uri("")).exits(1);
    assertThat(run.err()).contains(source.uri(""), "nothing was deleted");
    assertThat(target.names()).hasSize(32);
  }

  @Test
  void nothingIsDeletedIfADirectoryIsUnreadable() throws IOException {
    HdfsSite source = hdfs();
    source.with("a", "d/closed/f");
    source.setMode("d/closed", "700");
    Site target = local().with("d/closed/f", "stale");
    Run run =
        barge()
            .with("HADOOP_USER_NAME", "guest")
            .launch(command("mirror", source.uri(""), target.uri("")));
    assertThat(run.exits(1).err()).contains(source.uri("d/closed/"), "Nothing was deleted");
    assertThat(target.leaves("")).containsOnly("a", "d/closed/f", "stale");
  }

  @ParameterizedTest
  @MethodSource("roundOfStores")
  void emptyingATargetTakesItsOwnOption(Site.Type from, Site.Type to) throws IOException {
    Site source = site(from).with("empty/", "hollow/only/directories/");
    Site target = site(to).with("dst/a", "dst/d/b");
    mirror("--allow-empty-source", source.uri("missing"), target.uri("dst")).exits(2);
    for (String name : List.of("empty", "hollow")) {
      assertThat(mirror(source.uri(name), target.uri("dst")).exits(2).err())
          .contains("--allow-empty-source");
    }
    assertThat(target.leaves("dst/")).containsOnly("a", "d/b");

    assertDeleted(
        mirror("--allow-empty-source", source.uri("empty"), target.uri("dst")).exits(0), 2);
    assertThat(target.names()).containsOnly("dst/");
  }

  @Test
  void bargesOwnFilesDoNotMakeASourceFull() throws IOException {
    Site source = local();
    source.put("report.csv", "action,name,source,");
    Site target = local().with("a");
    Run run = mirror("--report", source.uri("report.csv"), source.uri(""), target.uri(""));
    assertThat(run.exits(2).err()).contains("--allow-empty-source");
    assertThat(target.names()).containsOnly("a");
  }

  @Test
  void onlyOneDirectoryCanBeMirrored() throws IOException {
    Site site = local().with("src/a", "dst/stale");
    for (String source : List.of("src/a", "src/*")) {
      assertThat(mirror(site.uri(source), site.uri("dst")).exits(2).err())
          .contains("one directory");
    }
    assertThat(site.leaves("dst/")).containsOnly("stale");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void whatAFilterLeavesOutSurvives(Site.Type type) throws IOException {
    Site source = local().with("a");
    Site target = site(type).with("tmp/x", "old/y.log", "old/stale", "stale");
    assertDeleted(
        mirror("--exclude=tmp/**", "--exclude=*.log", source.uri(""), target.uri("")).exits(0), 2);
    assertThat(target.leaves("")).containsOnly("a", "tmp/x", "old/y.log");
  }

  @Test
  void boundsOnSizeAndAgeSpareFilesByEitherSide() throws IOException {
    LocalSite source = local();
    LocalSite target = local();
    source.with("a", "aged-in-source");
    source.put("large-in-source", Site.noise(500));
    target.with("aged-in-source", "large-in-source", "aged", "stale");
    target.put("large", Site.noise(500));
    FileTime lastYear = FileTime.from(Instant.now().minus(Duration.ofDays(365)));
    Files.setLastModifiedTime(source.path("aged-in-source"), lastYear);
    Files.setLastModifiedTime(target.path("aged"), lastYear);
    Run run = mirror("--max-size=100B", "--max-age=7d", source.uri(""), target.uri(""));
    assertCounts(run, 1, 0, 0);
    assertThat(target.names())
        .containsOnly("a", "aged-in-source", "large-in-source", "aged", "large");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aListOfNamesLimitsWhatIsDeleted(Site.Type type) throws IOException {
    Site source = site(type).with("a*", "ab", "d/f", "e/f");
    Site target = site(type).with("ac", "d/stale", "e/stale");
    Path list = Files.writeString(scratch.resolve("list"), "a*\nd\n");
    assertDeleted(mirror("--files-from=" + list, source.uri(""), target.uri("")).exits(0), 1);
    assertThat(target.leaves("")).containsOnly("a*", "ac", "d/f", "e/stale");

    Files.writeString(list, "a*\ne/stale\n");
    assertDeleted(mirror("--files-from=" + list, source.uri(""), target.uri("")).exits(1), 0);
  }

  @Test
  void overTheLimitFilesAreCopiedAndNoneIsDeleted() throws IOException {
    Site source = local().with("a");
    Site target = bucket().with("x", "y", "z", "void/");
    Run run = mirror("--max-delete=2", source.uri(""), target.uri("")).exits(1);
    assertThat(run.err()).contains("--max-delete", "3 files", "Nothing was deleted");
    assertThat(target.leaves("")).containsOnly("a", "x", "y", "z", "void/");
    assertDeleted(mirror("--max-delete=3", source.uri(""), target.uri("")).exits(0), 3);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aFileThatChangedAfterListingStays(Site.Type type) throws IOException {
    Site source = bucket().with("z");
    Site target = site(type).with("", serialNames("stale", 10));
    fake()
        .faults()
        .on(GET_OBJECT, COPY_OBJECT)
        .times(1)
        .inject(Fault.before(request -> target.put("stale0003", "rewritten")));
    Run run = mirror(source.uri(""), target.uri("")).exits(1);
    assertDeleted(run, 9);
    assertThat(run.count("changed")).isEqualTo(1);
    assertThat(target.tree("")).containsOnly(entry("stale0003", "rewritten"), entry("z", "z"));
  }

  @Test
  void nothingIsDeletedInOrBelowADirectoryWhereACopyFailed() throws IOException {
    Site source = local().with("bad/f", "good/f");
    Site target =
        bucket().with("bad/stale", "bad/sub/stale", "bad/void/", "bad2/stale", "good/stale");
    refuseUpload("bad/f");
    Run run = mirror(source.uri(""), target.uri(""));
    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).contains("Not deleted", "2 files");
    assertThat(target.leaves("")).containsOnly("bad/stale", "bad/sub/stale", "bad/void/", "good/f");
  }

  @Test
  void theCopyOfAnArchivedObjectStays() throws IOException {
    FakeSite source = bucket();
    source.with("warm");
    fake().put(source.bucket, "cold", Site.noise(9), Map.of("x-amz-storage-class", "GLACIER"));
    Site target = local().with("cold");
    Run run = mirror(source.uri(""), target.uri(""));
    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).containsIgnoringCase("restore");
    assertThat(target.tree("")).containsOnly(entry("cold", "cold"), entry("warm", "warm"));
  }

  @Test
  void whatStoresAndBargeKeepInTheTargetIsNeitherDeletedNorExtra() throws IOException {
    Site source = local().with("a");
    List<String> storesOwn = List.of(".Trash/me/Current/f", "d/.Trash-1000/f", ".dlsdata/f");
    Site target = local().with("", storesOwn).with("stale");
    String from = source.uri("");
    String to = target.uri("");
    String state = "--state-dir=" + target.uri("state");
    String report = "--report=" + target.uri("report.csv");
    assertDeleted(mirror(state, report, "--manifest", target.uri("proof/m"), from, to).exits(0), 1);
    Run again = mirror(state, report, from, to).exits(0);
    assertDeleted(again, 0);
    assertThat(again.count("onlyInTarget")).isZero();
    assertThat(target.leaves("")).containsAll(storesOwn).contains("report.csv", "proof/m");
    verify(state, report, from, to).exits(0);
  }

  @Test
  void aSourceWithNothingButTrashIsEmpty() throws IOException {
    Site source = hdfs().with(".Trash/Current/a");
    Site target = local().with("a");
    assertThat(mirror(source.uri(""), target.uri("")).exits(2).err())
        .contains("--allow-empty-source");
    assertThat(target.names()).containsOnly("a");
  }

  @Test
  void anotherUsersClosedTrashHoldsNothingUp() throws IOException {
    Site source = local().with("a");
    HdfsSite target = hdfs();
    target.with(".Trash/other/f", "stale");
    target.setMode("", "777");
    target.setMode(".Trash/other", "700");
    Barge guest = barge().with("HADOOP_USER_NAME", "guest");
    String manifest = "--manifest=" + scratch.resolve("m");
    assertDeleted(
        guest.launch(command("mirror", manifest, source.uri(""), target.uri(""))).exits(0), 1);
    guest.launch(command("verify", manifest, target.uri(""))).exits(0);
    assertThat(target.leaves("")).containsOnly("a", ".Trash/other/f");
  }

  @Test
  void anUnchangedCopyThatWasArchivedIsLeftAlone() throws IOException {
    Site source = local().with("cold");
    FakeSite target = bucket();
    mirror(source.uri(""), target.uri("")).exits(0);
    fake()
        .put(target.bucket, "cold", source.bytes("cold"), Map.of("x-amz-storage-class", "GLACIER"));
    fake().requests().clear();
    assertCounts(mirror(source.uri(""), target.uri("")), 0, 1, 0);
    assertThat(fake().requests().all()).noneMatch(request -> request.key().equals("cold"));
  }
}
