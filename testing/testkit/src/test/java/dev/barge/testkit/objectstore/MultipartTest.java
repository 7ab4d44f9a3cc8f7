package dev.barge.testkit.objectstore;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.ChecksumType;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

class MultipartTest extends FakeS3Fixture {
  private final byte[] first = random(5 * MIB);
  private final byte[] last = random(10);
  private final byte[] whole =
      ByteBuffer.allocate(first.length + last.length).put(first).put(last).array();

  private String create(ChecksumType type) {
    var created =
        s3.createMultipartUpload(
            r -> r.bucket(BUCKET).key("k").checksumAlgorithm("CRC32C").checksumType(type));
    assertThat(created.checksumType()).isEqualTo(type);
    return created.uploadId();
  }

  private CompletedPart upload(String id, int number, byte[] bytes) {
    var part =
        s3.uploadPart(
            r ->
                r.bucket(BUCKET)
                    .key("k")
                    .uploadId(id)
                    .partNumber(number)
                    .checksumCRC32C(crc32c(bytes)),
            RequestBody.fromBytes(bytes));
    return CompletedPart.builder()
        .partNumber(number)
        .eTag(part.eTag())
        .checksumCRC32C(part.checksumCRC32C())
        .build();
  }

  private CompleteMultipartUploadResponse complete(
      String id,
      List<CompletedPart> parts,
      Consumer<CompleteMultipartUploadRequest.Builder> claims) {
    return s3.completeMultipartUpload(
        r ->
            claims.accept(
                r.bucket(BUCKET).key("k").uploadId(id).multipartUpload(u -> u.parts(parts))));
  }

  @Test
  void completeChecksTheWholeCrcTypeAndSizeAndWorksOnce() {
    String id = create(ChecksumType.FULL_OBJECT);
    var parts = List.of(upload(id, 1, first), upload(id, 2, last));
    assertRefused(
        400,
        "BadDigest",
        () ->
            complete(
                id,
                parts,
                r -> r.checksumType(ChecksumType.FULL_OBJECT).checksumCRC32C("AAAAAA==")));
    assertRefused(
        400, "BadDigest", () -> complete(id, parts, r -> r.checksumCRC32C(crc32c(whole))));
    assertRefused(400, "InvalidRequest", () -> complete(id, parts, r -> r.mpuObjectSize(1L)));
    assertThat(fake.keys(BUCKET)).isEmpty();

    var done =
        complete(
            id,
            parts,
            r ->
                r.checksumType(ChecksumType.FULL_OBJECT)
                    .checksumCRC32C(crc32c(whole))
                    .mpuObjectSize((long) whole.length));
    assertThat(done.eTag()).endsWith("-2\"");
    assertThat(done.checksumCRC32C()).isEqualTo(crc32c(whole));
    assertThat(get(standard, "k")).isEqualTo(whole);
    assertRefused(404, "NoSuchUpload", () -> complete(id, parts, r -> {}));
  }

  @Test
  void aCompositeChecksumSumsThePartsChecksums() {
    String id = create(ChecksumType.COMPOSITE);
    var done = complete(id, List.of(upload(id, 1, last)), r -> {});
    assertThat(done.checksumCRC32C()).isEqualTo(crc32c(Hashes.fromBase64(crc32c(last))) + "-1");
  }

  @Test
  void badPartsAreRefused() {
    String id = create(ChecksumType.FULL_OBJECT);
    var one = upload(id, 1, last);
    var two = upload(id, 2, last);
    assertRefused(400, "EntityTooSmall", () -> complete(id, List.of(one, two), r -> {}));
    assertRefused(400, "InvalidPartOrder", () -> complete(id, List.of(two), r -> {}));
    assertRefused(
        400,
        "InvalidPart",
        () -> complete(id, List.of(one.toBuilder().eTag("other").build()), r -> {}));
    assertStatus(400, () -> upload(id, 10_001, last));
  }

  @Test
  void uploadsAndPartsAreListedUntilAborted() {
    fake.pageSize(1);
    String id = create(ChecksumType.FULL_OBJECT);
    String other = create(ChecksumType.FULL_OBJECT);
    upload(id, 1, last);
    upload(id, 2, last);
    assertThat(
            s3.listPartsPaginator(r -> r.bucket(BUCKET).key("k").uploadId(id)).parts().stream()
                .map(part -> part.checksumCRC32C()))
        .containsExactly(crc32c(last), crc32c(last));
    assertThat(
            s3.listMultipartUploadsPaginator(r -> r.bucket(BUCKET)).uploads().stream()
                .map(MultipartUpload::uploadId))
        .containsExactlyInAnyOrder(id, other);
    s3.abortMultipartUpload(r -> r.bucket(BUCKET).key("k").uploadId(other));
    assertThat(fake.openUploads(BUCKET)).containsExactly(new OpenUpload("k", id, List.of(1, 2)));
  }

  @Test
  void twentyGibibytesAreCopiedInPartsButNotAtOnce() {
    long partSize = 4L << 30;
    fake.putSynthetic(BUCKET, "huge", 5 * partSize, 7);
    assertRefused(
        400,
        "InvalidRequest",
        () ->
            s3.copyObject(
                r ->
                    r.sourceBucket(BUCKET)
                        .sourceKey("huge")
                        .destinationBucket(BUCKET)
                        .destinationKey("k")));
    String id = create(ChecksumType.FULL_OBJECT);
    var parts =
        IntStream.rangeClosed(1, 5)
            .mapToObj(
                number -> {
                  var part =
                      s3.uploadPartCopy(
                              r ->
                                  r.sourceBucket(BUCKET)
                                      .sourceKey("huge")
                                      .destinationBucket(BUCKET)
                                      .destinationKey("k")
                                      .uploadId(id)
                                      .partNumber(number)
                                      .copySourceRange(
                                          "bytes="
                                              + (number - 1) * partSize
                                              + "-"
                                              + (number * partSize - 1)))
                          .copyPartResult();
                  assertThat(part.checksumCRC32C()).isNotNull();
                  return CompletedPart.builder().partNumber(number).eTag(part.eTag()).build();
                })
            .toList();
    assertThat(complete(id, parts, r -> {}).checksumCRC32C())
        .isEqualTo(base64(fake.crc32c(BUCKET, "huge")));
    String seam = "bytes=" + (partSize - 50) + "-" + (partSize + 49);
    assertThat(s3.getObjectAsBytes(r -> r.bucket(BUCKET).key("k").range(seam)).asByteArray())
        .hasSize(100)
        .isEqualTo(
            s3.getObjectAsBytes(r -> r.bucket(BUCKET).key("huge").range(seam)).asByteArray());
  }

  @Test
  void discardedUploadsKeepTheirLengthAndCrc() {
    fake.enable(Quirk.DISCARDS_UPLOADS);
    String id = create(ChecksumType.FULL_OBJECT);
    complete(id, List.of(upload(id, 1, first), upload(id, 2, last)), r -> {});
    assertThat(s3.headObject(r -> r.bucket(BUCKET).key("k")).contentLength())
        .isEqualTo(whole.length);
    assertThat(base64(fake.crc32c(BUCKET, "k"))).isEqualTo(crc32c(whole));
    assertRefused(501, "NotImplemented", () -> get(s3, "k"));
  }
}
