package dev.barge.acceptance.stores.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SnapshotDirectory;
import dev.barge.testkit.Hadoop2Cluster;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands against a real Hadoop 2.7.7, which has no composite CRCs. */
@Tag("slow")
class Hadoop2Test extends CommandContract {
  private static Hadoop2Cluster cluster;

  @BeforeAll
  static void startCluster(@TempDir Path dir) throws Exception {
    cluster = Hadoop2Cluster.start(dir);
  }

  @AfterAll
  static void stopCluster() throws IOException {
    if (cluster != null) {
      try (Hadoop2Cluster stopping = cluster) {
        assertThat(stopping.log())
            .contains("cmd=")
            .doesNotContain("Unknown method", "RpcNoSuchMethodException");
      }
    }
  }

  @Override
  protected HdfsSite newSite() throws IOException {
    return new HdfsSite(cluster.fileSystem(), cluster.uri().toString(), "s" + UUID.randomUUID());
  }

  @Test
  void aTreeGoesToANewClusterAndBack() throws IOException {
    site.with("in/a", "in/d/b").put("in/large", LARGE);
    Site modern = hdfs();

    assertCounts(cp(site.uri("in"), modern.uri("")), 3, 0, 0);
    assertCounts(cp(modern.uri(""), site.uri("back")), 3, 0, 0);

    assertThat(modern.tree("")).isEqualTo(site.tree("in/")).isEqualTo(site.tree("back/"));
    modern.put("a", "in/A");
    Run verify = verify(site.uri("in"), modern.uri("")).exits(1);
    assertThat(verify.count("matched")).isEqualTo(2);
    assertThat(verify.count("different")).isOne();
  }

  @Test
  void itsChecksumTypeCanBeKept() throws IOException {
    cp("-Ddfs.checksum.type=CRC32", local().with("f").uri(""), site.uri("crc32")).exits(0);
    HdfsSite modern = hdfs();

    assertCounts(cp("--preserve=checksum", site.uri("crc32"), modern.uri("")), 1, 0, 0);

    assertThat(
            Servers.hdfs()
                .fileSystem()
                .getFileChecksum(new org.apache.hadoop.fs.Path(modern.absolute("f")))
                .getAlgorithmName())
        .endsWith("CRC32");
  }

  @Test
  void itsReportOfChangesIsUsedOnlyOnRequestSinceItCannotBeChecked() throws IOException {
    SnapshotDirectory source =
        new SnapshotDirectory(newSite(), (DistributedFileSystem) cluster.fileSystem())
            .with("same", "d/grown", "d/same", "e/renamed");
    Site target = local();
    mirror("--snapshot", source.uri(), target.uri("")).exits(0);
    assertThat(mirror("--snapshot", source.uri(), target.uri("")).exits(0).err())
        .contains("Hadoop 2.7", "--trust-diff");
    source.append("d/grown", "+");
    source.with("d/new").rename("e", "f");

    assertCounts(mirror("--snapshot", "--trust-diff", source.uri(), target.uri("")), 3, 0, 0);

    assertThat(target.tree("")).isEqualTo(source.tree());
    assertThat(source.snapshots()).hasSize(1);
  }

  @Test
  void onlyTheFirstFileIsAskedForACompositeCrc() throws IOException {
    int files = 30;
    Site source = local().with("", serialNames("f", files));
    HdfsSite old = newSite();
    cp(source.uri(""), old.uri("")).exits(0);

    Run verify = verify("-Dbarge.concurrency.max=1", source.uri(""), old.uri("")).exits(0);

    assertThat(verify.count("matched")).isEqualTo(files);
    // A read opens a file, and so does a request for its checksum. Three find out the version.
    assertThat(cluster.log().lines())
        .filteredOn(line -> line.contains("cmd=open") && line.contains(old.absolute("")))
        .hasSize(files + 3);
  }
}
