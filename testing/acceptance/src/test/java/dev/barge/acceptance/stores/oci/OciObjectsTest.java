package dev.barge.acceptance.stores.oci;

import static dev.barge.testkit.objectstore.Operation.ABORT_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Action;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.objectstore.S3Request;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.OciSites;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What sets OCI's objects apart: tiers, checksums, names, metadata and deleting. */
@Tag("slow")
class OciObjectsTest extends OciFixture {
  private static final byte[] LARGE = Site.noise((20 << 20) + 5);
  private static final String CLASS = "x-amz-storage-class";

  private Site smallAndLarge() throws IOException {
    Site source = local().with("small");
    source.put("large", LARGE);
    return source;
  }

  @Test
  void anArchiveIsWrittenThenRerunAndVerifiedWithoutBeingRead() throws IOException {
    Site source = smallAndLarge().with("hollow/");
    Path report = scratch.resolve("report.jsonl");

    cp("-Dfs.oci.storage.tier=archive", "--report=" + report, source.uri(""), site.uri(""))
        .exits(0);

    assertThat(Files.readAllLines(report))
        .filteredOn(row -> row.contains("server-crc32c"))
        .hasSize(2);
    assertThat(cloud.headers("data", "small")).containsEntry(CLASS, "GLACIER");
    assertThat(cloud.headers("data", "large")).containsEntry(CLASS, "GLACIER");
    assertThat(cloud.headers("data", "hollow/")).doesNotContainKey(CLASS);
    cloud.requests().clear();
    assertCounts(cp("--state-dir", scratch + "/new", source.uri(""), site.uri("")), 0, 2, 0);
    assertThat(verify(source.uri(""), site.uri("")).exits(0).count("matched")).isEqualTo(2);
    assertThat(cloud.requests().count(GET_OBJECT, PUT_OBJECT, UPLOAD_PART)).isZero();
    assertThat(ls("-Dfs.oci.storage.tier=Cold", site.uri("")).exits(2).err())
        .contains("fs.oci.storage.tier", "InfrequentAccess");
  }

  @Test
  void aRestoredObjectIsCopiedAndAnArchivedOneFailsAndKeepsItsCopy() throws IOException {
    for (String name : List.of("archived", "restoring", "restored")) {
      cloud.put("data", name, name.getBytes(UTF_8), Map.of(CLASS, "GLACIER"));
    }
    dialect.setArchivalState("data", "restoring", "Restoring");
    dialect.setArchivalState("data", "restored", "Restored");
    Site target = local();
    target.put("archived", "old");

    Run run = mirror(site.uri(""), target.uri(""));

    assertCounts(run, 1, 0, 2);
    assertThat(run.err()).contains("Restore it and run again", "still being restored");
    assertThat(target.tree("")).isEqualTo(Map.of("archived", "old", "restored", "restored"));
  }

  @Test
  void theRangesOfAnObjectShareASignature() throws IOException {
    site.put("large", LARGE);
    // Parts that are a second apart would have different dates, if each were signed.
    cloud.faults().on(GET_OBJECT).times(1).inject(Fault.before(request -> Thread.sleep(1100)));

    assertCounts(cp("-Dbarge.concurrency.max=1", site.uri(""), local().uri("")), 1, 0, 0);

    List<S3Request> reads = cloud.requests().of(GET_OBJECT);
    assertThat(reads).hasSizeGreaterThan(1);
    assertThat(reads.stream().map(read -> read.header("authorization")).distinct()).hasSize(1);
  }

  @Test
  void aServerThatIgnoresCrc32cStillGetsVerifiedCopies() throws IOException {
    cloud.enable(Quirk.IGNORES_CHECKSUMS);
    Site source = smallAndLarge();
    List<FaultRule> flips =
        List.of(
            cloud.faults().on(UPLOAD_PART).times(1).inject(Fault.flipUploadBit(7)),
            cloud.faults().on(PUT_OBJECT).times(2).inject(Fault.flipUploadBit(1)));

    assertCounts(cp(source.uri(""), site.uri("")), 2, 0, 0);

    assertThat(site.tree("")).isEqualTo(source.tree(""));
    assertThat(flips.stream().map(FaultRule::hits).map(Number::intValue)).containsExactly(1, 2);
    FaultRule onTheWayDown =
        cloud.faults().on(GET_OBJECT).key("small").times(1).inject(Fault.flipDownloadBit(1));
    Site back = local();
    assertCounts(cp(site.uri("small"), back.uri("")), 1, 0, 0);
    assertThat(onTheWayDown.hits()).isOne();
    assertThat(back.bytes("small")).asString(UTF_8).isEqualTo("small");
  }

