package dev.barge.acceptance.stores.s3;

import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Cloud;
import dev.barge.acceptance.support.CloudFixture;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.store.Site;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What some servers, and the proxies before them, do otherwise than Amazon's usual regions. */
@Tag("slow")
class OtherServersTest extends CloudFixture {
  private static final String COMPOSED = "caf\u00e9";
  private static final String DECOMPOSED = "cafe\u0301";

  private Site holdingParts() throws IOException {
    Site source = local();
    source.put("large", PARTS);
    return source;
  }

  @Test
  void aProxyMayRewriteAcceptEncoding() throws IOException {
    start(Cloud.S3);
    server.enable(Quirk.REWRITES_ACCEPT_ENCODING);

    assertCounts(cp(site.with("d/f").uri("d"), local().uri("")), 1, 0, 0);
  }

  @ParameterizedTest
  @CsvSource({"d, 100", "d/f, 100", "d/f, 17000000"})
  void anObjectInGzipArrivesAsItIsStored(String source, int length) throws IOException {
    start(Cloud.S3);
    server.enable(Quirk.UNPACKS_GZIP);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream packing = new GZIPOutputStream(packed)) {
      packing.write(Site.noise(length));
    }
    server.put(site.bucket, "d/f", packed.toByteArray(), Map.of("content-encoding", "gzip"));
    Site target = local();

    assertCounts(cp(site.uri(source), target.uri("")), 1, 0, 0);

    assertThat(target.tree("")).isEqualTo(site.tree("d/"));
  }

  @Test
  void aMirrorDoesNotDeleteItsCopyUnderAnotherSpelling() throws IOException {
    start(Cloud.S3);
    server.enable(Quirk.FOLDS_UNICODE);
    site.put("t/" + COMPOSED, "text");
    Site source = bucket();
    source.put(DECOMPOSED, "text");

    Run run = mirror(source.uri(""), site.uri("t"));

    assertThat(site.tree("t/").values()).containsExactly("text");
    assertThat(run.exits(1).err()).contains("another spelling");
  }

  @Test
  void aFileDoesNotReplaceOneOfAnotherSpelling() throws IOException {
    start(Cloud.S3);
    server.enable(Quirk.FOLDS_UNICODE);
    Site source = bucket().with(COMPOSED, DECOMPOSED);
    assertCounts(cp(source.uri(DECOMPOSED), site.uri("t/")), 1, 0, 0);
    assertCounts(cp(source.uri(DECOMPOSED), site.uri("t/")), 0, 1, 0);

    Run run = cp(source.uri(COMPOSED), site.uri("t/"));

    assertThat(site.tree("t/")).isEqualTo(Map.of(DECOMPOSED, DECOMPOSED));
    assertThat(run.err()).contains("another spelling");
  }

  @ParameterizedTest
  @EnumSource(names = {"NO_CHECKSUMS_OF_UPLOADS", "ONLY_COMPOSITE_CHECKSUMS"})
  void aLargeFileGoesUpWhereOnlyItsPartsCanBeChecked(Quirk quirk) throws IOException {
    start(Cloud.S3);
    server.enable(Quirk.TAKES_ONE_CHECKSUM, quirk);
    FaultRule flip =
        server.faults().on(UPLOAD_PART).after(2).times(1).inject(Fault.flipUploadBit(9));
    Site source = holdingParts();

    assertCounts(cp(source.uri(""), site.uri("t")), 1, 0, 0);

    assertThat(flip.hits()).isOne();
    assertThat(site.tree("t/")).isEqualTo(source.tree(""));
    assertThat(server.openUploads(site.bucket)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"d/", "d/f"})
  void aBucketInAnOptInRegionIsFound(String source) throws IOException {
    start(Cloud.S3);
    server.enable(Quirk.OPT_IN_REGIONS);
    server.createBucket("far", "ap-east-1");
    server.put("far", "d/f", "text");
    Barge barge =
        barge()
            .with("AWS_ENDPOINT_URL", server.endpoint().toString())
            .with(FakeS3Fixture.variables(FakeS3.KEY));

    assertCounts(barge.run(command("cp", "s3://far/" + source, local().uri(""))), 1, 0, 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"PUT_OBJECT", "UPLOAD_PART", "COMPLETE_MULTIPART_UPLOAD"})
  void aRequestThatMeetsItsEarlierTryInCosIsRepeated(Operation operation) throws IOException {
    start(Cloud.COS);
    Site source = holdingParts().with("small");
    FaultRule conflict =
        server.faults().on(operation).times(1).inject(Fault.error(409, "UploadConflict"));

    assertCounts(cp(source.uri(""), site.uri("t")), 2, 0, 0);

    assertThat(conflict.hits()).isOne();
  }

  @Test
  void anUploadThatCosHasCompletedIsRecognisedAfterAConflict() throws IOException {
    start(Cloud.COS);
    server.faults().on(COMPLETE_MULTIPART_UPLOAD).times(1).inject(Fault.dropReply());
    server.faults().on(COMPLETE_MULTIPART_UPLOAD).inject(Fault.error(409, "UploadConflict"));

    assertThat(cp(holdingParts().uri(""), site.uri("t")).exits(0).count("bytesSent"))
        .isEqualTo(PARTS.length);
  }
}
