package dev.barge.acceptance.dialects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.engines.EngineFixture;
import dev.barge.acceptance.engines.YarnFramework;
import dev.barge.acceptance.stores.gcs.GcsFixture;
import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class S3DistCpTest extends DialectFixture {
  private HdfsSite hdfs;
  private FakeSite bucket;

  @Override
  String tool() {
    return "s3-dist-cp";
  }

  @BeforeEach
  void makeSites() throws IOException {
    hdfs = hdfs();
    bucket = bucket();
  }

  private Run copy(String... options) {
    return run(
        words(List.of("--src", hdfs.absolute("data"), "--dest=" + bucket.uri("out")), options));
  }

  private static String unpacked(byte[] gzip) throws IOException {
    return new String(new GZIPInputStream(new ByteArrayInputStream(gzip)).readAllBytes(), UTF_8);
  }

  @Test
  void theLauncherSendsALargeFileInOneRequestWithOldKeysFromCoreSite() throws IOException {
    byte[] large = Site.noise(17 << 20);
    hdfs.put("data/large", large);
    fake().createBucket("bkt");
    coreSite.putAll(
        Map.of(
            "fs.s3.awsAccessKeyId",
            FakeS3.KEY.id(),
            "fs.s3.awsSecretAccessKey",
            FakeS3.KEY.secret(),
            "fs.s3a.endpoint",
            fake().endpoint().toString()));

    launch(
            "s3-dist-cp",
            "--src",
            hdfs.absolute("data"),
            "--dest",
            "s3://bkt/p/",
            "--disableMultipartUpload")
        .exits(0);

    FakeS3Fixture.assertSameBytes(fake().bytes("bkt", "p/large"), large);
    assertThat(fake().requests().count(Operation.CREATE_MULTIPART_UPLOAD)).isZero();
  }

  @Test
  void aCopyOfTheJarUnderTheOldNameRunsOnYarnWithGenericOptions() throws IOException {
    YarnFramework yarn = YarnFramework.shared();
    hdfs.with("data/x");
    Path jar = Files.copy(Path.of(Barge.CLUSTER_JAR), scratch.resolve("s3-dist-cp-2.jar"));
    variables.putAll(yarn.environment());
    variables.put("BARGE_HOME", Path.of(Barge.CLUSTER_JAR).getParent().toString());
    variables.put("BARGE_JAVA_HOME", System.getProperty("java.home"));
    variables.put("XDG_CACHE_HOME", EngineFixture.CACHE.toString());
    List<String> line =
        new ArrayList<>(
            List.of(command("jar", "--src", hdfs.uri("data"), "--dest", bucket.uri("out"))));
    line.add(1, jar.toString());
    line.addAll(
        List.of(
            "--barge=--workers=1",
            "--barge=--worker-memory=1GiB",
            "--barge=--client-address=localhost"));

    Run run = barge().start(yarn.ownCommand().subList(0, 1), line).await();

    assertThat(run.exits(0).err()).contains("Running as application_");
    assertThat(bucket.names()).containsExactly("out/x");
  }

  @Test
  void aDirectoryGivesItsContentsWithoutEmptyDirectoriesAndAFileGoesInside() throws IOException {
    hdfs.with("data/p/x", "data/empty/", "f");
    copy().exits(0);
    hdfs.put("data/p/x", "DATA/P/X");
    copy("--storageClass", "STANDARD_IA", "--s3ServerSideEncryption").exits(0);
    run("--src", hdfs.absolute("f"), "--dest", bucket.uri("one")).exits(0);

    assertThat(bucket.tree("")).containsExactly(entry("one/f", "f"), entry("out/p/x", "DATA/P/X"));
    assertThat(fake().headers(bucket.bucket, "out/p/x"))
        .contains(
            entry("x-amz-storage-class", "STANDARD_IA"),
            entry("x-amz-server-side-encryption", "AES256"));
  }

  @Test
  void aMoveTakesOnlyWhatMatchesAndNothingBesideItsPrefix() throws IOException {
    bucket.with("logs/a.log", "logs/a.txt", "logs/sub/b.log", "logs2/c.log");

    run(
            "--src",
            bucket.uri("logs"),
            "--dest",
            hdfs.absolute("out"),
            "--srcPattern=s3://.*\\.log",
            "--deleteOnSuccess")
        .exits(0);

    assertThat(hdfs.leaves("out/")).containsExactly("a.log", "sub/b.log");
    assertThat(bucket.names()).containsExactly("logs/a.txt", "logs2/c.log");
  }

  @Test
  void prefixesAreStartsOfKeysInABucketAndWholeNamesInHdfs() throws IOException {
    List<String> names = List.of("2024-01/a", "2024-02/b", "2024/c", "2025/d", "20250/e");
    bucket.with("in/", names);
    hdfs.with("data/", names);
    hdfs.put("keys", "\uFEFF" + bucket.uri("in/2024-") + "\r\n\r\n" + bucket.uri("in/2025/") + " ");
    hdfs.put("directories", hdfs.absolute("data/2025") + "\n");

    run(
            "--src",
            bucket.uri("in"),
            "--dest",
            hdfs.absolute("out"),
            "--srcPrefixesFile",
            hdfs.uri("keys"))
        .exits(0);
    copy("--srcPrefixesFile", hdfs.uri("directories")).exits(0);

    assertThat(hdfs.leaves("out/")).containsExactly("2024-01/a", "2024-02/b", "2025/d");
    assertThat(bucket.leaves("out/")).containsExactly("2025/d");
  }

  @Test
  void groupsAreNamedByTheirCapturesSplitBySizeAndNeverDoubled() throws IOException {
    String mebibyte = "x".repeat((1 << 20) - 1) + "\n";
    hdfs.put("data/day/big-1.log", mebibyte);
    hdfs.put("data/day/big-2.log", "last\n");
    hdfs.put("data/day/web-1.log", "one\n");
    hdfs.put("data/day/web-2.log", "two\n");
    hdfs.put("data/day/notes", "not in a group");
    String[] options = {
      "--groupBy",
      ".*(/day/[a-z]+)-\\d\\.log",
      "--targetSize=1",
      "--outputCodec=gzip",
      "--outputManifest=m.gz"
    };

    copy(options).exits(0);
    copy(options).exits(0);

    assertThat(bucket.leaves("out/day/"))
        .filteredOn(name -> !name.startsWith("."))
        .containsExactly("big.gz", "big1.gz", "web.gz");
    assertThat(unpacked(bucket.bytes("out/day/web.gz"))).isEqualTo("one\ntwo\n");
    assertThat(unpacked(bucket.bytes("out/day/big1.gz"))).isEqualTo("last\n");
    assertThat(unpacked(bucket.bytes("out/m.gz")).lines())
        .hasSize(4)
        .contains(line("day/web-2.log", 4));
  }

  private String line(String name, int size) {
    return "{\"path\":\"%s\",\"baseName\":\"%s\",\"srcDir\":\"%s\",\"size\":%d}"
        .formatted(bucket.uri("out/" + name), name, bucket.uri("out"), size);
  }

  @Test
  void aCodecReplacesTheSuffixAndTheManifestKeepsTheOldName() throws IOException {
    hdfs.put("data/a.gz", GcsFixture.gzip("text".getBytes(UTF_8)));

    copy("--outputCodec", "none", "--outputManifest", "m.gz").exits(0);

    assertThat(bucket.tree("out/"))
        .containsEntry("a", "text")
        .containsOnlyKeys("a", "m.gz", ".barge-layout/none");
    assertThat(unpacked(bucket.bytes("out/m.gz")))
        .isEqualTo(line("a.gz", hdfs.bytes("data/a.gz").length) + "\n");
  }

  @Test
  void manifestsSkipByNameAndSizeAndCanBeCopiedFrom() throws IOException {
    hdfs.with("data/p/same", "data/grown");
    copy(
            "--outputManifest=1.gz",
            "--previousManifest",
            bucket.uri("out/0.gz"),
            "--requirePreviousManifest",
            "false")
        .exits(0);
    hdfs.put("data/p/same", "DATA/P/SAME");
    hdfs.put("data/grown", "longer than before");
    hdfs.with("data/new");

    copy("--outputManifest=2.gz", "--previousManifest=" + bucket.uri("out/1.gz")).exits(0);

    assertThat(unpacked(bucket.bytes("out/2.gz")).lines())
        .containsExactlyInAnyOrder(line("p/same", 11), line("grown", 18), line("new", 8));
    bucket.with("elsewhere/z");
    hdfs.put(
        "edited",
        "\uFEFF"
            + unpacked(bucket.bytes("out/2.gz")).replace("\n", "\r\n")
            + line("z", 11).replace("/out", "/elsewhere"));
    run(
            "--src",
            "/unused",
            "--dest",
            hdfs.absolute("back"),
            "--copyFromManifest",
            "--previousManifest",
            hdfs.absolute("edited"))
        .exits(0);
    assertThat(hdfs.tree("back/"))
        .containsExactly(
            entry("grown", "longer than before"),
            entry("new", "data/new"),
            entry("p/same", "data/p/same"),
            entry("z", "elsewhere/z"));
  }

  @Test
  void aFailedCopyKeepsItsSourceAndWritesNoManifest() throws IOException {
    hdfs.with("data/good", "data/bad");
    refuseUpload("out/bad");

    copy("--deleteOnSuccess", "--outputManifest=m.gz").exits(1);

    assertThat(hdfs.leaves("data/")).containsExactly("bad");
    assertThat(bucket.names()).containsExactly("out/good");
  }

  @Test
  void eachMistakeHasItsExitCodeAndWritesNothing() throws IOException {
    hdfs.with("data/x", "file");
    hdfs.put("blank", "\n");
    hdfs.put("outside", hdfs.absolute("data/x") + "\n" + hdfs.absolute("data2"));
    hdfs.put("torn.gz", GcsFixture.gzip((line("x", 6) + "\n{\"path\":").getBytes(UTF_8)));

    assertThat(copy("--srcpattern=x").exits(1).err()).contains("--srcpattern: is not an option");
    assertThat(copy("--numberFiles").exits(1).err()).contains("--numberFiles: names files");
    copy("--groupBy=.*").exits(1);
    copy("--appendToLastFile").exits(1);
    copy("--previousManifest", hdfs.uri("none.gz")).exits(1);
    assertThat(
            copy("--previousManifest", hdfs.uri("torn.gz"), "--requirePreviousManifest=false")
                .exits(1)
                .err())
        .contains("torn.gz, line 2");
    copy("--multipartUploadChunkSize=4").exits(2);
    copy("--srcPrefixesFile", hdfs.uri("blank")).exits(3);
    assertThat(copy("--srcPrefixesFile", hdfs.uri("outside")).exits(3).err())
        .contains("outside, line 2");
    run("--src", hdfs.absolute("data"), "--dest", "out").exits(4);
    run("--src", "data", "--dest", bucket.uri("out")).exits(5);
    run("--src", hdfs.absolute("file"), "--dest", hdfs.absolute(""), "--outputManifest", "data")
        .exits(5);
    run("--src", hdfs.absolute("data"), "--dest", hdfs.absolute("file")).exits(7);
    run("--src", hdfs.absolute("none"), "--dest", bucket.uri("out")).exits(252);
    run("--src", hdfs.absolute("d*"), "--dest", bucket.uri("out")).exits(252);
    run("--src", bucket.uri("none"), "--dest", hdfs.absolute("out")).exits(1);
    assertThat(bucket.names()).isEmpty();
  }

  @Test
  void theManifestNeverReplacesAMovedFile() throws IOException {
    bucket.with("out/m.gz");
    hdfs.put("listed", line("m.gz", 8));
    hdfs.with("data/m");

    Run listed =
        run(
            "--src=/unused",
            "--dest=" + hdfs.absolute("back"),
            "--copyFromManifest",
            "--previousManifest=" + hdfs.uri("listed"),
            "--deleteOnSuccess",
            "--outputManifest=./m.gz");
    assertThat(listed.exits(5).err()).contains("only copy");
    assertThat(bucket.tree("out/")).containsEntry("m.gz", "out/m.gz");

    // The second run finds the source empty.
    for (int i = 0; i < 2; i++) {
      Run renamed =
          run(
              "--src=" + hdfs.absolute("data"),
              "--dest=" + bucket.uri("packed"),
              "--outputCodec=gz",
              "--deleteOnSuccess",
              "--outputManifest=m.gz");
      assertThat(renamed.exits(5).err()).contains("only copy");
    }
    assertThat(unpacked(bucket.bytes("packed/m.gz"))).isEqualTo("data/m");
  }

  @Test
  void aManifestToCopyFromIsAlwaysRequired() {
    String missing = "--previousManifest=" + hdfs.uri("none.gz");

    assertThat(
            copy("--copyFromManifest", missing, "--requirePreviousManifest=false").exits(1).err())
        .contains("none.gz");
  }

  @Test
  void optionsForS3AreSaidToHaveNoEffectElsewhere() throws IOException {
    hdfs.with("data/x");
    List<String> options = List.of("--storageClass=STANDARD_IA", "--s3ServerSideEncryption");

    assertThat(
            run(words(options, "--src", hdfs.absolute("data"), "--dest", hdfs.absolute("to")))
                .exits(0)
                .err())
        .contains("--storageClass has no effect", "--s3ServerSideEncryption has no effect");
    assertThat(copy(words(options, "--explain")).exits(0).err()).doesNotContain("no effect");
  }
}
