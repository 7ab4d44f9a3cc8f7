package dev.barge.acceptance.dialects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.acceptance.support.SnapshotDirectory;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The other tools' command lines, where a careless translation would lose or show something. */
class DialectGuardsTest extends SiteFixture {
  @Test
  void aMatchingDirectoryNameDoesNotSelectTheFilesBelowIt() throws IOException {
    Site site = local().with("logs/log1", "logs/other", "logs/logged/other");

    barge().run("odcp", "--srcPattern", "log.*", site.uri("logs"), site.uri("out")).exits(0);

    assertThat(site.tree("out/")).containsOnlyKeys("log1", "logged/");
  }

  @Test
  void everyBranchOfAPatternMayBeAnchored() throws IOException {
    Site site = local().with("in/a1", "in/b1", "in/c1");

    barge().run("odcp", "--srcPattern", "^a.*|^b.*", site.uri("in"), site.uri("out")).exits(0);

    assertThat(site.tree("out/")).containsOnlyKeys("a1", "b1");
  }

  @Test
  void aNativeOptionWithNoValueDoesNotTakeASource() throws IOException {
    Site site = local().with("a.csv", "b.csv", "out/");

    Run run =
        barge()
            .run(
                "distcp",
                "--barge=--report",
                site.uri("a.csv"),
                site.uri("b.csv"),
                site.uri("out"));

    assertThat(run.exits(255).err()).contains("--report");
    assertThat(site.tree("")).containsEntry("a.csv", "a.csv").doesNotContainKey("out/b.csv");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "distcp -update -delete SRC DST",
        "jindo-distcp --update --syncSourceDelete --src SRC --dest DST"
      })
  void aMassDeletionIsHeldBackAndTheAdviceWorks(String line) throws IOException {
    Site site = local().with("in/p/a", "in/top").with("out/p/", serialNames("f", 50));
    List<String> words = new ArrayList<>();
    for (String word : line.split(" ", -1)) {
      words.add(word.equals("SRC") ? site.uri("in") : word.equals("DST") ? site.uri("out") : word);
    }

    Run held = barge().run(words.toArray(String[]::new));
    assertThat(held.exits(line.startsWith("distcp") ? 25 : 1).err())
        .contains("add --barge=--max-delete=50.");
    assertThat(site.leaves("out/p/")).hasSize(51);

    words.add(1, "--barge=--max-delete=50");
    barge().run(words.toArray(String[]::new)).exits(0);
    assertThat(site.leaves("out/")).containsOnly("p/a", "top");
  }

  @Test
  void aDifferenceOfSnapshotsGetsTheGuards() throws IOException {
    SnapshotDirectory source = new SnapshotDirectory(hdfs());
    SnapshotDirectory target = new SnapshotDirectory(hdfs());
    for (SnapshotDirectory side : List.of(source, target)) {
      side.with(serialNames("d/f", 50).toArray(String[]::new));
      side.files.createSnapshot(side.root(), "s1");
    }
    source.delete("d");
    source.files.createSnapshot(source.root(), "s2");
    source.with("new");
    source.files.createSnapshot(source.root(), "s3");

    assertThat(diff("s2", source, target).exits(255).err())
        .contains("add --barge=--allow-empty-source");
    assertThat(diff("s3", source, target).exits(25).err())
        .contains("add --barge=--max-delete=50.", "add --explain");
    assertThat(target.tree()).hasSize(51);

    String line = diff("s3", source, target, "--explain", "--barge=--max-delete=50").exits(0).out();
    barge().run(line.strip().substring("barge ".length()).split(" ", -1)).exits(0);
    assertThat(target.tree()).containsOnlyKeys("new");
  }

  private Run diff(String to, SnapshotDirectory source, SnapshotDirectory target, String... more) {
    List<String> words = new ArrayList<>(List.of(more));
    words.addAll(List.of("-update", "-diff", "s1", to, source.uri(), target.uri()));
    return barge().run(command("distcp", words.toArray(String[]::new)));
  }

  @Test
  void aManifestNeverReplacesAMovedFile() throws IOException {
    Site site = local().with("in/list.gz");

    for (String source : new String[] {"in", "in/list.gz"}) {
      moveWithManifest(site, source, "list.gz").exits(5);
    }
    assertThat(site.tree("")).containsExactly(entry("in/list.gz", "in/list.gz"));

    moveWithManifest(site, "in", "other.gz").exits(0);
    assertThat(site.leaves("out/")).containsExactly("list.gz", "other.gz");
  }

  private Run moveWithManifest(Site site, String source, String manifest) {
    return barge()
        .run(
            "s3-dist-cp",
            "--src=" + site.uri(source),
            "--dest=" + site.uri("out"),
            "--deleteOnSuccess",
            "--outputManifest=" + manifest);
  }

  @Test
  void explainHidesEvenAShortSecret() throws IOException {
    Site site = local().with("token=a/f");

    Run run =
        barge()
            .run(
                "distcp",
                "--explain",
                "-Dfs.s3a.proxy.password=pw1",
                site.uri("token=a"),
                site.uri("out"));

    assertThat(run.exits(0).out()).contains("proxy.password=***", "/token=a").doesNotContain("pw1");
  }
}