  @Test
  void anUploadIsResumedOverPagesOfPartsButNotIntoAnotherTier() throws IOException {
    Site source = local();
    source.put("large", LARGE);
    cloud.pageSize(1);
    Fault denial = Fault.error(404, "BucketNotFound");
    cloud.faults().on(COMPLETE_MULTIPART_UPLOAD).times(2).inject(denial);

    assertThat(cp(source.uri(""), site.uri("")).exits(1).err()).contains("access denied");
    cp("-Dfs.oci.storage.tier=Archive", source.uri(""), site.uri("")).exits(1);
    assertThat(cloud.requests().count(UPLOAD_PART)).isEqualTo(6);
    assertThat(cloud.openUploads("data")).hasSize(1);
    Run last = cp("-Dfs.oci.storage.tier=Archive", source.uri(""), site.uri("")).exits(0);

    assertThat(last.count("bytesResumed")).isEqualTo(LARGE.length);
    assertThat(cloud.headers("data", "large")).containsEntry(CLASS, "GLACIER");
    assertThat(site.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void anUploadThatIsGoneIsNotTakenForAnOldObjectOfItsSize() throws IOException {
    Site source = local();
    source.put("large", LARGE);
    site.put("large", new byte[LARGE.length]);
    cloud.faults().on(COMPLETE_MULTIPART_UPLOAD).inject(Fault.error(404, "NoSuchUpload"));

    assertThat(cp(source.uri(""), site.uri("")).exits(1).err()).contains("aborted the upload");
  }

  @Test
  void deletesGoInBatchesAndWhatABatchLeavesGoesAlone() throws IOException {
    site.with("t/", serialNames("f", 30));
    cloud.faults().on(DELETE_OBJECTS).inject(Fault.errorForKeys("t/f0007"::equals, "Conflict"));

    assertDeleted(mirror(local().with("kept").uri(""), site.uri("t")).exits(0), 30);

    assertThat(site.names()).containsExactly("t/kept");
    assertThat(cloud.requests().count(DELETE_OBJECTS)).isOne();
    assertThat(cloud.requests().of(DELETE_OBJECT))
        .extracting(S3Request::key)
        .filteredOn(key -> key.startsWith("t/f"))
        .containsExactly("t/f0007");
  }

  @Test
  void aServerWithoutBatchesGetsSingleDeletes() throws IOException {
    dialect.forgetBatchDeletes();
    site.with("t/", serialNames("f", 5));

    assertDeleted(mirror(local().with("kept").uri(""), site.uri("t")).exits(0), 5);

    assertThat(site.names()).containsExactly("t/kept");
  }

  @Test
  void aDenialIsNotTakenForAMissingObjectThoughBothAre404() throws IOException {
    site.with("a", "b");
    cloud.accounts().deny(OciSites.USER.account(), Action.DELETE_OBJECT);

    Run move = mv(site.uri(""), local().uri("")).exits(1);

    assertDeleted(move, 0);
    assertThat(move.err()).contains("access denied");
    cloud.accounts().deny(OciSites.USER.account(), Action.GET_OBJECT);
    assertThat(cp(site.uri(""), local().uri("")).exits(1).err())
        .contains("access denied")
        .doesNotContain("vanished");
    assertThat(cp(local().with("f").uri(""), "oci://typo@fakens/x").exits(2).err())
        .contains("no such bucket");
  }

  @Test
  void oneObjectCanBeReadWithNoRightToList() throws IOException {
    site.with("d/f");
    cloud.accounts().deny(OciSites.USER.account(), Action.LIST_BUCKET);

    assertCounts(cp(site.uri("d/f"), local().uri("")), 1, 0, 0);
  }

  @Test
  void namesAreKeptExactlyOrFail() throws IOException {
    List<String> kept = List.of("a//b", "a/./b", "a/../b", "/a", "a;b", "tab\t");
    Site source = bucket().with("", kept).with("line\nbreak", "..");

    Run run = cp(source.uri(""), site.uri(""));

    assertCounts(run, 6, 0, 2);
    assertThat(run.err()).contains("cannot hold a line break", "cannot be empty");
    assertThat(site.names()).containsExactlyInAnyOrderElementsOf(kept);
  }

  @Test
  void headersAndMetadataComeBackOrFailByName() throws IOException {
    Map<String, String> headers =
        Map.of(
            "content-type", "text/csv",
            "content-encoding", "gzip",
            "content-language", "fr",
            "content-disposition", "attachment; filename=\"a b.csv\"",
            "cache-control", "no-cache",
            "expires", "Wed, 12 Mar 2031 23:59:59 GMT",
            "x-amz-meta-my_team", "blue");
    FakeSite source = bucket();
    fake().put(source.bucket, "small", new byte[3], headers);
    fake().put(source.bucket, "large", LARGE, headers);
    // The fake sends each character of a header as a byte.
    String inUtf8 = new String("Zürich".getBytes(UTF_8), ISO_8859_1);
    fake().put(source.bucket, "odd", new byte[3], Map.of("content-disposition", inUtf8));
    FakeSite back = bucket();

    Run run = cp(source.uri(""), site.uri(""));
    assertCounts(cp(site.uri(""), back.uri("")), 2, 0, 0);

    assertCounts(run, 2, 0, 1);
    assertThat(run.err()).contains("cannot hold the metadata \"content-disposition\"");
    for (String name : List.of("small", "large")) {
      assertThat(fake().headers(back.bucket, name))
          .containsAllEntriesOf(headers)
          .doesNotContainKey("x-amz-meta-bargeexpires");
    }
  }

  @Test
  void anUploadThatCanBeNeitherResumedNorAbortedDoesNotBarTheFile() throws IOException {
    Site source = local();
    source.put("large", LARGE);
    Fault denial = Fault.error(404, "BucketNotFound");
    cloud.faults().on(COMPLETE_MULTIPART_UPLOAD).times(1).inject(denial);
    cloud.faults().on(ABORT_MULTIPART_UPLOAD).inject(denial);
    assertCounts(cp(source.uri(""), site.uri("")), 0, 0, 1);

    assertCounts(
        cp("-Dfs.oci.storage.tier=InfrequentAccess", source.uri(""), site.uri("")), 1, 0, 0);

    assertThat(cloud.requests().count(ABORT_MULTIPART_UPLOAD)).isOne();
    assertThat(site.tree("")).isEqualTo(source.tree(""));
  }
}
