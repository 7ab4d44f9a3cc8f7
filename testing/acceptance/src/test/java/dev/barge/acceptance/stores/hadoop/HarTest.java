package dev.barge.acceptance.stores.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.tools.HadoopArchives;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Archives made by Hadoop's own tool, as they are and with their indexes tampered with. */
@Tag("slow")
public class HarTest extends SiteFixture {
  private static final String PROPERTIES = "1000+420+owner+group";

  @TempDir static Path work;
  private static HdfsSite made;
  private static Map<String, String> members;

  @BeforeAll
  static void makeArchive() throws Exception {
    made = new HdfsSite("har-" + UUID.randomUUID());
    made.with("in/", List.of("a b+c%20\u00e9", "d/e/f", "hollow/", "private"));
    made.put("in/empty", "");
    made.put("in/d/large", Site.noise((17 << 20) + 3));
    made.setMode("in/private", "600");
    members = made.tree("in/");
    archive(work, made.uri("in"), made.uri("out"), "a.har");
  }

  /** Runs Hadoop's tool on a directory of the shared HDFS. */
  public static void archive(Path work, String from, String to, String name) throws Exception {
    Configuration configuration = new Configuration();
    configuration.set("fs.defaultFS", Servers.hdfs().uri().toString());
    configuration.setBoolean("fs.hdfs.impl.disable.cache", true);
    configuration.set("mapreduce.framework.name", "local");
    configuration.set("hadoop.tmp.dir", work.toString());
    configuration.set("mapreduce.jobtracker.staging.root.dir", work.resolve("staging").toString());
    configuration.setInt("mapreduce.client.progressmonitor.pollinterval", 50);
    configuration.setInt("mapreduce.task.io.sort.mb", 1);
    configuration.setInt("har.partfile.size", 8 << 20);
    String[] arguments = {"-archiveName", name, "-r", "1", "-p", from, to};
    assertThat(new HadoopArchives(configuration).run(arguments)).isZero();
  }

  private static String inHdfs(String name) {
    return made.uri("out/a.har/" + name).replace("hdfs://", "har://hdfs-");
  }

  @Test
  void doctorTriesTheDataNodeOfAMember() {
    assertThat(barge().run("doctor", inHdfs("d/e/f")).exits(0).out())
        .containsPattern("datanode.*answers");
  }

  /** Puts the archive in another site, as {@code x/a.har}. */
  private static <S extends Site> S withArchive(S site) throws IOException {
    for (String name : made.leaves("out/")) {
      site.put("x/" + name, made.bytes("out/" + name));
    }
    return site;
  }

  /** Adds lines to the index, and has the master index agree. */
  private static void addLines(Site site, String... lines) throws IOException {
    String index =
        new String(site.bytes("x/a.har/_index"), UTF_8) + String.join(" \n", lines) + " \n";
    site.put("x/a.har/_index", index);
    site.put("x/a.har/_masterindex", "3 \n0 1 0 " + index.getBytes(UTF_8).length + " \n");
  }

  @Test
  void anArchiveIsListedCopiedVerifiedAndSkippedOnARerun() throws IOException {
    LocalSite target = local();

    assertCounts(cp(inHdfs(""), target.uri("")), 5, 0, 0);

    assertThat(target.tree("")).isEqualTo(members);
    assertThat(target.mode("private")).isEqualTo("600");
    assertCounts(cp(inHdfs(""), target.uri("")), 0, 5, 0);
    verify(inHdfs(""), made.uri("in")).exits(0);
    assertThat(ls(inHdfs("d/*/f")).exits(0).out()).endsWith(" e/f\n");
    assertThat(
            ls(
                    "-Dfs.defaultFS=" + Servers.hdfs().uri(),
                    "har://" + made.absolute("out/a.har/d/e/f"))
                .exits(0)
                .out())
        .endsWith(" f\n");
  }

