package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.store.OddNames;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ChecksumMode;
import software.amazon.awssdk.services.s3.model.DeletedObject;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.MetadataDirective;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;
import software.amazon.awssdk.services.s3.model.StorageClass;

class ObjectsTest extends FakeS3Fixture {
  static List<String> oddKeys() {
    return OddNames.and(
        "a//b", "a/./b", "../../x", "/etc/x", "a*~", "d/", "a\nb\r\u0003", "café😀");
  }

  @ParameterizedTest
  @MethodSource("oddKeys")
  void keysAreExact(String key) {
    put(standard, key, "data");
    standard.copyObject(
        r ->
            r.sourceBucket(BUCKET)
                .sourceKey(key)
                .destinationBucket(BUCKET)
                .destinationKey(key + "2"));
    assertThat(fake.keys(BUCKET)).containsExactly(key, key + "2");
    assertThat(
            standard
                .listObjectsV2(r -> r.bucket(BUCKET).prefix(key).encodingType(EncodingType.URL))
                .contents())
        .extracting(S3Object::key)
        .containsExactly(key, key + "2");
    assertThat(get(standard, key + "2")).asString(UTF_8).isEqualTo("data");
    standard.deleteObject(r -> r.bucket(BUCKET).key(key));
    assertThat(fake.keys(BUCKET)).containsExactly(key + "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CRC32", "CRC32C", "SHA1", "SHA256"})
  void theSdkAgreesWithEachChecksum(String algorithm) {
    byte[] data = random(700_001);
    standard.putObject(
        r -> r.bucket(BUCKET).key("k").checksumAlgorithm(algorithm), RequestBody.fromBytes(data));
    assertThat(
            standard
                .getObjectAsBytes(r -> r.bucket(BUCKET).key("k").checksumMode(ChecksumMode.ENABLED))
                .asByteArray())
        .isEqualTo(data);
    assertThat(fake.headers(BUCKET, "k"))
        .containsKey("x-amz-checksum-" + algorithm.toLowerCase(Locale.ROOT))
        .doesNotContainKey("content-encoding");
  }

  @Test
  void anUploadWithoutChecksumGetsCrc64AndItsMd5AsEtag() {
    put(s3, "k", "123456789");
    var head = s3.headObject(r -> r.bucket(BUCKET).key("k").checksumMode(ChecksumMode.ENABLED));
    assertThat(head.checksumCRC64NVME()).isEqualTo("rosUhgp5mIg=");
    assertThat(head.eTag()).isEqualTo("\"25f9e794323b453885f5181f1b624d0b\"");
    assertThat(s3.headObject(r -> r.bucket(BUCKET).key("k")).checksumCRC64NVME()).isNull();
  }

  @Test
  void badUploadsStoreNothing() {
    var body = RequestBody.fromString("x");
    assertRefused(
        400,
        "BadDigest",
        () -> s3.putObject(r -> r.bucket(BUCKET).key("k").checksumCRC32C("AAAAAA=="), body));
    assertRefused(
        400,
        "BadDigest",
        () ->
            s3.putObject(
                r -> r.bucket(BUCKET).key("k").contentMD5(Hashes.base64(new byte[16])), body));
    assertStatus(
        400, () -> s3.putObject(r -> r.bucket(BUCKET).key("k").storageClass("COLD"), body));
    assertStatus(
        400,
        () ->
            s3.putObject(
                r -> r.bucket(BUCKET).key("k").metadata(Map.of("m", "x".repeat(2048))), body));
    assertStatus(400, () -> put(s3, "é".repeat(513), "x"));
    assertStatus(404, () -> s3.putObject(r -> r.bucket("missing").key("k"), body));
    assertThat(fake.keys(BUCKET)).isEmpty();
  }

  @Test
  void rangesAreExactAndCarryNoChecksum() {
    fake.put(BUCKET, "k", "0123456789");
    var read =
        s3.getObjectAsBytes(
            r -> r.bucket(BUCKET).key("k").range("bytes=7-99").checksumMode(ChecksumMode.ENABLED));
    assertThat(read.asUtf8String()).isEqualTo("789");
    assertThat(read.response().contentRange()).isEqualTo("bytes 7-9/10");
    assertThat(read.response().checksumCRC64NVME()).isNull();
    assertThat(s3.getObjectAsBytes(r -> r.bucket(BUCKET).key("k").range("bytes=-2")).asUtf8String())
        .isEqualTo("89");
    assertRefused(
        416, "InvalidRange", () -> s3.getObject(r -> r.bucket(BUCKET).key("k").range("bytes=10-")));
    fake.enable(Quirk.IGNORES_RANGE);
    assertThat(s3.getObjectAsBytes(r -> r.bucket(BUCKET).key("k").range("bytes=7-8")).asByteArray())
        .hasSize(10);
  }

  @Test
  void conditionsHold() {
    fake.put(BUCKET, "k", "old");
    String etag = fake.headers(BUCKET, "k").get("etag");
    assertThat(s3.getObjectAsBytes(r -> r.bucket(BUCKET).key("k").ifMatch(etag)).asUtf8String())
        .isEqualTo("old");
    fake.put(BUCKET, "k", "new");
    assertRefused(
        412,
        "PreconditionFailed",
        () -> s3.getObject(r -> r.bucket(BUCKET).key("k").ifMatch(etag)));
    assertRefused(
        412,
        "PreconditionFailed",
        () ->
            s3.putObject(
                r -> r.bucket(BUCKET).key("k").ifNoneMatch("*"), RequestBody.fromString("x")));
    assertRefused(
        412,
        "PreconditionFailed",
        () ->
            s3.copyObject(
                r ->
                    r.sourceBucket(BUCKET)
                        .sourceKey("k")
                        .copySourceIfMatch(etag)
                        .destinationBucket(BUCKET)
                        .destinationKey("c")));
  }

