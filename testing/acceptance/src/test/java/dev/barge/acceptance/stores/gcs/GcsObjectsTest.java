package dev.barge.acceptance.stores.gcs;

import static dev.barge.testkit.objectstore.Operation.ABORT_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.GcsSites;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class GcsObjectsTest extends GcsFixture {
  private static final String CLASS = "-Dfs.gs.create.storage.class=";
  private static final Map<String, String> DESCRIBED =
      Map.of(
          "content-encoding", "gzip",
          "content-type", "text/csv",
          "content-language", "de",
          "cache-control", "no-cache",
          "expires", "Thu, 01 Jan 2032 00:00:00 GMT",
          "x-amz-meta-team", "a+b %20");

  @BeforeEach
  void aimAtBucket() {
    adopt(data);
  }

  private Site smallAndLarge() throws IOException {
    Site source = local().with("small");
    source.put("large", LARGE);
    return source;
  }

  @Test
  void gzipObjectsKeepTheirStoredBytesAndHeadersOnEveryWay() throws IOException {
    FakeSite amazon = bucket();
    fake().put(amazon.bucket, "in/small", gzip(Site.noise(300)), DESCRIBED);
    fake().put(amazon.bucket, "in/large", gzip(LARGE), DESCRIBED);

    assertCounts(cp(amazon.uri("in"), data.uri("t")), 2, 0, 0);
    assertCounts(cp(CLASS + "nearline", data.uri("t"), data.uri("u")), 2, 0, 0);
    assertCounts(cp(data.uri("u"), amazon.uri("out")), 2, 0, 0);

    assertThat(amazon.tree("out/")).isEqualTo(amazon.tree("in/"));
    for (String name : List.of("small", "large")) {
      assertThat(fake().headers(amazon.bucket, "out/" + name))
          .containsAllEntriesOf(DESCRIBED)
          .doesNotContainKey("x-amz-meta-bargeexpires");
      assertThat(cloud.headers("data", "u/" + name))
          .containsEntry("x-amz-storage-class", "NEARLINE");
    }
  }

  @Test
  void aPlainObjectThatIsPackedOnTheWayArrivesPlain() throws IOException {
    dialect.packDownloads();
    Site target = local();

    assertCounts(cp(data.with("f").uri(""), target.uri("")), 1, 0, 0);

    assertThat(target.tree("")).containsExactly(entry("f", "f"));
  }

  @Test
  void headersThatTheServerMakesUpAreNotCopied() throws IOException {
    FakeSite amazon = bucket();

    assertCounts(cp(data.with("t/f").uri("t"), amazon.uri("")), 1, 0, 0);

    assertThat(fake().headers(amazon.bucket, "f"))
        .doesNotContainKeys("expires", "cache-control", "content-encoding");
  }

  @Test
  void aHeaderThatPartsCannotCarryFailsByName() throws IOException {
    FakeSite amazon = bucket();
    Map<String, String> metadata =
        Map.of("content-disposition", new String("K\u00f6ln".getBytes(UTF_8), ISO_8859_1));
    fake().put(amazon.bucket, "small", new byte[1], metadata);
    fake().put(amazon.bucket, "large", LARGE, metadata);

    Run run = cp(amazon.uri(""), data.uri(""));

    assertCounts(run, 1, 0, 1);
    assertThat(run.err()).contains("gs://data/large", "\"content-disposition\"");
    assertThat(cloud.headers("data", "small")).containsEntry("content-disposition", "K\u00f6ln");
  }

  @Test
  void aColdClassGetsEachFileOnceAndNothingElseIsEverStored() throws IOException {
    Site source = local().with("small");
    source.put("large", Site.noise(65 << 20));
    cloud.enable(Quirk.DISCARDS_UPLOADS);

    assertCounts(cp(CLASS + "ARCHIVE", source.uri(""), data.uri("")), 2, 0, 0);

    assertThat(data.names())
        .containsExactly("large", "small")
        .allMatch(key -> "ARCHIVE".equals(cloud.headers("data", key).get("x-amz-storage-class")));
    assertThat(cloud.requests().count(PUT_OBJECT)).isOne();
    assertThat(cloud.requests().count(UPLOAD_PART)).isEqualTo(3);
    assertThat(cloud.requests().count(DELETE_OBJECT, DELETE_OBJECTS, GET_OBJECT)).isZero();
    assertThat(cloud.openUploads("data")).isEmpty();
    assertThat(cp(CLASS + "GLACIER", source.uri(""), data.uri("")).exits(2).err())
        .contains("fs.gs.create.storage.class", "COLDLINE");
  }

  @Test
  void anUploadForAnotherClassIsAbortedAndNotResumed() throws IOException {
    Site source = smallAndLarge();
    FaultRule denial = cloud.faults().on(COMPLETE_MULTIPART_UPLOAD).inject(Fault.accessDenied());
    assertCounts(cp(source.uri(""), data.uri("")), 1, 0, 1);
    assertThat(cloud.openUploads("data")).hasSize(1);
    denial.remove();

    assertCounts(cp(CLASS + "COLDLINE", source.uri(""), data.uri("")), 1, 1, 0);

    assertThat(cloud.headers("data", "large")).containsEntry("x-amz-storage-class", "COLDLINE");
    assertThat(cloud.openUploads("data")).isEmpty();
  }

  @Test
  void theServerCopiesALargeObjectAndGoesOnAfterAFailure() throws IOException {
    FakeSite other = GcsSites.bucket(cloud, "other");
    data.with("a+b %2F/../c", "a//b", "\u0003").put("large", LARGE);
    cloud.faults().on(COPY_OBJECT).key("large").after(1).times(1).inject(Fault.internalError());

    Run run = cp(data.uri(""), other.uri(""));

    assertCounts(run, 4, 0, 0);
    assertThat(other.tree("")).isEqualTo(data.tree(""));
    assertThat(cloud.requests().count(GET_OBJECT, PUT_OBJECT, UPLOAD_PART)).isZero();
    assertThat(cloud.requests().of(COPY_OBJECT))
        .filteredOn(request -> request.key().equals("large"))
        .extracting(request -> request.parameter("rewriteToken").isEmpty())
        .containsExactly(true, false, false);

    assertThat(verify(data.uri(""), other.uri("")).exits(0).count("matched")).isEqualTo(4);
    assertThat(cloud.requests().count(GET_OBJECT)).isZero();
  }

  @Test
  void theServerCopiesOnlyTheListedGenerationAndARefusalFallsBackToSending() throws IOException {
    data.with("t/f");
    cloud.faults().on(COPY_OBJECT).times(1).inject(Fault.before(r -> data.put("t/f", "new")));
    assertThat(cp(data.uri("t"), data.uri("u")).exits(1).count("changed")).isOne();
    assertThat(data.leaves("u/")).isEmpty();

    cloud.faults().on(COPY_OBJECT).inject(Fault.accessDenied());
    assertCounts(cp(data.uri("t"), data.uri("u")), 1, 0, 0);
    assertThat(data.tree("u/")).containsExactly(entry("f", "new"));
  }

  @Test
  void damageThatAServerLetsThroughIsStillCaught() throws IOException {
    Site source = smallAndLarge();
    cloud.enable(Quirk.IGNORES_CHECKSUMS);
    FaultRule whole = cloud.faults().on(PUT_OBJECT).times(1).inject(Fault.flipUploadBit(1));
    FaultRule part = cloud.faults().on(UPLOAD_PART).times(1).inject(Fault.flipUploadBit(1));

    assertCounts(cp(source.uri(""), data.uri("")), 2, 0, 0);

    assertThat(whole.hits() + part.hits()).isEqualTo(2);
    assertThat(data.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void deletesGoInBatchesAndOneThatIsRefusedFailsAlone() throws IOException {
    data.with("t/", serialNames("f", 250));
    cloud.faults().on(DELETE_OBJECTS).inject(Fault.errorForKeys("t/f0117"::equals, "AccessDenied"));
    cloud.faults().on(DELETE_OBJECT).key("t/f0117").inject(Fault.accessDenied());

    Run run = mirror("--max-delete=250", local().with("kept").uri(""), data.uri("t")).exits(1);

    assertDeleted(run, 249);
    assertThat(data.leaves("t/")).containsExactly("f0117", "kept");
    assertThat(cloud.requests().count(DELETE_OBJECTS)).isEqualTo(3);
    assertThat(cloud.requests().count()).isLessThan(25);
  }

  @Test
  void namesAreKeptExactlyOrFail() throws IOException {
    Site source = bucket().with("line\nbreak", ".well-known/acme-challenge/x");
    source.put("a\u0003+ b", LARGE);

    Run run = cp(source.uri(""), data.uri(""));

    assertCounts(run, 1, 0, 2);
    assertThat(run.err()).contains("line break", "cannot start with");
    assertThat(data.names()).containsExactly("a\u0003+ b");
  }

  @Test
  void aMissingOrMisspelledBucketIsRefused() throws IOException {
    assertThat(cp(local().with("f").uri(""), "gs://missing/t").exits(2).err())
        .contains("no such bucket");
    assertThat(ls("gs://me:hunter22@data/").exits(2).err())
        .contains("gs://bucket/PATH")
        .doesNotContain("hunter22");
  }

  @Test
  void aRequesterPaysOnlyIfAllowedTo() throws IOException {
    Site source = smallAndLarge();
    cloud.requesterPays("data");
    data.with("t/stale");
    String project = "-Dfs.gs.project.id=mine";
    String mode = "-Dfs.gs.requester.pays.mode=";
    String buckets = "-Dfs.gs.requester.pays.buckets=";

    assertThat(ls(project, data.uri("")).exits(2).err()).contains("fs.gs.requester.pays.mode");
    ls(project, mode + "CUSTOM", buckets + "data2", data.uri("")).exits(2);
    ls(project, mode + "CUSTOM", buckets + "a, data", data.uri("")).exits(0);
    assertDeleted(mirror(project, mode + "AUTO", source.uri(""), data.uri("t")).exits(0), 1);
    assertCounts(cp(project, mode + "ENABLED", data.uri("t"), local().uri("")), 2, 0, 0);
    assertThat(cloud.requests().of(DELETE_OBJECT)).noneMatch(one -> one.key().equals("t/stale"));
  }

  @Test
  void aCustomersKeyIsUsedOnEveryWayAndCanBeChangedByTheServer() throws IOException {
    Site source = smallAndLarge();
    Site back = local();
    String first = "fs.gs.encryption.key=" + Base64.getEncoder().encodeToString(Site.noise(32));
    String second = "fs.gs.encryption.key=" + Base64.getEncoder().encodeToString(new byte[32]);

    assertCounts(cp("-D" + first, source.uri(""), data.uri("t")), 2, 0, 0);
    assertCounts(
        cp("--src-conf", first, "--dst-conf", second, data.uri("t"), data.uri("u")), 2, 0, 0);
    assertThat(cloud.requests().count(GET_OBJECT)).isZero();
    assertThat(cp(data.uri("u"), back.uri("")).exits(1).err()).contains("customer encryption key");
    assertCounts(cp("-D" + second, data.uri("u"), back.uri("")), 2, 0, 0);

    assertThat(back.tree("")).isEqualTo(source.tree(""));
    assertThat(ls("-Dfs.gs.encryption.key=short", data.uri("")).exits(2).err()).contains("256-bit");
  }

  @Test
  void anUploadThatCanBeNeitherResumedNorAbortedDoesNotBarTheFile() throws IOException {
    Site source = local();
    source.put("large", LARGE);
    Fault denial = Fault.accessDenied();
    cloud.faults().on(COMPLETE_MULTIPART_UPLOAD).times(1).inject(denial);
    cloud.faults().on(ABORT_MULTIPART_UPLOAD).inject(denial);
    assertCounts(cp(source.uri(""), data.uri("")), 0, 0, 1);

    assertCounts(cp(CLASS + "COLDLINE", source.uri(""), data.uri("")), 1, 0, 0);

    assertThat(cloud.requests().count(ABORT_MULTIPART_UPLOAD)).isOne();
    assertThat(data.tree("")).isEqualTo(source.tree(""));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPublicObjectsCopyHasACacheControlOnlyIfTheObjectDoes(boolean withKey) throws IOException {
    String same = withKey ? "no-cache, no-store, max-age=0" : "public, max-age=3600";
    dialect.servePublicly(withKey);
    data.with("t/none");
    FakeSite amazon = bucket();

    assertCounts(cp(data.uri("t/"), amazon.uri("1")), 1, 0, 0);
    assertThat(cloud.requests().count(Operation.HEAD_OBJECT)).isZero();
    cloud.put("data", "t/own", new byte[1], Map.of("cache-control", same));
    assertCounts(cp(data.uri("t"), amazon.uri("2")), 2, 0, 0);

    assertThat(fake().headers(amazon.bucket, "1/none")).doesNotContainKey("cache-control");
    assertThat(fake().headers(amazon.bucket, "2/none")).doesNotContainKey("cache-control");
    assertThat(fake().headers(amazon.bucket, "2/own")).containsEntry("cache-control", same);
  }
}
