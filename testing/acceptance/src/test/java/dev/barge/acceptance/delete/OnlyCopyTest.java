package dev.barge.acceptance.delete;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.acceptance.support.StateFiles;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.BucketSite;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A move deletes a source only for a sound copy, and nothing replaces what it has moved. */
@Tag("slow")
class OnlyCopyTest extends SiteFixture {
  private String state(String name) {
    return "--state-dir=" + scratch.resolve(name);
  }

  /** Damages the bytes on the server's disk, and leaves the checksum that it holds. */
  private static void rot(Site site, String name) throws IOException {
    Path stored;
    if (site instanceof HdfsSite hdfs) {
      var client = Servers.hdfs().fileSystem().getClient();
      var block = client.getLocatedBlocks(hdfs.absolute(name), 0).get(0).getBlock();
      stored = Servers.hdfs().cluster().getBlockFile(0, block).toPath();
    } else {
      Path object =
          Servers.minio().dataDirectory().resolve(((BucketSite) site).bucket).resolve(name);
      try (Stream<Path> files = Files.walk(object)) {
        stored = files.filter(file -> file.endsWith("part.1")).findAny().orElseThrow();
      }
    }
    try (RandomAccessFile file = new RandomAccessFile(stored.toFile(), "rw")) {
      file.seek(100_000);
      file.writeBytes("rot!");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS", "MINIO"})
  void aCopyThatHasRottedIsMendedBeforeItsSourceGoes(Site.Type to) throws IOException {
    Site source = hdfs();
    Site target = site(to);
    byte[] bytes = Site.noise(900_000);
    source.put("f", bytes);
    cp(source.uri(""), target.uri("")).exits(0);
    rot(target, "f");

    assertCounts(mv("-Dbarge.attempts=2", source.uri(""), target.uri("")), 1, 0, 0);

    assertThat(source.names()).isEmpty();
    assertThat(target.bytes("f")).isEqualTo(bytes);
  }

  @Test
  void anEarlierCopyIsReadUnlessChecksumsAreTrusted() throws IOException {
    Site source = hdfs().with("s/read", "s/trusted");
    Site target = bucket();
    cp(source.uri("s"), target.uri("t")).exits(0);

    assertDeleted(mv("--include=read", source.uri("s"), target.uri("t")), 1);
    assertDeleted(mv("--trust-checksums", source.uri("s"), target.uri("t")), 1);

    assertThat(fake().requests().of(Operation.GET_OBJECT))
        .extracting(request -> request.key())
        .containsExactly("t/read");
  }

  @Test
  void partsThatAnEarlierRunWroteAreRead() throws IOException {
    Site source = local();
    Site target = bucket();
    source.put("f", Site.noise(20 << 20));
    FaultRule refusal =
        fake().faults().on(Operation.COMPLETE_MULTIPART_UPLOAD).inject(Fault.accessDenied());
    mv(source.uri(""), target.uri("")).exits(1);
    refusal.remove();

    Run run = mv(source.uri(""), target.uri("")).exits(0);

    assertThat(run.count("bytesResumed")).isEqualTo(20 << 20);
    assertThat(run.json().required("verifiedBy").has("read-back")).isTrue();
    assertThat(fake().requests().count(Operation.GET_OBJECT)).isPositive();
  }

  @ParameterizedTest
  @MethodSource("roundOfStores")
  void aReusedNameReplacesNothingWithOrWithoutState(Site.Type from, Site.Type to)
      throws IOException {
    Site source = site(from);
    Site target = site(to);
    String in = source.uri("in");
    String archive = target.uri("archive");
    source.put("in/part-0", "monday");
    mv(in, archive).exits(0);
    source.put("in/part-0", "friday");

    for (Run run :
        List.of(
            mv(in, archive),
            mv(in, archive),
            mv(state("none"), in, archive),
            cp(in, archive),
            cp(source.uri("in/part-0"), archive + "/"),
            mirror(in, archive))) {
      assertCounts(run, 0, 0, 1);
      assertThat(run.err()).contains("archive/part-0", "--overwrite", "--backup-dir");
    }

    assertThat(target.tree("archive/")).isEqualTo(Map.of("part-0", "monday"));
    assertCounts(mv("--backup-dir", target.uri("old"), in, archive), 1, 0, 0);
    assertThat(target.tree(""))
        .isEqualTo(Map.of("archive/part-0", "friday", "old/part-0", "monday"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--overwrite", "--replace-conflicts"})
  void anOptionReplacesAMovedFile(String option) throws IOException {
    Site site = local();
    for (String day : List.of("monday", "friday")) {
      site.put("in/part-0", day);
      mv(option, site.uri("in"), site.uri("archive")).exits(0);
    }
    assertThat(site.tree("archive/")).isEqualTo(Map.of("part-0", "friday"));
  }

  @Test
  void aMovedFileStaysWhereAnotherPairOnceHadItsCopy() throws IOException {
    Site site = local().with("a/x", "b/x");
    mirror(site.uri("a"), site.uri("d")).exits(0);
    mv("--overwrite", site.uri("b"), site.uri("d")).exits(0);
    verify(site.uri("a"), site.uri("d")).exits(1);

    assertCounts(mirror(site.uri("a"), site.uri("d")), 0, 0, 1);
    assertCounts(cp(site.uri("a"), site.uri("d")), 0, 0, 1);

    assertThat(site.tree("d/")).isEqualTo(Map.of("x", "b/x"));
  }

  @Test
  void aReusedNameWithTheSameBytesReplacesNoMetadata() throws IOException {
    FakeSite site = bucket();
    fake().put(site.bucket, "in/p", new byte[1], Map.of("x-amz-meta-day", "monday"));
    mv(site.uri("in"), site.uri("out")).exits(0);
    fake().put(site.bucket, "in/p", new byte[1], Map.of("x-amz-meta-day", "friday"));

    assertCounts(mv(site.uri("in"), site.uri("out")), 0, 0, 1);
    assertCounts(mv(state("none"), site.uri("in"), site.uri("out")), 0, 0, 1);
    assertCounts(cp(site.uri("in"), site.uri("out")), 0, 0, 1);
    mv("--backup-dir", site.uri("old"), site.uri("in"), site.uri("out")).exits(0);

    assertThat(fake().headers(site.bucket, "old/p")).containsEntry("x-amz-meta-day", "monday");
    assertThat(fake().headers(site.bucket, "out/p")).containsEntry("x-amz-meta-day", "friday");
  }

  @Test
  void anEqualFileIsMovedThoughItDifferedFromAnotherSource() throws IOException {
    Site site = local().with("wrong/f");
    site.put("s/f", "the same");
    site.put("d/f", "the same");
    verify(site.uri("wrong"), site.uri("d")).exits(1);

    assertDeleted(mv(site.uri("s"), site.uri("d")).exits(0), 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"9,edit\n", ""})
  void anEditedMergedFileIsAConflictToo(String added) throws IOException {
    LocalSite site = local();
    site.put("in/a.log", "1,a\n");
    site.put("in/b.log", "2,b\n");
    String[] line = {"--compact=1MiB", site.uri("in"), site.uri("d")};
    cp(line).exits(0);
    String merged =
        "d/"
            + site.leaves("d/").stream()
                .filter(name -> name.startsWith("merged"))
                .findAny()
                .orElseThrow();
    site.put(merged, "1,A\n2,B\n" + added);

    assertCounts(cp(line), 0, 0, 2);
    assertCounts(mv(line), 0, 0, 2);
    assertCounts(mv(state("none"), line[0], line[1], line[2]), 0, 0, 2);
    assertThat(site.bytes(merged)).asString(UTF_8).startsWith("1,A");

    assertThat(mirror(line).exits(0).err()).contains(site.uri(merged) + " was changed");
    assertThat(site.bytes(merged)).asString(UTF_8).isEqualTo("1,a\n2,b\n");
  }

  @Test
  void aMirrorPutsNoSecondCopyBesideAMovedFile() throws IOException {
    Site site = local().with("in/p");
    mv("--codec=gzip", site.uri("in"), site.uri("d")).exits(0);
    site.with("in/p");

    assertCounts(mirror(site.uri("in"), site.uri("d")), 0, 0, 1);

    assertThat(site.leaves("d/")).contains("p.gz").doesNotContain("p");
  }

  @Test
  void aRecompressedFileIsNotReplacedEither() throws IOException {
    Site site = bucket();
    site.put("in/part-0", "monday\n");
    mv("--codec=gzip", site.uri("in"), site.uri("archive")).exits(0);
    byte[] monday = site.bytes("archive/part-0.gz");
    site.put("in/part-0", "friday\n");

    assertCounts(mv("--codec=gzip", site.uri("in"), site.uri("archive")), 0, 0, 1);
    assertCounts(mv("--codec=gzip", state("none"), site.uri("in"), site.uri("archive")), 0, 0, 1);
    assertCounts(cp("--codec=gzip", site.uri("in"), site.uri("archive")), 0, 0, 1);

    assertThat(site.bytes("archive/part-0.gz")).isEqualTo(monday);
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "FAKE"})
  void theEarlierCopyOfAnEditedSourceIsReplaced(Site.Type from) throws IOException {
    Site source = site(from).with("in/f");
    Site target = hdfs();
    cp(source.uri("in"), target.uri("")).exits(0);
    source.put("in/f", "edited");

    assertCounts(mv(source.uri("in"), target.uri("")), 1, 0, 0);

    assertThat(target.tree("")).isEqualTo(Map.of("f", "edited"));
  }

  @Test
  void aSourceThatAnotherMachineMovedIsKnownByItsFileId() throws IOException {
    Site source = hdfs().with("in/f");
    Site target = local();
    cp(source.uri("in"), target.uri("")).exits(0);
    mv(state("elsewhere"), source.uri("in"), target.uri("")).exits(0);
    source.put("in/f", "another");

    assertCounts(mv(source.uri("in"), target.uri("")), 0, 0, 1);

    assertThat(target.tree("")).isEqualTo(Map.of("f", "in/f"));
  }

  @Test
  void aSourceThatWasSeenToBeGoneIsNotTheOneThatTakesItsName() throws IOException {
    FakeSite source = bucket();
    source.with("in/f", "in/other");
    Site target = local();
    cp(source.uri("in"), target.uri("")).exits(0);
    fake().delete(source.bucket, "in/f");
    cp(source.uri("in"), target.uri("")).exits(0);
    source.put("in/f", "another");

    assertCounts(mv(source.uri("in"), target.uri("")), 0, 1, 1);

    assertThat(target.bytes("f")).asString(UTF_8).isEqualTo("in/f");
  }

  @Test
  void aLedgerOfAnEarlierReleaseVouchesForNoSourceUntilARunHasSeenIt() throws Exception {
    Site source = bucket().with("in/seen", "in/unseen");
    Site target = local();
    cp(state("old"), source.uri("in"), target.uri("")).exits(0);
    // As the migration leaves the rows of a release that kept no status.
    StateFiles.sql(
        StateFiles.index(scratch.resolve("old")), "UPDATE files SET status = '?', carried = ''");
    assertCounts(cp(state("old"), "--include=seen", source.uri("in"), target.uri("")), 0, 1, 0);
    source.put("in/seen", "edited");
    source.put("in/unseen", "edited");

    assertCounts(mv(state("old"), source.uri("in"), target.uri("")), 1, 0, 1);

    assertThat(target.tree("")).isEqualTo(Map.of("seen", "edited", "unseen", "in/unseen"));
  }

  @Test
  void aSourceThatCouldNotBeDeletedIsNotTakenForMoved() throws IOException {
    Site source = bucket().with("in/f");
    Site target = local();
    FaultRule refusal =
        fake()
            .faults()
            .on(Operation.DELETE_OBJECT, Operation.DELETE_OBJECTS)
            .inject(Fault.accessDenied());
    mv(source.uri("in"), target.uri("")).exits(1);
    refusal.remove();
    source.put("in/f", "edited");

    assertCounts(mv(source.uri("in"), target.uri("")), 1, 0, 0);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aRunningJobsFilesStay(Site.Type from) throws IOException {
    List<String> temporary =
        List.of("_temporary/0/task_1/part-0", "d/.hive-staging_1/f", "f._COPYING_");
    Site source = site(from).with("in/", temporary).with("in/done");
    Site target = local();

    Run run = mv(source.uri("in"), target.uri("")).exits(0);

    assertThat(run.err()).containsOnlyOnce("--skip-temporary");
    assertThat(source.leaves("in/")).containsExactlyInAnyOrderElementsOf(temporary);
    assertThat(target.names())
        .contains("done")
        .noneMatch(name -> name.matches(".*(_temp|hive|COPY).*"));
  }

  @Test
  void aFileThatIsOpenForWritingStays() throws IOException {
    LocalSite source = local();
    source.with("closed");
    Site target = local();
    try (OutputStream log = Files.newOutputStream(source.path("app.log"))) {
      log.write("one\n".getBytes(UTF_8));
      Run run = mv(source.uri(""), target.uri("")).exits(1);
      assertThat(run.count("changed")).isOne();
      assertThat(run.err()).contains("app.log: is open for writing");
      log.write("two\n".getBytes(UTF_8));
    }
    mv(source.uri(""), target.uri("")).exits(0);
    assertThat(target.tree("")).isEqualTo(Map.of("app.log", "one\ntwo\n", "closed", "closed"));
  }

  @Test
  void aFileThatIsOpenedDuringItsCopyStays() throws IOException {
    LocalSite source = local();
    source.with("f");
    Site target = bucket();
    List<OutputStream> writers = new ArrayList<>();
    duringUpload(
        "f",
        request -> writers.add(Files.newOutputStream(source.path("f"), StandardOpenOption.APPEND)));

    Run run = mv(source.uri(""), target.uri(""));

    writers.get(0).close();
    assertDeleted(run.exits(1), 0);
    assertThat(source.names()).containsExactly("f");
  }

  @Test
  void aSecondAtomicMoveNeverAdvisesRemovingTheFirst() throws IOException {
    Site site = local().with("in/f");
    mv("--atomic", site.uri("in"), site.uri("out")).exits(0);

    assertCounts(mv("--atomic", site.uri("in"), site.uri("out")), 0, 0, 0);
    site.with("in/g");
    Run run = mv("--atomic", site.uri("in"), site.uri("out")).exits(2);

    assertThat(run.err()).contains("only copy").doesNotContainIgnoringCase("remove");
  }

  @Test
  void whatTheTargetWillNotHaveIsSaidOnce() throws IOException {
    Site source = hdfs().with("a/f", "a/g", "b/f");
    Site target = bucket();

    assertThat(mv(source.uri("a"), target.uri("a")).exits(0).err())
        .containsOnlyOnce("owner,group,acl,xattr");
    assertThat(mv("--preserve", source.uri("b"), target.uri("b")).exits(0).err())
        .doesNotContain("Not moved with");
  }
}
