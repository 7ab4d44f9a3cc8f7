package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.store.Names;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class PlacementTest extends SiteFixture {
  @ParameterizedTest
  @MethodSource("stores")
  void aDirectorysContentsGoInTheTargetHoweverItIsTyped(Site.Type type) throws IOException {
    Site site = site(type).with("src/a", "src/d/b", "present/");
    for (String target : List.of("absent", "absent/", "present/", "present", "new/deep")) {
      for (String source : List.of("src", "src/")) {
        String directory = Names.asDirectory(target);
        assertThat(cp(site.uri(source), site.uri(target)).exits(0).err())
            .startsWith(
                "Copying the contents of " + site.uri("src/") + " into " + site.uri(directory));
        assertThat(site.tree(directory)).isEqualTo(site.tree("src/"));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("stores")
  void oneFileGoesInADirectoryOrTakesTheTargetsName(Site.Type type) throws IOException {
    Site site = site(type).with("f", "out/dir/other");
    for (String target : List.of("out/renamed", "out/new/", "out/dir", "out/deep/er/name")) {
      assertCounts(cp(site.uri("f"), site.uri(target)), 1, 0, 0);
      assertCounts(cp(site.uri("f"), site.uri(target)), 0, 1, 0);
    }
    assertThat(site.leaves("out/"))
        .containsOnly("renamed", "new/f", "dir/f", "dir/other", "deep/er/name");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void oneFileCreatesNoDirectoryThatExists(Site.Type type) throws IOException {
    Site site = site(type).with("f", "out/other");
    assertThat(cp("--dry-run", site.uri("f"), site.uri("out/g")).exits(0).err())
        .doesNotContain("mkdir");
    assertThat(cp(site.uri("f"), site.uri("out/g")).exits(0).count("directoriesCreated")).isZero();
  }

  @ParameterizedTest
  @MethodSource("stores")
  void intoKeepsASingleSourcesName(Site.Type type) throws IOException {
    Site site = site(type).with("d/a", "f", "hollow/");
    for (String source : List.of("d", "d/", "f", "f", "hollow", "hollow")) {
      cp("--into", site.uri(source), site.uri("out")).exits(0);
    }
    assertThat(site.leaves("out/")).containsOnly("d/a", "f", "hollow/");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void sourcesInDifferentStoresKeepTheirNames(Site.Type type) throws IOException {
    Site target = site(type).with("out/unrelated", "out/d/stale");
    String[] arguments = {
      local().with("x/d/a").uri("x/d"),
      hdfs().with("d.txt").uri("d.txt"),
      bucket().with("e/b").uri("e/"),
      target.uri("out")
    };
    assertCounts(cp(arguments), 3, 0, 0);
    Run again = cp(arguments);
    assertCounts(again, 0, 3, 0);
    assertThat(again.count("onlyInTarget")).isEqualTo(1);
    assertThat(target.leaves("out/")).containsOnly("d/a", "d/stale", "d.txt", "e/b", "unrelated");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void manySourcesArePlacedLikeAFew(Site.Type type) throws IOException {
    Site source = local();
    Site target = site(type).with("out/unrelated", "out/s0/stale");
    List<String> arguments = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      source.with("s" + i + (i % 2 == 0 ? "/f" : ""));
      arguments.add(source.uri("s" + i));
    }
    arguments.add(target.uri("out"));
    assertCounts(cp(arguments.toArray(String[]::new)), 40, 0, 0);
    Run again = cp(arguments.toArray(String[]::new));
    assertCounts(again, 0, 40, 0);
    assertThat(again.count("onlyInTarget")).isEqualTo(1);
    assertThat(target.tree("out/")).hasSize(42).containsAllEntriesOf(source.tree(""));
  }

  @ParameterizedTest
  @MethodSource("stores")
  void directoriesOfOneNameAreMerged(Site.Type type) throws IOException {
    Site site = site(type).with("x/d/a", "x/d/s/c", "y/d/b", "y/d/s/d");
    assertCounts(cp(site.uri("x/d"), site.uri("y/d"), site.uri("out")), 4, 0, 0);
    assertCounts(cp(site.uri("x/d"), site.uri("y/d"), site.uri("out")), 0, 4, 0);
    assertThat(site.leaves("out/")).containsOnly("d/a", "d/b", "d/s/c", "d/s/d");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void globMatchesKeepTheirNamesBelowTheLastFixedDirectory(Site.Type type) throws IOException {
    Site site =
        site(type).with("s/", List.of("a.csv", "b.txt", "y=1/c.csv", "y=1/m/d.csv", "y=2/e.txt"));
    Map<String, List<String>> matches =
        Map.of(
            "*.csv", List.of("a.csv"),
            "*/*.csv", List.of("y=1/c.csv"),
            "**/*.csv", List.of("a.csv", "y=1/c.csv", "y=1/m/d.csv"),
            "y=[2-9]", List.of("y=2/e.txt"),
            "y=1/?", List.of("m/d.csv"),
            "{a,b}.*", List.of("a.csv", "b.txt"),
            "*/", List.of("y=1/c.csv", "y=1/m/d.csv", "y=2/e.txt"));
    for (Map.Entry<String, List<String>> match : matches.entrySet()) {
      Site target = site(type);
      int count = match.getValue().size();
      assertCounts(cp(site.uri("s/" + match.getKey()), target.uri("out")), count, 0, 0);
      assertCounts(cp(site.uri("s/" + match.getKey()), target.uri("out")), 0, count, 0);
      assertThat(target.leaves("out/"))
          .as(match.getKey())
          .containsExactlyElementsOf(match.getValue());
    }
  }

  @Test
  void aPathWithNoNameNodeBelongsToTheDefaultFileSystem() throws IOException {
    HdfsSite site = hdfs();
    site.with("src/a");
    Site conf = local();
    conf.put(
        "core-site.xml",
        "<configuration><property><name>fs.defaultFS</name><value>%s</value></property></configuration>"
            .formatted(Servers.hdfs().uri()));
    Barge configured = barge().with("HADOOP_CONF_DIR", conf.uri(""));
    Site disk = local();
    configured.run("cp", "hdfs://" + site.absolute("src"), disk.uri("plain")).exits(0);
    cp(
            "-Dfs.defaultFS=" + Servers.hdfs().uri(),
            "file://" + disk.uri("plain"),
            "hdfs://" + site.absolute("back"))
        .exits(0);
    assertThat(disk.tree("")).containsOnly(entry("plain/a", "src/a"));
    assertThat(site.tree("back/")).containsOnly(entry("a", "src/a"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3a:", "s3n:"})
  void hadoopsSchemesNameTheSameBucket(String scheme) throws IOException {
    Site target = bucket();
    cp(local().with("f").uri("f"), target.uri("g").replace("s3:", scheme)).exits(0);
    assertThat(target.tree("")).containsOnly(entry("g", "f"));
  }
}
