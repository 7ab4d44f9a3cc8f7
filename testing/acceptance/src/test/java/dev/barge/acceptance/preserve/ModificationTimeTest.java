package dev.barge.acceptance.preserve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.HdfsTree;
import dev.barge.testkit.HdfsCluster;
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
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A file keeps its modification time with no option. */
@Tag("slow")
class ModificationTimeTest extends PreserveFixture {
  private static final long OLD = HdfsTree.OLD_MILLIS;

  private static org.apache.hadoop.fs.Path inHdfs(Site site, String name) {
    return new org.apache.hadoop.fs.Path(site.uri(name));
  }

  private static long time(Site site, String name) throws IOException {
    return site instanceof HdfsSite
        ? Servers.hdfs().fileSystem().getFileStatus(inHdfs(site, name)).getModificationTime()
        : Files.getLastModifiedTime(Path.of(site.uri(name))).toMillis();
  }

  private static void setTime(Site site, String name, long millis) throws IOException {
    if (site instanceof HdfsSite) {
      Servers.hdfs().fileSystem().setTimes(inHdfs(site, name), millis, -1);
    } else {
      Files.setLastModifiedTime(Path.of(site.uri(name)), FileTime.fromMillis(millis));
    }
  }

  @ParameterizedTest
  @CsvSource({"LOCAL, HDFS, HDFS", "HDFS, LOCAL, LOCAL", "LOCAL, FAKE, HDFS", "HDFS, MINIO, LOCAL"})
  void itSurvivesTwoCopiesAndTheLedgerKnowsThem(Site.Type from, Site.Type by, Site.Type to)
      throws IOException {
    Map<String, Long> times =
        Map.of("old", OLD, "epoch", 0L, "ahead", 4_102_444_800_001L, "large", OLD + 1);
    Site source = site(from).with("old", "epoch", "ahead");
    source.put("large", Site.noise(17 << 20));
    for (Map.Entry<String, Long> file : times.entrySet()) {
      setTime(source, file.getKey(), file.getValue());
    }
    Site between = site(by);
    Site target = site(to);

    for (List<Site> leg : List.of(List.of(source, between), List.of(between, target))) {
      assertCounts(cp(leg.get(0).uri(""), leg.get(1).uri("")), 4, 0, 0);
      Path report = scratch.resolve("report.csv");
      assertCounts(cp("--report=" + report, leg.get(0).uri(""), leg.get(1).uri("")), 0, 4, 0);
      assertThat(Files.readAllLines(report)).filteredOn(row -> row.contains("ledger")).hasSize(4);
    }

    for (Map.Entry<String, Long> file : times.entrySet()) {
      assertThat(time(target, file.getKey())).as(file.getKey()).isEqualTo(file.getValue());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1234567890.123456789, 1234567890123",
    "1234567890, 1234567890000",
    "2009-02-14T00:31:30.123456789+01:00, 1234567890123"
  })
  void rclonesRecordIsHonoured(String mtime, long millis) throws IOException {
    FakeSite bucket = bucket();
    fake().put(bucket.bucket, "f", new byte[1], Map.of("x-amz-meta-mtime", mtime));
    Site target = local();

    cp(bucket.uri("f"), target.uri("f")).exits(0);

    assertThat(time(target, "f")).isEqualTo(millis);
  }

  @Test
  void anObjectWithNoRecordHasItsOwnTime() throws IOException {
    FakeSite bucket = bucket();
    fake().put(bucket.bucket, "f", new byte[1], Map.of("x-amz-meta-mtime", "last Tuesday"));
    Site target = hdfs();

    cp(bucket.uri("f"), target.uri("f")).exits(0);

    assertThat(ls(target.uri("f")).exits(0).out()).isEqualTo(ls(bucket.uri("f")).out());
  }

  @ParameterizedTest
  @CsvSource({"bargemtime, 1e9, times", "bargemode, 6000, mode"})
  void aDamagedRecordFailsByName(String name, String value, String attribute) throws IOException {
    FakeSite bucket = bucket();
    fake().put(bucket.bucket, "f", new byte[1], Map.of("x-amz-meta-" + name, value));
    Site target = local();

    assertThat(cp(bucket.uri("f"), target.uri("f")).exits(1).err())
        .contains("the value for " + attribute + " in its metadata is damaged");

    assertThat(target.names()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aCopyThatLacksItsTimeIsLeftUntilTimesAreAskedFor(Site.Type type) throws IOException {
    Site source = local().with("f");
    setTime(source, "f", OLD);
    Site target = site(type).with("f");
    for (int run = 0; run < 2; run++) {
      assertUpdated(cp(source.uri("f"), target.uri("f")), 0, 0);
    }

    assertUpdated(cp("--preserve=times", source.uri("f"), target.uri("f")), 1, 0);

    cp(target.uri("f"), source.uri("back")).exits(0);
    assertThat(time(source, "back")).isEqualTo(OLD);
  }

  @ParameterizedTest
  @EnumSource(names = {"LOCAL", "HDFS"})
  void aBackupKeepsTheTimeOfWhatWasReplaced(Site.Type type) throws IOException {
    Site site = site(type).with("source/f", "dst/f");
    setTime(site, "dst/f", OLD);

    cp("--backup-dir", site.uri("old"), site.uri("source"), site.uri("dst")).exits(0);

    assertThat(time(site, "old/f")).isEqualTo(OLD);
  }

  @Test
  void twinsInTwoClustersAreNotTakenForOneFile() throws IOException {
    try (HdfsCluster first = HdfsCluster.start(scratch.resolve("first"), Map.of());
        HdfsCluster second = HdfsCluster.start(scratch.resolve("second"), Map.of())) {
      HdfsTree source = new HdfsTree(first).put("f");
      HdfsTree target = new HdfsTree(second);
      cp(source.uri(""), target.uri("")).exits(0);
      assertThat(((HdfsFileStatus) target.status("f")).getFileId())
          .isEqualTo(((HdfsFileStatus) source.status("f")).getFileId());

      assertDeleted(mv(source.uri(""), target.uri("")).exits(0), 1);
    }
  }
}
