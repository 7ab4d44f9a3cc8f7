package dev.barge.acceptance.rerun;

import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.HEAD_OBJECT;
import static dev.barge.testkit.objectstore.Operation.LIST_OBJECTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A rerun finds every change, and needs only the listings to find that there is none. */
class ExactRerunTest extends SiteFixture {
  private static final long YEAR_MILLIS = TimeUnit.DAYS.toMillis(365);

  @ParameterizedTest
  @MethodSource("directionsWithMinio")
  @Tag("slow")
  void anUnchangedTreeIsAnsweredByTheLedgerAlone(Site.Type from, Site.Type to) throws IOException {
    Site source = site(from).with("d/small");
    source.put("empty", "");
    source.put("parts", Site.noise(17 << 20));
    Site target = site(to);
    assertCounts(cp(source.uri(""), target.uri("")), 3, 0, 0);

    Path report = scratch.resolve("rerun.jsonl");
    Run rerun = cp("--report", report.toString(), source.uri(""), target.uri(""));

    assertCounts(rerun, 0, 3, 0);
    assertThat(rerun.count("bytesSent")).isZero();
    assertThat(Files.readAllLines(report))
        .hasSize(3)
        .allMatch(row -> row.contains("\"verified\":\"ledger\""));
  }

  @Test
  void onlyFailedIsRefusedUntilARunHasTriedEverything() throws IOException {
    FakeSite source = bucket();
    source.with("", serialNames("f", 9));
    Site target = local();
    fake().pageSize(3);
    fake()
        .faults()
        .on(LIST_OBJECTS)
        .where(request -> !request.parameter("continuation-token").isEmpty())
        .inject(Fault.accessDenied());
    cp(source.uri(""), target.uri("")).exits(1);
    fake().faults().clear();

    assertThat(cp("--only-failed", source.uri(""), target.uri("")).exits(2).err())
        .contains("tried every file");
    cp(source.uri(""), target.uri("")).exits(0);
    cp("--only-failed", source.uri(""), target.uri("")).exits(0);
  }

  @Test
  void aFailureOutlastsARunWhoseBoundsPassOverIt() throws IOException {
    Site source = local().with("s", "larger");
    Site target = bucket();
    refuseUpload("larger");
    cp(source.uri(""), target.uri("")).exits(1);
    fake().faults().clear();
    cp("--max-size=2B", source.uri(""), target.uri("")).exits(0);

    assertCounts(cp("--only-failed", source.uri(""), target.uri("")), 1, 0, 0);
  }

  @Test
  void usersFilesBesideTheStateAreCopied() throws IOException {
    Site source = local().with("jobs/report.csv", "id/photo", "ledgers/2026.db");
    Site target = bucket();

    assertCounts(cp("--state-dir", source.uri(""), source.uri(""), target.uri("")), 3, 0, 0);
  }

  @Test
  void anUnchangedRerunAsksABucketOnlyForListings() throws IOException {
    Site source =
        local().with("", IntStream.range(0, 2500).mapToObj(i -> "d" + i % 50 + "/f" + i).toList());
    Site target = bucket();
    assertCounts(cp(source.uri(""), target.uri("t")), 2500, 0, 0);
    fake().requests().clear();

    Run rerun = cp(source.uri(""), target.uri("t"));

    assertCounts(rerun, 0, 2500, 0);
    assertThat(fake().requests().all())
        // The target as it was typed could be a file.
        .allMatch(request -> request.operation() == LIST_OBJECTS || request.key().equals("t"))
        .hasSizeLessThanOrEqualTo(5)
        .hasSize((int) rerun.count("targetRequests"));
  }

