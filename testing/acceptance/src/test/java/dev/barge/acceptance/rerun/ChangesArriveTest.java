package dev.barge.acceptance.rerun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.FileSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.Tag;

/** A change that leaves a source's bytes, or its version, as they were still reaches the copy. */
class ChangesArriveTest extends SiteFixture {
  private static void put(ServerSite site, String type, Map<String, String> metadata, String tags) {
    Servers.minio()
        .client()
        .putObject(
            request ->
                request
                    .bucket(site.bucket)
                    .key("f")
                    .contentType(type)
                    .metadata(metadata)
                    .tagging(tags),
            RequestBody.fromString("the same bytes"));
  }

  private static void tag(ServerSite site, String value) {
    Servers.minio()
        .client()
        .putObjectTagging(
            request ->
                request
                    .bucket(site.bucket)
                    .key("f")
                    .tagging(set -> set.tagSet(Tag.builder().key("k").value(value).build())));
  }

  private static String properties(ServerSite site) {
    var client = Servers.minio().client();
    var head = client.headObject(request -> request.bucket(site.bucket).key("f"));
    return head.contentType()
        + " "
        + new TreeMap<>(head.metadata())
        + " "
        + client.getObjectTagging(request -> request.bucket(site.bucket).key("f")).tagSet().stream()
            .map(tag -> tag.key() + "=" + tag.value())
            .collect(Collectors.joining("&"));
  }

