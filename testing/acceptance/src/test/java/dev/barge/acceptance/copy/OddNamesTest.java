package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.BucketSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.OddNames;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class OddNamesTest extends SiteFixture {
  private static final List<String> KEPT_EVERYWHERE =
      OddNames.and(
          "ab",
          "a/b",
          "a-b",
          "a.b",
          "\uff5e",
          "d %2F+/f",
          "line\nfeed",
          "carriage\rreturn",
          "etx\u0003");

  @ParameterizedTest
  @EnumSource
  void namesSurviveARoundTripAndACopyWithinTheStore(Site.Type type) throws IOException {
    Site disk = local().with("src/", KEPT_EVERYWHERE);
    Site site = site(type);
    int count = KEPT_EVERYWHERE.size();
    assertCounts(cp(disk.uri("src"), site.uri("a b%20")), count, 0, 0);
    assertCounts(cp(site.uri("a b%20"), site.uri("second")), count, 0, 0);
    assertCounts(cp(site.uri("second"), disk.uri("back")), count, 0, 0);
    assertThat(site.tree("a b%20/")).isEqualTo(disk.tree("src/"));
    assertThat(disk.tree("back/")).isEqualTo(disk.tree("src/"));
    Run again = cp(disk.uri("src"), site.uri("second"));
    assertCounts(again, 0, count, 0);
    assertThat(again.count("onlyInTarget")).isZero();
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aPathThatExistsIsNotAGlob(Site.Type type) throws IOException {
    Site site =
        site(type).with("s/", List.of("a*", "ab", "[x]/f.csv", "x/g.csv", "{a,b}", "a", "a\\b"));
    for (String name : List.of("a*", "{a,b}", "a\\b", "[x]/*.csv")) {
      assertCounts(cp(site.uri("s/" + name), site.uri("out/")), 1, 0, 0);
    }
    assertThat(site.leaves("out/")).containsOnly("a*", "{a,b}", "a\\b", "f.csv");
  }

  @Test
  void aGlobMayBeLongerThanAnyName() throws IOException {
    Site site = local().with("s/a", "s/b");
    assertCounts(cp(site.uri("s/{a," + "n".repeat(255) + "}"), site.uri("out")), 1, 0, 0);
  }

  @Test
  void aColonIsKeptWhereTheStoreAllowsIt() throws IOException {
    Site disk = local().with("src/12:30:00.log", "src/t=1:2/f", "src/plain");
    Site bucket = bucket();
    Site hdfs = hdfs();
    assertCounts(cp(disk.uri("src"), bucket.uri("")), 3, 0, 0);
    assertCounts(cp(bucket.uri(""), disk.uri("back")), 3, 0, 0);
    assertThat(disk.tree("back/")).isEqualTo(disk.tree("src/"));
    for (String source : List.of(bucket.uri(""), disk.uri("src"))) {
      assertThat(cp(source, hdfs.uri("")).exits(1).err())
          .contains("12:30:00.log", "t=1:2/f", "colon");
      assertThat(hdfs.names()).containsExactly("plain");
    }
  }

  @Test
  void namesAreKeptInTheCLocaleAndOneThatIsNotTextFails() throws Exception {
    LocalSite disk = local();
    disk.with("src/caf\u00e9", "src/cafe\u0301");
    Map<String, String> expected = disk.tree("src/");
    Site bucket = bucket();
    Barge barge = barge().with("LANG", "C").with("LC_ALL", "C");
    disk.shell("echo x > \"src/bad$(printf '\\377')\"");
    Run up = barge.launch(command("cp", disk.uri("src"), bucket.uri("\u00fc")));
    assertCounts(up, 2, 0, 1);
    assertThat(up.err()).contains(disk.uri("src/bad"), "UTF-8");
    assertThat(bucket.tree("\u00fc/")).isEqualTo(expected);
    Site back = local();
    assertCounts(barge.launch(command("cp", bucket.uri("\u00fc"), back.uri(""))), 2, 0, 0);
    assertThat(back.tree("")).isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void keysCannotLeadOutOfTheTarget(Site.Type type) throws IOException {
    Site source =
        bucket().with("src/", List.of("../../x", "/etc/x", "d/../../y", "../up/", "..", "good"));
    source.put("src/.._$folder$", "");
    Site target = site(type);
    Run run = cp(source.uri("src"), target.uri("a/b/dst"));
    assertCounts(run, 1, 0, 6);
    assertThat(run.err()).contains("src/../../x", "src//etc/x");
    assertThat(target.leaves("")).containsOnly("a/b/dst/good");
  }

  @ParameterizedTest
  @ValueSource(strings = {"src", "src/*", "src/**/{f,file,good}"})
  void linksInTheTargetAreNotFollowed(String from) throws IOException {
    Site source = bucket().with("src/sub/f", "src/sub/deep/f", "src/file", "src/good");
    LocalSite outside = local();
    outside.with("file");
    LocalSite target = local();
    Files.createSymbolicLink(target.path("sub"), outside.path(""));
    Files.createSymbolicLink(target.path("file"), outside.path("file"));
    assertCounts(cp(source.uri(from), target.uri("")), 1, 0, 3);
    assertThat(outside.tree("")).containsOnly(entry("file", "file"));
  }

  @ParameterizedTest
  @MethodSource("stores")
  void keysThatAFileSystemWouldConfuseStayApart(Site.Type type) throws IOException {
    Site source = bucket().with("a//b", "a/./b", "a/b");
    Site target = site(type);
    boolean exact = target instanceof BucketSite;
    assertCounts(cp(source.uri(""), target.uri("dst")), exact ? 3 : 1, 0, exact ? 0 : 2);
    assertThat(target.tree("dst/")).isEqualTo(exact ? source.tree("") : Map.of("a/b", "a/b"));
    assertCounts(cp(source.uri(""), target.uri("dst")), 0, exact ? 3 : 1, exact ? 0 : 2);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aNameThatIsTooLongFailsAlone(Site.Type type) throws IOException {
    String longest = "n".repeat(255);
    String tooLong = "\u00e9".repeat(511);
    Site target = site(type);
    Run run = cp(bucket().with(longest, tooLong).uri(""), target.uri("dst"));
    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).contains(tooLong, "at most");
    assertThat(target.leaves("dst/")).containsOnly(longest);
  }

  @Test
  void outputEscapesControlCharacters() throws IOException {
    Site source = bucket().with("a\nb", "c\r\u0003:");
    assertThat(ls(source.uri("")).exits(0).out()).hasLineCount(2).contains("a\\nb", "c\\r\\x03:");
    assertThat(cp("-v", source.uri(""), hdfs().uri("")).exits(1).err())
        .contains("a\\nb", "c\\r\\x03:")
        .doesNotContain("\r", "\u0003", "a\nb");
  }
}