  @ParameterizedTest
  @MethodSource("directions")
  void sameSizeEditsOnEitherSideArriveHoweverQuicklyTheyFollow(Site.Type from, Site.Type to)
      throws IOException {
    Site source = site(from).with("still");
    Site target = site(to);
    for (String text : List.of("AAAA", "BBBB", "CCCC")) {
      source.put("f", text);
      assertThat(cp(source.uri(""), target.uri("")).exits(0).count("copied"))
          .isEqualTo(text.equals("AAAA") ? 2 : 1);
      assertThat(target.bytes("f")).asString(UTF_8).isEqualTo(text);
    }
    target.put("f", "XXXX");
    assertCounts(cp(source.uri(""), target.uri("")), 0, 1, 1);
    assertCounts(mirror(source.uri(""), target.uri("")), 1, 1, 0);
    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aLocalEditThatKeepsItsTimeOrIsDatedBackArrives(Site.Type to) throws IOException {
    Site source = local();
    Site target = site(to);
    source.put("f", "AAAA");
    Path file = Path.of(source.uri("f"));
    long modified = Files.getLastModifiedTime(file).toMillis();
    cp(source.uri(""), target.uri("")).exits(0);

    for (Map.Entry<String, Long> edit :
        List.of(Map.entry("BBBB", modified), Map.entry("CCCC", modified - YEAR_MILLIS))) {
      source.put("f", edit.getKey());
      Files.setLastModifiedTime(file, FileTime.fromMillis(edit.getValue()));
      assertCounts(cp(source.uri(""), target.uri("")), 1, 0, 0);
      assertThat(target.bytes("f")).asString(UTF_8).isEqualTo(edit.getKey());
    }
  }

  @Test
  void anHdfsFileReplacedUnderItsOldTimeArrives() throws IOException {
    HdfsSite source = hdfs();
    Site target = bucket();
    FileSystem files = Servers.hdfs().fileSystem();
    var file = new org.apache.hadoop.fs.Path(source.absolute("f"));
    for (String text : List.of("AAAA", "BBBB")) {
      source.put("f", text);
      files.setTimes(file, YEAR_MILLIS, -1);
      assertCounts(cp(source.uri(""), target.uri("")), 1, 0, 0);
      assertThat(target.bytes("f")).asString(UTF_8).isEqualTo(text);
    }
  }

  @Test
  void anHdfsFileThatIsBeingAppendedToIsNotTakenAsUnchanged() throws IOException {
    HdfsSite source = hdfs();
    source.put("log", "first");
    Site target = bucket();
    List<String> ways = List.of(source.uri(""), source.uri("log"));
    ways.forEach(way -> cp(way, target.uri("")).exits(0));

    try (FSDataOutputStream out =
        Servers.hdfs().fileSystem().append(new org.apache.hadoop.fs.Path(source.absolute("log")))) {
      out.write("+more".getBytes(UTF_8));
      out.hflush();
      for (String way : ways) {
        Run run = cp(way, target.uri("")).exits(1);
        assertThat(List.of(run.count("changed"), run.count("failed"), run.count("skipped")))
            .containsExactly(1L, 0L, 0L);
      }
    }
    assertCounts(cp(source.uri(""), target.uri("")), 1, 0, 0);
    assertThat(target.bytes("log")).asString(UTF_8).isEqualTo("first+more");
  }

  @ParameterizedTest
  @MethodSource("directions")
  void aTargetThatAnotherToolFilledGetsOnlyWhatDiffers(Site.Type from, Site.Type to)
      throws IOException {
    Site source = site(from).with("equal", "d/equal");
    source.put("differs", "AAAA");
    Site target = site(to).with("equal", "d/equal");
    target.put("differs", "BBBB");

    assertCounts(cp(source.uri(""), target.uri("")), 1, 2, 0);
    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void anArchivedCopyIsSkippedWithoutBeingReadOrRewritten() throws IOException {
    Site source = local().with("f");
    FakeSite target = bucket();
    cp(source.uri(""), target.uri("")).exits(0);
    fake().put(target.bucket, "f", source.bytes("f"), Map.of("x-amz-storage-class", "GLACIER"));

    for (String state : List.of(scratch + "/.local/state/barge", scratch + "/new-machine")) {
      fake().requests().clear();
      assertCounts(cp("--state-dir", state, source.uri(""), target.uri("")), 0, 1, 0);
      assertThat(fake().requests().all())
          .allMatch(
              request -> request.operation() == LIST_OBJECTS || request.operation() == HEAD_OBJECT);
    }
    assertThat(fake().headers(target.bucket, "f")).containsEntry("x-amz-storage-class", "GLACIER");
  }

  @Test
  void filesThatVanishOrChangeAreCountedApartFromErrors() throws IOException {
    FakeSite source = bucket();
    source.with("fine", "goes", "moves", "denied");
    fake()
        .faults()
        .on(GET_OBJECT)
        .key("goes")
        .inject(Fault.before(request -> fake().delete(source.bucket, "goes")));
    fake()
        .faults()
        .on(GET_OBJECT)
        .key("moves")
        .inject(Fault.before(request -> source.put("moves", "other".getBytes(UTF_8))));
    fake().faults().on(GET_OBJECT).key("denied").inject(Fault.error(403, "AccessDenied"));

    Run run = cp(source.uri(""), local().uri("")).exits(1);

    assertThat(List.of("copied", "vanished", "changed", "failed"))
        .allMatch(field -> run.count(field) == 1);
    assertThat(run.err()).contains("1 failed, 1 vanished, 1 changed.");
  }

  @Test
  void onlyFailedTriesTheFailuresAndNothingElse() throws IOException {
    FakeSite source = bucket();
    source
        .with("", IntStream.range(0, 98).mapToObj(i -> "ok/" + i).toList())
        .with("d/a*", "d/line\nbreak");
    fake().faults().on(GET_OBJECT).key("d/a*").inject(Fault.error(403, "AccessDenied"));
    fake().faults().on(GET_OBJECT).key("d/line\nbreak").inject(Fault.error(500, "InternalError"));
    Site target = local();
    assertThat(cp("--only-failed", source.uri(""), target.uri("")).exits(2).err())
        .contains("no earlier run");
    assertCounts(cp("-Dbarge.attempts=2", source.uri(""), target.uri("")), 98, 0, 2);
    assertCounts(cp("--include", "ok/", source.uri(""), target.uri("")), 0, 98, 0);
    fake().faults().clear();
    source.with("d/ab");

    assertCounts(cp("--only-failed", source.uri(""), target.uri("")), 2, 0, 0);
    assertThat(target.leaves("d/")).containsExactly("a*", "line\nbreak");
    assertCounts(cp("--only-failed", source.uri(""), target.uri("")), 0, 0, 0);
  }
}
