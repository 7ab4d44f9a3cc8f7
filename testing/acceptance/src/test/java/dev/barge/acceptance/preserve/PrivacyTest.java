package dev.barge.acceptance.preserve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.FileSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A copy is never more readable than its source. */
@Tag("slow")
class PrivacyTest extends SiteFixture {
  private FileSite files(Site.Type type) throws IOException {
    return (FileSite) site(type);
  }

  private FileSite withSecrets(Site.Type type) throws IOException {
    FileSite site = files(type);
    site.with("secret", "closed/f", "closed/sub/g", "hollow/");
    site.setMode("", "755");
    site.setMode("secret", "600");
    site.setMode("closed", "700");
    site.setMode("hollow", "700");
    return site;
  }

  @ParameterizedTest
  @MethodSource("fileSystemDirections")
  void privateFilesAndDirectoriesStayPrivate(Site.Type from, Site.Type to) throws IOException {
    FileSite target = files(to);
    cp(withSecrets(from).uri(""), target.uri("new")).exits(0);
    assertThat(target.mode("new/secret")).isEqualTo("600");
    assertThat(target.mode("new/closed")).isEqualTo("700");
    assertThat(target.mode("new/hollow")).isEqualTo("700");
  }

  @ParameterizedTest
  @MethodSource("fileSystemDirections")
  void filesShieldThemselvesInADirectoryThatIsMoreOpen(Site.Type from, Site.Type to)
      throws IOException {
    FileSite source = withSecrets(from);
    FileSite target = files(to);
    target.with("closed/", "top/");
    target.setMode("closed", "755");
    target.setMode("top", "755");
    cp(source.uri(""), target.uri("")).exits(0);
    cp(source.uri("closed"), target.uri("top")).exits(0);
    for (String directory : List.of("closed", "top")) {
      assertThat(target.mode(directory)).isEqualTo("755");
      assertThat(target.mode(directory + "/f")).isEqualTo("600");
      assertThat(target.mode(directory + "/sub")).isEqualTo("700");
    }
  }

  @ParameterizedTest
  @CsvSource({"LOCAL, FAKE, HDFS", "HDFS, FAKE, LOCAL", "LOCAL, MINIO, LOCAL", "HDFS, MINIO, HDFS"})
  void privateFilesReturnFromBucketsPrivate(Site.Type from, Site.Type by, Site.Type to)
      throws IOException {
    Site bucket = site(by);
    FileSite source = withSecrets(from);
    source.put("split", Site.noise(17 << 20));
    source.setMode("split", "640");
    FileSite target = files(to);
    cp(source.uri(""), bucket.uri("first")).exits(0);
    cp(bucket.uri("first"), bucket.uri("second")).exits(0);
    cp(bucket.uri("second"), target.uri("")).exits(0);
    for (String name : List.of("secret", "split", "closed/f", "closed/sub/g")) {
      assertThat(target.mode(name)).as(name).isEqualTo("600");
    }
  }

  @Test
  void privateDirectoriesReturnFromABucketPrivate() throws IOException {
    Site bucket = bucket();
    FileSite target = hdfs();
    cp(withSecrets(Site.Type.LOCAL).uri(""), bucket.uri("x")).exits(0);
    cp(bucket.uri("x"), target.uri("")).exits(0);
    assertThat(List.of(target.mode("closed"), target.mode("hollow"))).containsOnly("700");
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void aGroupsRightsDoNotPassToAnotherGroup(Site.Type to) throws IOException {
    HdfsSite source = hdfs();
    source.with("d/f");
    source.setMode("d", "750");
    source.setMode("d/f", "640");
    source.setGroup("d", "analysts");
    source.setGroup("d/f", "analysts");
    FileSite target = files(to);
    cp(source.uri(""), target.uri("")).exits(0);
    assertThat(target.mode("d")).isEqualTo("700");
    assertThat(target.mode("d/f")).isEqualTo("600");
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void theSameGroupKeepsItsRights(Site.Type type) throws IOException {
    FileSite site = files(type);
    site.with("src/f");
    site.setMode("src", "750");
    site.setMode("src/f", "640");
    cp(site.uri("src"), site.uri("dst")).exits(0);
    assertThat(site.mode("dst")).isEqualTo("750");
    assertThat(site.mode("dst/f")).isEqualTo("640");
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void aPrivateFileThatIsReplacedStaysPrivate(Site.Type type) throws IOException {
    FileSite target = withSecrets(type);
    assertCounts(cp(bucket().with("new").uri("new"), target.uri("secret")), 1, 0, 0);
    assertThat(target.mode("secret")).isEqualTo("600");
  }

  @Test
  void aPublicFileStaysPublic() throws IOException {
    FileSite source = withSecrets(Site.Type.LOCAL);
    source.with("open");
    source.setMode("open", "644");
    FileSite target = hdfs();
    Site bucket = bucket();
    cp(source.uri(""), bucket.uri("")).exits(0);
    cp(bucket.uri(""), target.uri("")).exits(0);
    assertThat(target.mode("open")).isEqualTo("644");
  }
}