  @Test
  void anArchiveInABucketIsRead() throws IOException {
    Site bucket = withArchive(bucket());
    Site target = local();

    cp(bucket.uri("x/a.har").replaceFirst("(\\w+)://", "har://$1-"), target.uri("")).exits(0);

    assertThat(target.tree("")).isEqualTo(members);
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.MethodSource("stores")
  void archivesInATreeAreUnpackedOnlyOnRequest(Site.Type type) throws IOException {
    Site source = withArchive(site(type)).with("x/plain", "x/not.har/notes", "x/void/");
    Site target = local();

    mirror("--unpack-har", source.uri("x"), target.uri("on")).exits(0);
    cp("--exclude", "part-*", source.uri("x"), target.uri("off")).exits(0);

    assertThat(target.tree("on/a.har/")).isEqualTo(members);
    assertThat(target.leaves("on/"))
        .hasSize(members.size() + 3)
        .contains("plain", "not.har/notes", "void/");
    assertThat(target.leaves("off/")).contains("a.har/_index");
    verify("--unpack-har", source.uri("x"), target.uri("on")).exits(0);
  }

  @ParameterizedTest
  @CsvSource({"1, /, /a+b, a+b", "2, %2F, %2Fa+b, a b"})
  void olderVersionsAreRead(int version, String root, String written, String name)
      throws IOException {
    LocalSite source = local();
    String index =
        root
            + " dir none 0 0 "
            + written.substring(root.length())
            + " \n"
            + written
            + " file part-0 2 3 \n";
    source.put("a.har/_index", index);
    source.put("a.har/_masterindex", version + " \n0 1 0 " + index.length() + " \n");
    source.put("a.har/part-0", "0123456");
    Site target = local();

    cp("har://" + source.uri("a.har"), target.uri("")).exits(0);

    assertThat(target.tree("")).containsExactly(entry(name, "234"));
  }

  @Test
  void hostileLinesFailByNameAndTheRestIsCopied() throws IOException {
    LocalSite source = withArchive(local());
    source.put("secret", "secret");
    addLines(
        source,
        "%2F..%2F..%2Fescaped file part-0 0 1 " + PROPERTIES,
        "%2Fpast-end file part-0 1 9223372036854775807 " + PROPERTIES,
        "%2Fnegative file part-0 -1 1 " + PROPERTIES,
        "%2Felsewhere file ../../secret 0 6 " + PROPERTIES,
        "%2Fprivate file part-0 0 1 " + PROPERTIES,
        "%2Fempty%2Forphan file part-0 0 1 " + PROPERTIES,
        "%2Fholey dir " + PROPERTIES + " 0 0 lost");
    source.put("x/a.har/stray", "stray");
    Site target = local();

    Run run = cp("--unpack-har", source.uri("x"), target.uri("in/side"));

    assertCounts(run, 4, 0, 8);
    assertThat(run.err())
        .contains(
            "\"/../../escaped\"",
            "past-end",
            "negative",
            "elsewhere",
            "private",
            "/empty/orphan",
            "holey/lost",
            "stray");
    assertThat(target.leaves("")).allMatch(name -> name.startsWith("in/side/a.har/"));
    assertThat(target.tree("").values()).doesNotContain("secret");
  }

  @ParameterizedTest
  @CsvSource({"cut, _masterindex is damaged", "garbled, is not an entry", "version, version 1"})
  void aDamagedIndexFailsAndMirrorDeletesNothing(String damage, String message) throws IOException {
    LocalSite source = withArchive(local());
    source.with("x/plain");
    switch (damage) {
      case "cut" ->
          source.put("x/a.har/_index", Arrays.copyOf(source.bytes("x/a.har/_index"), 100));
      case "garbled" -> addLines(source, "%2Fx file part-0 many 1 " + PROPERTIES);
      default -> source.put("x/a.har/_masterindex", "4 \n");
    }
    Site target = local().with("a.har/kept");

    Run run = mirror("--unpack-har", source.uri("x"), target.uri(""));

    assertThat(run.exits(1).err()).contains("a.har", message);
    assertThat(target.leaves("")).containsExactly("a.har/kept", "plain");
  }

  @ParameterizedTest
  @CsvSource({
    "LOCAL, _index, _masterindex",
    "LOCAL, _masterindex part-0, _index",
    "LOCAL, part-0, _index",
    "FAKE, part-0, _index"
  })
  void whatIsLeftOfAnArchiveFailsAndMirrorDeletesNothing(Site.Type type, String left, String lost)
      throws IOException {
    Site source = site(type).with("x/plain").with("x/a.har/", List.of(left.split(" ", -1)));
    Site target = local().with("a.har/kept");

    Run run = mirror("--unpack-har", source.uri("x"), target.uri(""));

    assertThat(run.exits(1).err()).contains(lost + " is damaged: it is missing");
    assertThat(target.leaves("")).containsExactly("a.har/kept", "plain");
  }

  @Test
  void whatWouldChangeAnArchiveIsRefused() throws IOException {
    Site disk = local().with("f");
    List<String> before = made.names();

    assertThat(cp(disk.uri(""), inHdfs("new")).exits(2).err()).contains("can only be read");
    assertThat(mv(inHdfs(""), disk.uri("")).exits(2).err()).contains("can only be read");
    assertThat(mirror(inHdfs(""), made.uri("out")).exits(2).err()).contains("overlap");
    assertThat(mirror(inHdfs("d"), AliasSite.web(made).uri("out")).exits(2).err())
        .contains("overlap");
    assertThat(ls(inHdfs("").replace("/a.har", "")).exits(2).err())
        .contains("not in a Hadoop archive");
    assertThat(ls("har://nowhere/a.har").exits(2).err()).contains("har://hdfs-HOST");

    assertThat(made.names()).isEqualTo(before);
  }
}
