package dev.barge.acceptance.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.acceptance.support.SnapshotDirectory;
import dev.barge.acceptance.support.StoppedJob;
import dev.barge.core.Job;
import dev.barge.core.run.Bandwidth;
import dev.barge.testkit.HdfsCluster;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writing and deleting in a directory that somebody else takes snapshots of. */
@Tag("slow")
class SnapshotOfTargetTest extends SiteFixture {
  private static final byte[] LARGE = Site.noise((49 << 20) + 3);

  private static HdfsCluster strict;

  @BeforeAll
  static void startCluster(@TempDir java.nio.file.Path dir) throws IOException {
    strict =
        HdfsCluster.start(
            dir,
            Map.of(
                "fs.trash.interval", "60",
                "dfs.namenode.snapshot.trashroot.enabled", "true",
                "dfs.namenode.snapshot.deletion.ordered", "true"));
  }

  @AfterAll
  static void stopCluster() {
    strict.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs", "webhdfs"})
  void aFileArrivesThoughSnapshotsAreTakenAllTheWhile(String scheme) throws IOException {
    SnapshotDirectory target = new SnapshotDirectory(hdfs());
    Site source = bucket();
    source.put("large", LARGE);
    fake()
        .faults()
        .on(Operation.GET_OBJECT)
        .inject(
            Fault.before(
                request -> target.files.createSnapshot(target.root(), "s" + UUID.randomUUID())));
    Site alias = adopt(AliasSite.by(scheme, target.site));

    Run run = cp("-Dbarge.concurrency.max=1", source.uri(""), alias.uri("src"));

    assertCounts(run, 1, 0, 0);
    assertThat(run.count("bytesSent")).isEqualTo(LARGE.length);
    assertThat(target.tree()).isEqualTo(Map.of("large", Site.describe(LARGE)));
  }

  @Test
  void aStoppedUploadGoesOnAfterASnapshot() throws Exception {
    SnapshotDirectory target = new SnapshotDirectory(hdfs());
    Site source = local();
    source.put("large", LARGE);
    Job job =
        Job.copy(List.of(source.uri("")), target.uri())
            .environment(Map.of("HOME", scratch.toString()))
            .settings(Map.of("barge.concurrency.max", "1"))
            .bandwidth(Bandwidth.ofBytesPerSecond(32 << 20))
            .build();
    StoppedJob.runPast(33 << 20, job);
    target.files.createSnapshot(target.root(), "nightly");

    Run rerun = cp(source.uri(""), target.uri()).exits(0);

    assertThat(rerun.count("bytesResumed")).isGreaterThanOrEqualTo(32 << 20);
    assertThat(target.tree()).isEqualTo(source.tree(""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs"})
  void aSnapshottableDirectoryHasItsOwnTrash(String scheme) throws IOException {
    HdfsSite site =
        new HdfsSite(strict.fileSystem(), strict.uri().toString(), "s" + UUID.randomUUID());
    SnapshotDirectory target = new SnapshotDirectory(site, strict.fileSystem()).with("d/stale");
    Site alias = adopt(AliasSite.by(scheme, site));

    assertDeleted(mirror(local().with("new").uri(""), alias.uri("src")).exits(0), 1);

    Path trash = target.files.getTrashRoot(target.path("d/stale"));
    assertThat(trash.toString()).contains(site.absolute(".Trash"));
    assertThat(target.files.exists(new Path(trash + "/Current" + target.path("d/stale")))).isTrue();
  }
}