  private ServerSite minio() throws IOException {
    return (ServerSite) site(Site.Type.MINIO);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cp", "mirror --preserve", "mv"})
  void newHeadersMetadataAndTagsArrive(String line) throws IOException {
    ServerSite source = minio();
    ServerSite target = minio();
    put(source, "text/plain", Map.of("rev", "1", "dropped", "x"), "k=1");
    cp(source.uri(""), target.uri("")).exits(0);
    put(source, "text/csv", Map.of("rev", "2"), "k=2");
    String[] words = (line + " " + source.uri("") + " " + target.uri("")).split(" ", 2);

    Run run = barge().run(command(words[0], words[1].split(" ", -1))).exits(0);

    assertThat(run.count("updated")).isOne();
    assertThat(properties(target)).isEqualTo("text/csv {rev=2} k=2");
  }

  @Test
  void whatNoListingShowsIsLookedForByPreserveVerifyAndMove() throws IOException {
    ServerSite source = minio();
    ServerSite target = minio();
    put(source, "text/plain", Map.of(), "k=1");
    cp("--preserve", source.uri(""), target.uri("")).exits(0);

    tag(source, "2");
    assertThat(cp("--preserve", source.uri(""), target.uri("")).exits(0).count("updated")).isOne();
    assertThat(properties(target)).endsWith("k=2");

    tag(source, "3");
    assertThat(verify(source.uri(""), target.uri("")).exits(1).err())
        .contains("different", "(metadata)");
    cp(source.uri(""), target.uri("")).exits(0);
    verify(source.uri(""), target.uri("")).exits(0);

    tag(source, "4");
    assertDeleted(mv(source.uri(""), target.uri("")).exits(0), 1);
    assertThat(properties(target)).endsWith("k=4");
  }

  @ParameterizedTest
  @CsvSource({"10, keep", "17000000, keep", "10, gzip"})
  void aMoveBetweenServersCarriesThem(int size, String codec) throws IOException {
    ServerSite source = minio();
    FakeSite between = bucket();
    ServerSite target = minio();
    Servers.minio()
        .client()
        .putObject(
            request ->
                request
                    .bucket(source.bucket)
                    .key("f")
                    .metadata(Map.of("rev", "1"))
                    .tagging("k=a%20b"),
            RequestBody.fromString("x".repeat(size)));

    mv("--codec=" + codec, source.uri(""), between.uri("")).exits(0);
    mv("--codec=" + codec.replace("gzip", "none"), between.uri(""), target.uri("")).exits(0);

    assertThat(properties(target)).endsWith("{rev=1} k=a b");
  }

  @Test
  void aMoveKeepsASourceWhoseTagsTheTargetCannotKeep() throws IOException {
    ServerSite source = minio();
    put(source, "text/plain", Map.of(), "k=1");
    Site target = bucket();
    fake()
        .faults()
        .on(Operation.PUT_OBJECT)
        .where(request -> !request.header("x-amz-tagging").isEmpty())
        .inject(Fault.error(501, "NotImplemented"));

    assertThat(mv(source.uri(""), target.uri("")).exits(1).err())
        .contains("does not keep the tag k");
    assertThat(source.names()).containsExactly("f");

    assertDeleted(mv("-Dfs.barge.tags=false", source.uri(""), target.uri("")).exits(0), 1);
  }

  @Test
  void metadataThatIsNotUtf8IsNotGarbled() throws IOException {
    FakeSite source = bucket();
    fake().enable(Quirk.UNNAMED);
    fake().put(source.bucket, "f", new byte[1], Map.of("x-amz-meta-town", "K\u00f6ln"));
    ServerSite target = minio();

    assertThat(mv(source.uri(""), target.uri("")).exits(1).err()).contains("town is not UTF-8");

    assertThat(source.names()).containsExactly("f");
    assertThat(target.names()).isEmpty();
  }

  @Test
  void whatTheServersOwnCopyDropsIsMendedAfterVerifyAndByAMove() throws IOException {
    ServerSite source = minio();
    ServerSite target = minio();
    ServerSite copied = minio();
    Instant expires = Instant.parse("2040-01-01T00:00:00Z");
    var client = Servers.minio().client();
    client.putObject(
        request -> request.bucket(source.bucket).key("f").expires(expires),
        RequestBody.fromString("x"));

    cp(source.uri(""), copied.uri("")).exits(0);
    verify(source.uri(""), copied.uri("")).exits(1);
    cp(source.uri(""), copied.uri("")).exits(0);
    verify(source.uri(""), copied.uri("")).exits(0);

    assertCounts(mv(source.uri(""), target.uri("")), 1, 0, 0);

    assertThat(client.headObject(request -> request.bucket(target.bucket).key("f")).expiresString())
        .contains("2040");
  }

  @Test
  void anUnchangedRerunBetweenBucketsOnlyLists() throws IOException {
    Site source = bucket().with("a", "b");
    Site target = bucket();
    cp(source.uri(""), target.uri("")).exits(0);
    fake().requests().clear();

    assertCounts(cp(source.uri(""), target.uri("")), 0, 2, 0);

    assertThat(fake().requests().all())
        .allMatch(request -> request.operation() == Operation.LIST_OBJECTS);
  }

  @ParameterizedTest
  @CsvSource({
    "HDFS, LOCAL, cp",
    "HDFS, HDFS, mv",
    "HDFS, MINIO, cp",
    "HDFS, FAKE, mv",
    "LOCAL, HDFS, mirror"
  })
  void aSourceThatTurnsPrivateClosesItsCopy(Site.Type from, Site.Type to, String command)
      throws IOException {
    FileSite source = (FileSite) site(from).with("s/f", "s/d/g", "s/open");
    Site target = site(to);
    LocalSite restored = local();
    cp(source.uri("s"), target.uri("t")).exits(0);
    source.setMode("s/f", "600");
    source.setMode("s/d", "700");

    barge().run(command(command, source.uri("s"), target.uri("t"))).exits(0);

    cp(target.uri("t"), restored.uri("")).exits(0);
    assertThat(List.of(restored.mode("f"), restored.mode("d/g"), restored.mode("open")))
        .containsExactly("600", "600", "644");
    if (!command.equals("mv")) {
      Run rerun = cp(source.uri("s"), target.uri("t"));
      assertCounts(rerun, 0, 3, 0);
      assertThat(rerun.count("updated")).isZero();
    }
  }

  @Test
  void privacyArrivesByWayOfABucketAndWithNoLedger() throws IOException {
    HdfsSite source = hdfs();
    source.with("f");
    Site bucket = site(Site.Type.MINIO);
    LocalSite target = local();
    cp(source.uri(""), bucket.uri("")).exits(0);
    cp(bucket.uri(""), target.uri("")).exits(0);
    source.setMode("f", "600");

    cp("--state-dir=" + scratch.resolve("none"), source.uri(""), bucket.uri("")).exits(0);
    cp(bucket.uri(""), target.uri("")).exits(0);

    assertThat(target.mode("f")).isEqualTo("600");
  }

  @Test
  void aSecondWriteToAMappedFileArrives() throws IOException {
    LocalSite source = local();
    source.put("f", "0");
    Site target = local();
    MappedByteBuffer mapped;
    try (FileChannel file =
        FileChannel.open(source.path("f"), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 1);
    }
    for (byte value : "12".getBytes(UTF_8)) {
      mapped.put(0, value);
      cp(source.uri(""), target.uri("")).exits(0);
      assertThat(target.bytes("f")).containsExactly(value);
    }
  }
}
