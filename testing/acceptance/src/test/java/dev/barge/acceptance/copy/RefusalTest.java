package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.BucketSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Bad input ends with exit code 2, one line that names the cause, and nothing written. */
class RefusalTest extends SiteFixture {
  private void assertRefused(Site site, List<String> mentions, String... arguments)
      throws IOException {
    assertRefused(barge(), site, mentions, arguments);
  }

  private void assertRefused(Barge barge, Site site, List<String> mentions, String... arguments)
      throws IOException {
    Map<String, String> before = site.tree("");
    Run run = barge.run(command("cp", arguments)).exits(2);
    assertThat(run.err().lines().filter(line -> !line.startsWith("Copying ")))
        .singleElement()
        .asString()
        .startsWith("barge: ")
        .contains(mentions);
    assertThat(site.tree("")).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "--frobnicate, unknown option --frobnicate",
    "--overwrite --no-clobber, contradicts",
    "-Dnovalue, KEY=VALUE",
    "--src-conf=novalue, KEY=VALUE",
    "-Dbarge.typo=1, barge.typo",
    "-Dbarge.attempts=0, barge.attempts",
    "--include=[a, not a valid glob",
    "--exclude={a, not a valid glob",
    "--exclude=, --exclude",
    "--include, --include"
  })
  void badOptions(String options, String mention) throws IOException {
    Site site = local().with("src/a");
    List<String> arguments = new ArrayList<>(List.of(site.uri("src"), site.uri("dst")));
    arguments.addAll(List.of(options.split(" ", -1)));
    assertRefused(site, List.of(mention), arguments.toArray(String[]::new));
  }

  @Test
  void aPlainPathThatIsMissingIsPointedToTheCluster() throws IOException {
    String target = local().uri("");

    assertThat(cp("-Dfs.defaultFS=hdfs://127.0.0.1:1", "/no-warehouse", target).exits(2).err())
        .contains("write hdfs:///no-warehouse");
    assertThat(cp("-Dfs.defaultFS=file:///", "/no-warehouse", target).exits(2).err())
        .contains("Check the path.");
  }

  @Test
  void badCommands() {
    assertThat(barge().run().exits(2).err()).contains("Usage");
    assertThat(barge().run("copy").exits(2).err()).contains("unknown command copy");
    assertThat(barge().run("sync", "a", "b").exits(2).err()).contains("barge cp");
    assertThat(barge().run("ls").exits(2).err()).contains("URI");
    assertThat(barge().run("ls", "--help").exits(0).out()).contains("--recursive");
  }

  @Test
  void badLocations() throws IOException {
    Site site = local().with("src/a");
    String source = site.uri("src");
    assertRefused(site, List.of("a source and a target"), source);
    assertRefused(site, List.of("nope://", "unknown scheme"), source, "nope://x/y");
    assertRefused(site, List.of("nope://", "unknown scheme"), "nope://x/y", site.uri("dst"));
    assertRefused(site, List.of("cannot be empty"), source, "");
    assertRefused(site, List.of("cannot be empty"), "", site.uri("dst"));
    assertRefused(site, List.of("three slashes"), source, "file:/" + site.uri("dst"));
    assertRefused(site, List.of("fs.defaultFS"), "hdfs:///data", site.uri("dst"));
    assertRefused(site, List.of("at most 255 bytes"), source, site.uri("n".repeat(256)));
  }

  @ParameterizedTest
  @EnumSource
  void missingSources(Site.Type type) throws IOException {
    Site site = site(type).with("src/a");
    for (String missing : List.of("sr", "src/b", "gone/", "src/*.csv", "gone/*")) {
      assertRefused(site, List.of(site.uri(missing)), site.uri(missing), site.uri("dst"));
    }
    assertRefused(
        site, List.of(site.uri("gone")), site.uri("src"), site.uri("gone"), site.uri("dst"));
  }

  @ParameterizedTest
  @MethodSource("directions")
  void anEmptySourceIsNoError(Site.Type from, Site.Type to) throws IOException {
    Site target = site(to);
    assertCounts(cp(site(from).with("src/").uri("src"), target.uri("dst")), 0, 0, 0);
    assertThat(target.names()).containsExactly("dst/");
  }

  @ParameterizedTest
  @EnumSource(names = {"MINIO", "FAKE"})
  void aMissingBucketOrAWrongKey(Site.Type type) throws IOException {
    BucketSite real = (BucketSite) site(type);
    Site disk = local().with("src/a");
    List<String> missing = new ArrayList<>();
    real.settings()
        .forEach(
            (key, value) -> missing.add("-D" + key.replace(real.bucket, "missing") + "=" + value));
    for (List<String> ends :
        List.of(
            List.of("s3://missing/x", disk.uri("dst")),
            List.of(disk.uri("src"), "s3://missing/x"))) {
      assertRefused(
          disk,
          List.of("s3://missing", "bucket"),
          Stream.concat(missing.stream(), ends.stream()).toArray(String[]::new));
    }
    String wrongKey = "-Dfs.s3a.bucket." + real.bucket + ".secret.key=not-the-right-one";
    assertRefused(real, List.of(real.uri("")), wrongKey, disk.uri("src"), real.uri("dst"));
  }

  @Test
  void aServerThatRefusesConnections() throws IOException {
    Site disk = local().with("src/a");
    BucketSite bucket = bucket();
    // Bound but not listening, so that the port is ours and still refuses.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + closed.getLocalPort();
      String endpoint = "-Dfs.s3a.bucket." + bucket.bucket + ".endpoint=http://" + address;
      assertRefused(disk, List.of(address, "refused"), "hdfs://" + address + "/x", disk.uri("dst"));
      assertRefused(
          disk, List.of(bucket.uri(""), "refused"), endpoint, disk.uri("src"), bucket.uri("x"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HDFS", "FAKE"})
  void brokenConfiguration(Site.Type type) throws IOException {
    Site target = site(type);
    Site disk = local().with("src/a");
    disk.put("conf/core-site.xml", "<configuration><property><name>fs.defaultFS");
    for (String directory : List.of("conf", "missing")) {
      Barge barge = barge().with("HADOOP_CONF_DIR", disk.uri(directory));
      String mention = disk.uri(directory.equals("conf") ? "conf/core-site.xml" : directory);
      assertRefused(barge, target, List.of(mention), disk.uri("src"), target.uri("dst"));
    }
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aFileWhereTheTargetDirectoryIsNeeded(Site.Type type) throws IOException {
    Site site = site(type).with("src/a", "src/b", "file");
    assertRefused(site, List.of(site.uri("file")), site.uri("src"), site.uri("file"));
    assertRefused(
        site, List.of(site.uri("file")), site.uri("src/a"), site.uri("src/b"), site.uri("file"));
  }

  @ParameterizedTest
  @MethodSource("stores")
  void sourcesThatNeedTheSameName(Site.Type type) throws IOException {
    Site site = site(type).with("x/f", "y/f", "z/f/g", "x/d/early", "x/d/s/same", "y/d/s/same");
    String target = site.uri("dst");
    assertRefused(
        site, List.of(site.uri("x/f"), site.uri("y/f")), site.uri("x/f"), site.uri("y/f"), target);
    assertRefused(
        site, List.of(site.uri("x/f"), site.uri("z/f")), site.uri("x/f"), site.uri("z/f"), target);
    assertRefused(
        site,
        List.of(site.uri("x/f"), site.uri("y/f")),
        site.uri("x/f*"),
        site.uri("y/f*"),
        target);
    assertRefused(
        site,
        List.of(site.uri("x/d/s/same"), site.uri("y/d/s/same")),
        site.uri("x/d"),
        site.uri("y/d"),
        target);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aTargetThatOverlapsItsSource(Site.Type type) throws IOException {
    Site site = site(type).with("d/f", "d/s/s/g");
    assertRefused(site, List.of("the source itself"), site.uri("d"), site.uri("d/"));
    assertRefused(site, List.of("the source itself"), site.uri("d/f"), site.uri("d"));
    assertRefused(site, List.of("the source itself"), "--into", site.uri("d"), site.uri(""));
    assertRefused(site, List.of("inside the source"), site.uri("d"), site.uri("d/new"));
    assertRefused(site, List.of("inside the source"), site.uri("d/*"), site.uri("d/new"));
    assertRefused(site, List.of("holds the source"), site.uri("d/s"), site.uri("d"));
    assertCounts(cp(site.uri("d"), site.uri("d2")), 2, 0, 0);
    assertCounts(cp("--exclude=/new", site.uri("d"), site.uri("d/new")), 2, 0, 0);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void aSourceThatAnotherSourceWouldOverwrite(Site.Type type) throws IOException {
    Site site = site(type).with("in/d/f", "out/d/f");
    assertRefused(
        site, List.of(site.uri("out/d/f")), site.uri("in/d"), site.uri("out/d/f"), site.uri("out"));
  }

  @Test
  void anOverlapUnderAnotherSpelling() throws IOException {
    LocalSite site = local();
    site.with("d/f");
    Path link = Files.createSymbolicLink(scratch.resolve("link"), site.path("d"));
    assertRefused(site, List.of("inside the source"), site.uri("d"), link + "/new");
    assertRefused(
        site, List.of("the source itself"), site.uri("d"), "file://" + site.uri("d/../d"));
  }
}
