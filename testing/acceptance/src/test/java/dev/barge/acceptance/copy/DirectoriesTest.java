package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DirectoriesTest extends SiteFixture {
  @ParameterizedTest
  @MethodSource("fileSystems")
  void everyKindOfMarkerBecomesOneDirectory(Site.Type type) throws IOException {
    FakeSite source = bucket();
    source.with("d/", "d/f");
    source.put("d_$folder$", "");
    source.put("hollow_$folder$", "");
    for (String name : List.of("d", "azure")) {
      fake().put(source.bucket, name, new byte[0], Map.of("x-amz-meta-hdi_isfolder", "true"));
    }
    source.with("azure/f");
    Site target = site(type);
    assertCounts(cp(source.uri(""), target.uri("")), 2, 0, 0);
    assertCounts(cp(source.uri(""), target.uri("")), 0, 2, 0);
    assertThat(target.leaves("")).containsOnly("d/f", "azure/f", "hollow/");
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void aMarkerLikeKeyThatHoldsDataIsCopiedOrFails(Site.Type type) throws IOException {
    Site source = bucket().with("d_$folder$", "e/f");
    source.put("e/", "data");
    Site target = site(type);
    Run run = cp(source.uri(""), target.uri(""));
    assertCounts(run, 2, 0, 1);
    assertThat(run.err()).contains(source.uri("e/") + ": ");
    assertThat(target.leaves("")).containsOnly("d_$folder$", "e/f");
  }

  @ParameterizedTest
  @CsvSource({"LOCAL, FAKE", "HDFS, FAKE", "LOCAL, MINIO", "HDFS, MINIO"})
  void emptyThingsReturnFromABucketAsWhatTheyWere(Site.Type home, Site.Type away)
      throws IOException {
    Site bucket = site(away);
    Site site = site(home).with("src/hollow/", "src/a/b/");
    site.put("src/_SUCCESS", "");
    cp(site.uri("src"), bucket.uri("x")).exits(0);
    cp(bucket.uri("x"), site.uri("back")).exits(0);
    assertThat(site.leaves("back/")).containsOnly("hollow/", "a/b/", "_SUCCESS");
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void aKeyWithKeysBelowItFailsOnAFileSystem(Site.Type type) throws IOException {
    Site source = bucket().with("p", "p.bak", "p/q");
    Site target = site(type);
    for (int i = 0; i < 2; i++) {
      assertThat(cp(source.uri(""), target.uri("")).exits(1).err())
          .contains(source.uri("p: "), source.uri("p/q"));
      assertThat(target.tree("")).containsOnly(entry("p.bak", "p.bak"), entry("p/q", "p/q"));
    }
  }

  @ParameterizedTest
  @MethodSource("stores")
  void anEmptiedDirectoryOutlastsItsFilesInAMirroredBucket(Site.Type from) throws IOException {
    Site source = site(from).with("d/", "f");
    Site target = bucket().with("d/old");
    barge().run(command("mirror", source.uri(""), target.uri(""))).exits(0);
    assertThat(target.leaves("")).containsOnly("d/", "f");
  }

  @Test
  void aKeyWithKeysBelowItIsKeptBetweenBuckets() throws IOException {
    Site source = bucket().with("p", "p/q");
    Site target = bucket().with("p/q");
    assertCounts(cp(source.uri(""), target.uri("")), 1, 1, 0);
    assertCounts(cp(source.uri(""), target.uri("")), 0, 2, 0);
    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }

  @ParameterizedTest
  @MethodSource("directions")
  void aFileAndADirectoryNeverReplaceEachOther(Site.Type from, Site.Type to) throws IOException {
    Site source = site(from).with("x", "y/f", "good");
    Site target = site(to).with("x/kept", "x.bak", "y", "y.bak");
    Map<String, String> expected = target.tree("");
    expected.put("good", "good");
    Run run = cp("--overwrite", source.uri(""), target.uri("")).exits(1);
    assertThat(run.err()).contains(target.uri("x: "), target.uri("y: "));
    assertThat(target.tree("")).isEqualTo(expected);
  }
}
