package dev.barge.acceptance.verify;

import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.HEAD_OBJECT;
import static dev.barge.testkit.objectstore.Operation.LIST_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.S3Request;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyTest extends SiteFixture {
  @ParameterizedTest
  @MethodSource("roundOfStores")
  void differencesAreListedAndNothingIsWritten(Site.Type from, Site.Type to) throws IOException {
    Site source = site(from).with("equal", "d/edited", "longer", "hollow/");
    source.put("empty", "");
    Site target = site(to);
    cp(source.uri(""), target.uri("")).exits(0);
    assertThat(verify(source.uri(""), target.uri("")).exits(0).count("matched")).isEqualTo(4);

    source.with("d/missing", "void/");
    target.with("d/extra").put("d/edited", "D/EDITED");
    target.put("longer", "longer still");
    List<Map<String, String>> before = List.of(source.tree(""), target.tree(""));
    Run run = verify(source.uri(""), target.uri("")).exits(1);
    assertThat(run.err())
        .contains(
            "missing " + target.uri("d/missing"),
            "missing " + target.uri("void/"),
            "extra " + target.uri("d/extra"),
            "different " + target.uri("d/edited"),
            "different " + target.uri("longer"));
    assertThat(Stream.of("matched", "missing", "extra", "different").map(run::count))
        .containsExactly(2L, 2L, 1L, 2L);
    assertThat(List.<Map<String, String>>of(source.tree(""), target.tree(""))).isEqualTo(before);

    assertCounts(cp(source.uri(""), target.uri("")), 3, 2, 0);
    assertThat(
            verify("--allow-extra", source.uri(""), target.uri("")).exits(0).count("onlyInTarget"))
        .isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aCopyVerifiesWithTheFiltersThatMadeIt(Site.Type type) throws IOException {
    Site source = site(type).with("a.csv", "d/b.csv", "d/c.log", "logs/d.log", "hollow/");
    source.put("big/e.csv", Site.noise(500));
    for (String filter :
        List.of("--include=*.csv", "--exclude=*.log", "--max-size=100B", "--no-recursive")) {
      Site target = bucket();
      cp(filter, source.uri(""), target.uri("")).exits(0);
      verify(filter, source.uri(""), target.uri("")).exits(0);
      verify(source.uri(""), target.uri("")).exits(1);
    }
  }

  @Test
  void aSampleReadsAFileWhoseOnlyChecksumsDisagree() throws IOException {
    FakeSite site = bucket();
    // The first file is always in the sample.
    site.put("a/e", "");
    site.put("b/e", "");
    Map<String, String> md5Only = Map.of("x-amz-checksum-algorithm", "NONE");
    fake().put(site.bucket, "a/f", new byte[] {1}, md5Only);
    fake().put(site.bucket, "b/f", new byte[] {2}, md5Only);

    Run run = verify("--sample=0.0001%", site.uri("a"), site.uri("b"));

    assertThat(run.exits(1).count("different")).isOne();
  }

  @Test
  void aMissingTargetLacksEverythingAndIsNotCreated() throws IOException {
    Site site = local().with("src/a", "src/b");
    assertThat(verify(site.uri("src"), site.uri("dst")).exits(1).count("missing")).isEqualTo(2);
    verify(site.uri("nowhere"), site.uri("src")).exits(2);
    assertThat(site.leaves("")).containsOnly("src/a", "src/b");
  }

  @Test
  void hdfsAgainstABucketMovesNoDataUnlessAsked() throws IOException {
    Site source = hdfs().with("small");
    source.put("parts", Site.noise(17 << 20));
    Site target = bucket();
    cp(source.uri(""), target.uri("")).exits(0);
    fake().requests().clear();
    Run run = verify(source.uri(""), target.uri("")).exits(0);
    assertThat(run.json().required("verifiedBy").toString()).isEqualTo("{\"stored-checksums\":2}");
    assertThat(fake().requests().all())
        .extracting(S3Request::operation)
        .containsOnly(LIST_OBJECTS, HEAD_OBJECT);

    verify("--read", source.uri(""), target.uri("")).exits(0);
    assertThat(keysRead()).containsOnly("small", "parts");
  }

  @Test
  void aSampleReadsItsShareAndOwnsUpToTheRest() throws IOException {
    Site source = local().with("", serialNames("f", 100));
    Site target = bucket().with("", serialNames("f", 100));
    Run run = verify("--sample=10%", source.uri(""), target.uri("")).exits(0);
    assertThat(keysRead()).hasSizeBetween(10, 11);
    assertThat(run.count("matched")).isEqualTo(keysRead().size());
    assertThat(run.err()).contains(100 - keysRead().size() + " compared by size alone");
  }

  @Test
  void outsideASampleStoredChecksumsStillFindDifferences() throws IOException {
    Site source = bucket().with("", serialNames("f", 20));
    Site target = bucket().with("", serialNames("f", 20));
    target.put("f0007", "F0007");
    Run run = verify("--sample=1%", source.uri(""), target.uri("")).exits(1);
    assertThat(Stream.of("matched", "unchecked", "different").map(run::count))
        .containsExactly(19L, 0L, 1L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "d"})
  void rotInABucketIsFoundByReadingAndMendedByTheNextCopy(String verified) throws IOException {
    Site source = hdfs().with("d/rotten", "d/sound");
    Site target = bucket();
    cp(source.uri(""), target.uri("")).exits(0);
    FaultRule rot = fake().faults().on(GET_OBJECT).key("d/rotten").inject(Fault.flipDownloadBit(3));
    duringUpload("d/rotten", request -> rot.remove());
    verify(source.uri(""), target.uri("")).exits(0);
    assertFoundAndMended(source, target, verified);
  }

  @Test
  void rotInHdfsIsFoundByReadingAndMendedByTheNextCopy() throws IOException {
    Site source = local().with("d/rotten", "d/sound");
    HdfsSite target = hdfs();
    cp(source.uri(""), target.uri("")).exits(0);
    var path = new org.apache.hadoop.fs.Path(target.absolute("d/rotten"));
    var block =
        Servers.hdfs()
            .fileSystem()
            .getClient()
            .getLocatedBlocks(path.toString(), 0)
            .get(0)
            .getBlock();
    Files.writeString(Servers.hdfs().cluster().getBlockFile(0, block).toPath(), "D/ROTTEN");
    assertFoundAndMended(source, target, "");
  }

  @Test
  void aCopyThatCannotBeReadNowIsNotCalledDifferent() throws IOException {
    Site source = local().with("a");
    Site target = bucket();
    cp(source.uri(""), target.uri("")).exits(0);
    fake().faults().on(GET_OBJECT).inject(Fault.accessDenied());
    assertThat(verify("--read", source.uri(""), target.uri("")).exits(1).count("failed"))
        .isEqualTo(1);
    assertCounts(cp(source.uri(""), target.uri("")), 0, 1, 0);
  }

  @Test
  void hdfsAgainstMinioIsDecidedByStoredChecksums() throws IOException {
    Site source = hdfs().with("small");
    source.put("parts", Site.noise(17 << 20));
    Site target = site(Site.Type.MINIO);
    cp(source.uri(""), target.uri("")).exits(0);
    Run run = verify(source.uri(""), target.uri("")).exits(0);
    assertThat(run.json().required("verifiedBy").toString()).isEqualTo("{\"stored-checksums\":2}");
  }

  private void assertFoundAndMended(Site source, Site target, String verified) {
    assertCounts(cp(source.uri(""), target.uri("")), 0, 2, 0);
    Run run =
        verify(
            "--read",
            "-Dbarge.attempts=2",
            "-Ddfs.client.retry.window.base=1",
            source.uri(verified),
            target.uri(verified));
    assertThat(run.exits(1).err()).contains("different " + target.uri("d/rotten"));
    assertCounts(cp(source.uri(""), target.uri("")), 1, 1, 0);
    verify("--read", source.uri(""), target.uri("")).exits(0);
    assertCounts(cp(source.uri(""), target.uri("")), 0, 2, 0);
  }

  private List<String> keysRead() {
    return fake().requests().of(GET_OBJECT).stream().map(S3Request::key).toList();
  }
}