  @Test
  void aCopyInheritsMetadataButNotClassOrEncryption() {
    var put =
        standard.putObject(
            r ->
                r.bucket(BUCKET)
                    .key("k")
                    .contentEncoding("gzip")
                    .metadata(Map.of("Owner", "a  b"))
                    .storageClass(StorageClass.STANDARD_IA)
                    .serverSideEncryption(ServerSideEncryption.AWS_KMS),
            RequestBody.fromString("123456789"));
    assertThat(put.eTag()).matches("\"\\p{XDigit}{32}\"").doesNotContain("25f9e794");
    var copy =
        s3.copyObject(
            r ->
                r.sourceBucket(BUCKET)
                    .sourceKey("k")
                    .destinationBucket(BUCKET)
                    .destinationKey("c")
                    .checksumAlgorithm("CRC32C"));
    assertThat(copy.copyObjectResult().checksumCRC32C()).isEqualTo("4waSgw==");
    assertThat(fake.headers(BUCKET, "c"))
        .containsEntry("content-encoding", "gzip")
        .containsEntry("x-amz-meta-owner", "a  b")
        .containsEntry("x-amz-server-side-encryption", "AES256")
        .doesNotContainKey("x-amz-storage-class");
    s3.copyObject(
        r ->
            r.sourceBucket(BUCKET)
                .sourceKey("k")
                .destinationBucket(BUCKET)
                .destinationKey("c")
                .metadataDirective(MetadataDirective.REPLACE));
    assertThat(fake.headers(BUCKET, "c")).doesNotContainKey("x-amz-meta-owner");
  }

  @Test
  void aCustomerKeyIsNeededToReadCopyAndAddParts() {
    String key = Hashes.base64(random(32));
    String md5 = Hashes.base64(Hashes.md5(random(32)));
    s3.putObject(
        r ->
            r.bucket(BUCKET)
                .key("k")
                .sseCustomerAlgorithm("AES256")
                .sseCustomerKey(key)
                .sseCustomerKeyMD5(md5),
        RequestBody.fromString("x"));
    assertThat(
            s3.getObjectAsBytes(
                    r ->
                        r.bucket(BUCKET)
                            .key("k")
                            .sseCustomerAlgorithm("AES256")
                            .sseCustomerKey(key)
                            .sseCustomerKeyMD5(md5))
                .asUtf8String())
        .isEqualTo("x");
    assertRefused(400, "InvalidRequest", () -> get(s3, "k"));
    assertRefused(
        400,
        "InvalidRequest",
        () ->
            s3.copyObject(
                r ->
                    r.sourceBucket(BUCKET)
                        .sourceKey("k")
                        .destinationBucket(BUCKET)
                        .destinationKey("c")));
    String id =
        s3.createMultipartUpload(
                r ->
                    r.bucket(BUCKET)
                        .key("m")
                        .sseCustomerAlgorithm("AES256")
                        .sseCustomerKey(key)
                        .sseCustomerKeyMD5(md5))
            .uploadId();
    assertStatus(
        400,
        () ->
            s3.uploadPart(
                r -> r.bucket(BUCKET).key("m").uploadId(id).partNumber(1),
                RequestBody.fromString("x")));
  }

  @Test
  void anArchivedObjectHasAHeadButNoBody() {
    fake.put(BUCKET, "k", random(5), Map.of("x-amz-storage-class", "GLACIER"));
    assertThat(s3.headObject(r -> r.bucket(BUCKET).key("k")).storageClass())
        .isEqualTo(StorageClass.GLACIER);
    assertRefused(403, "InvalidObjectState", () -> get(s3, "k"));
  }

  @Test
  void storesWithoutChecksumsIgnoreOrRejectThem() {
    fake.enable(Quirk.IGNORES_CHECKSUMS, Quirk.IGNORES_CONTENT_MD5, Quirk.OPAQUE_ETAGS);
    var put =
        s3.putObject(
            r ->
                r.bucket(BUCKET)
                    .key("k")
                    .checksumCRC32C("AAAAAA==")
                    .contentMD5(Hashes.base64(new byte[16])),
            RequestBody.fromString("123456789"));
    assertThat(put.checksumCRC32C()).isNull();
    assertThat(put.eTag()).matches("\"\\p{XDigit}{32}\"").doesNotContain("25f9e794");
    fake.enable(Quirk.REJECTS_CHECKSUMS_WITH_501);
    assertStatus(501, () -> put(standard, "k", "x"));
    fake.enable(Quirk.REJECTS_CHECKSUMS_WITH_400);
    assertStatus(400, () -> put(standard, "k", "x"));
    put(s3, "k", "x");
  }

  @Test
  void aStoreCanRefuseChunksAndInsistOnContentMd5() {
    fake.enable(Quirk.REJECTS_AWS_CHUNKED, Quirk.BATCH_DELETE_NEEDS_CONTENT_MD5);
    assertStatus(501, () -> put(standard, "a\rb", "x"));
    put(s3, "a\rb", "x");
    var object = ObjectIdentifier.builder().key("a\rb").build();
    assertRefused(
        400,
        "InvalidRequest",
        () -> s3.deleteObjects(r -> r.bucket(BUCKET).delete(d -> d.objects(object))));
    S3Client legacy = open(Clients.plain(fake.endpoint()).addPlugin(LegacyMd5Plugin.create()));
    assertThat(legacy.deleteObjects(r -> r.bucket(BUCKET).delete(d -> d.objects(object))).deleted())
        .extracting(DeletedObject::key)
        .containsExactly("a\rb");
    assertThat(fake.keys(BUCKET)).isEmpty();
  }
}
