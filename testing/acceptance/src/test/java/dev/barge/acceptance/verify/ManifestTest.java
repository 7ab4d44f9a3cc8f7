package dev.barge.acceptance.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.barge.acceptance.records.RecordsFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestTest extends SiteFixture {
  /** As the first release wrote it. Users keep these for years, so never change this text. */
  private static final String FORMAT_ONE =
      """
      {"bargeManifest":1,"created":"2027-01-01T00:00:00Z","job":"the contents of /a/ into /b/","filters":{"exclude":["*.log"]},"covers":"all"}
      {"name":"d/digits","size":9,"checksum":"crc32c:e3069283"}
      {"name":"empty","size":0,"checksum":"md5:d41d8cd98f00b204e9800998ecf8427e"}
      {"files":2,"bytes":9}
      """;

  @ParameterizedTest
  @MethodSource("roundOfStores")
  void aTargetIsCheckedWithTheSourceGone(Site.Type from, Site.Type to) throws IOException {
    Site source = site(from).with("skipped", "d/copied", "x.log");
    Site target = site(to);
    target.put("dst/skipped", "skipped");
    String manifest = "--manifest=" + target.uri("proof/m");
    mv("--exclude=*.log", manifest, source.uri(""), target.uri("dst")).exits(0);
    List<JsonNode> lines = lines(target, "proof/m");
    assertThat(lines.get(0).required("filters").toString()).isEqualTo("{\"exclude\":[\"*.log\"]}");
    assertThat(names(target, "proof/m")).containsExactly("d/copied", "skipped");
    assertThat(lines.get(3).toString()).isEqualTo("{\"files\":2,\"bytes\":15}");
    target.with("dst/later.log");
    assertMatches(2, manifest, target.uri("dst"));
    assertMatches(2, manifest, "--read", target.uri("dst"));

    target.with("dst/extra").put("dst/skipped", "SKIPPED");
    mv(target.uri("dst/d/copied"), target.uri("away")).exits(0);
    Run run = verify(manifest, target.uri("dst")).exits(1);
    assertThat(Stream.of("missing", "extra", "different").map(run::count)).containsOnly(1L);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aManifestInsideTheTargetIsNoPartOfTheTree(Site.Type type) throws IOException {
    Site source = local().with("a");
    Site target = site(type);
    String manifest = "--manifest=" + target.uri("m");
    cp(manifest, source.uri(""), target.uri("")).exits(0);
    assertCounts(mirror(manifest, source.with("b").uri(""), target.uri("")), 1, 1, 0);
    assertThat(names(target, "m")).containsExactly("a", "b");
    assertMatches(2, manifest, "--state-dir=" + scratch.resolve("elsewhere"), target.uri(""));
  }

  @ParameterizedTest
  @EnumSource(names = {"FAKE", "MINIO"})
  void aServerSideCopyGetsChecksumsThatHoldInAnyStore(Site.Type type) throws IOException {
    Site site = site(type).with("src/a", "src/d/b");
    Site disk = local();
    String manifest = "--manifest=" + disk.uri("m");
    assertThat(cp(manifest, site.uri("src"), site.uri("dst")).exits(0).count("bytesSent")).isZero();
    assertMatches(2, manifest, site.uri("dst"));
    cp(site.uri("dst"), disk.uri("dst")).exits(0);
    assertMatches(2, manifest, disk.uri("dst"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMoveThatTookTwoRunsListsBothRunsFilesAndNoOthers(boolean severalSources)
      throws IOException {
    Site source = local().with("a/first", "b/second");
    Site target = bucket();
    Site disk = local();
    String manifest = "--manifest=" + disk.uri("m");
    String[] arguments = {manifest, source.uri(""), target.uri("")};
    if (severalSources) {
      target.with("unrelated");
      arguments = new String[] {manifest, source.uri("a"), source.uri("b"), target.uri("")};
    }
    FaultRule refusal = refuseUpload("b/second");
    assertThat(mv(arguments).exits(1).err()).contains("No manifest");
    assertThat(disk.names()).isEmpty();
    refusal.remove();
    mv(arguments).exits(0);
    assertThat(names(disk, "m")).containsExactly("a/first", "b/second");
    assertMatches(2, manifest, target.uri(""));
  }

  @Test
  void aLaterMoveKeepsTheProofOfWhatEarlierOnesMoved() throws IOException {
    LocalSite source = local();
    source.with("damaged", "lost", "renewed", "sound");
    LocalSite target = local();
    String manifest = local().uri("m");
    mv("--manifest", manifest, source.uri(""), target.uri("")).exits(0);
    target.put("damaged", "DAMAGED");
    Files.delete(target.path("lost"));
    source.with("new").put("renewed", "again");

    mv("--replace-conflicts", "--manifest", manifest, source.uri(""), target.uri("")).exits(0);

    Run run = verify("--manifest", manifest, target.uri("")).exits(1);
    assertThat(List.of(run.count("matched"), run.count("different"), run.count("missing")))
        .containsExactly(3L, 1L, 1L);
  }

  @Test
  void aManifestOfSomeNamesSaysNothingOfTheirNeighbours() throws IOException {
    Site site = local().with("file", "dir/a", "dst/neighbour");
    String manifest = "--manifest=" + site.uri("m");
    cp(manifest, site.uri("file"), site.uri("dst/renamed")).exits(0);
    assertMatches(1, manifest, site.uri("dst/renamed"));
    assertMatches(1, manifest, site.uri("dst"));

    cp(manifest, site.uri("dir/a*"), site.uri("dst")).exits(0);
    assertMatches(1, manifest, site.uri("dst"));

    cp(manifest, "--into", site.uri("dir"), site.uri("dst")).exits(0);
    assertMatches(1, manifest, site.uri("dst"));
    site.with("dst/dir/extra");
    assertThat(verify(manifest, site.uri("dst")).exits(1).count("extra")).isEqualTo(1);
  }

  @Test
  void oddNamesKeepToOneLineEach() throws IOException {
    List<String> names =
        List.of(
            "\"q\"", "a\3", "a\nb", "a\rb", "a-b", "a/b", "a\\b", "end ", "\uff5e", "\ud83d\ude00");
    Site source = local().with("", names);
    Site target = bucket();
    String manifest = "--manifest=" + target.uri("m");
    cp(manifest, source.uri(""), target.uri("dst")).exits(0);
    assertThat(names(target, "m")).isEqualTo(names);
    assertMatches(names.size(), manifest, target.uri("dst"));
    assertMatches(names.size(), manifest, source.uri(""));
  }

  @Test
  void theFirstFormatIsReadHoweverAnEditorSavedIt() throws IOException {
    Site site = local().with("dst/x.log");
    site.put("dst/d/digits", "123456789");
    site.put("dst/empty", "");
    for (String text : List.of(FORMAT_ONE, "\ufeff" + FORMAT_ONE.replace("\n", "\r\n") + "\r\n")) {
      site.put("m", text);
      assertMatches(2, "--manifest=" + site.uri("m"), site.uri("dst"));
    }
    assertMatches(1, "--manifest=" + site.uri("m"), "--include=d/**", site.uri("dst"));
  }

  @Test
  void aManifestThatIsNotWholeIsRefused() throws IOException {
    Site site = local().with("dst/");
    Map<String, String> complaints =
        Map.of(
            FORMAT_ONE.substring(0, FORMAT_ONE.indexOf("{\"files")),
            "ends before its totals",
            FORMAT_ONE.substring(0, FORMAT_ONE.indexOf("e3069")),
            "not a whole manifest",
            FORMAT_ONE.replaceFirst(".*empty.*\n", ""),
            "totals",
            FORMAT_ONE.replace("Manifest\":1", "Manifest\":2"),
            "Upgrade Barge",
            "",
            "not a manifest");
    for (Map.Entry<String, String> complaint : complaints.entrySet()) {
      site.put("m", complaint.getKey());
      assertThat(verify("--manifest", site.uri("m"), site.uri("dst")).exits(2).err())
          .contains(site.uri("m"), complaint.getValue());
    }
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aManifestNeverTakesThePlaceOfData(Site.Type type) throws IOException {
    Site site = site(type).with("src/a", "src/d/b", "data");
    Map<String, String> before = site.tree("");
    for (String place : List.of("data", "src/a", "src/d", "dst/a")) {
      assertThat(mv("--manifest", site.uri(place), site.uri("src"), site.uri("dst")).exits(2).err())
          .contains("cannot be the manifest");
    }
    assertThat(site.tree("")).isEqualTo(before);
  }

  @Test
  void globsThatMatchEachOthersCopiesListEachFileOnce() throws IOException {
    Site site = local().with("a/x.csv", "b/y.csv", "z.csv", "dir/f", "dst/neighbour");
    String manifest = "--manifest=" + site.uri("m");
    cp(
            manifest,
            site.uri("a/*.csv"),
            site.uri("b/*.csv"),
            site.uri("z.csv"),
            site.uri("dir"),
            site.uri("dst"))
        .exits(0);
    assertThat(names(site, "m")).containsExactly("dir/f", "x.csv", "y.csv", "z.csv");
    assertMatches(4, manifest, site.uri("dst"));
  }

  @Test
  void aGlobThatAnEarlierRunMovedIsStillListed() throws IOException {
    Site source = local().with("g/x.csv", "dir/a");
    Site target = bucket().with("dst/unrelated");
    String[] arguments = {
      "--manifest=" + target.uri("m"), source.uri("g/*.csv"), source.uri("dir"), target.uri("dst")
    };
    FaultRule refusal = refuseUpload("dst/dir/a");
    mv(arguments).exits(1);
    refusal.remove();
    mv(arguments).exits(0);
    assertThat(names(target, "m")).containsExactly("dir/a", "x.csv");
  }

  @Test
  void aRunOfOnlyTheFailuresCannotVouchForTheTree() throws IOException {
    Site source = local().with("a", "b");
    Site target = bucket();
    FaultRule refusal = refuseUpload("b");
    cp(source.uri(""), target.uri("")).exits(1);
    refusal.remove();
    Run run = cp("--only-failed", "--manifest", target.uri("m"), source.uri(""), target.uri(""));
    assertThat(run.exits(2).err()).contains("--only-failed");
    assertThat(target.names()).containsOnly("a");
  }

  @Test
  void trashIsListedOnlyIfItWasCopied() throws IOException {
    Site site = local().with("src/a", "src/.Trash/copied", "dst/.Trash/expiring");
    cp("--manifest", site.uri("m"), site.uri("src"), site.uri("dst")).exits(0);
    assertThat(names(site, "m")).containsExactly(".Trash/copied", "a");
    assertMatches(2, "--manifest", site.uri("m"), site.uri("dst"));
  }

  @Test
  void anEditedChecksumIsADifference() throws IOException {
    Site site = local();
    site.put("dst/d/digits", "123456789");
    site.put("dst/empty", "");
    site.put("m", FORMAT_ONE.replace("e3069283", "e3069284"));
    Run run = verify("--manifest", site.uri("m"), site.uri("dst")).exits(1);
    assertThat(run.err()).contains("different " + site.uri("dst/d/digits"));
  }

  private void assertMatches(long files, String... arguments) {
    assertThat(verify(arguments).exits(0).count("matched")).isEqualTo(files);
  }

  private static List<JsonNode> lines(Site site, String name) throws IOException {
    return RecordsFixture.jsonLines(new String(site.bytes(name), UTF_8));
  }

  private static List<String> names(Site site, String manifest) throws IOException {
    return lines(site, manifest).stream()
        .filter(line -> line.has("name"))
        .map(line -> line.get("name").asText())
        .toList();
  }
}
