package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PutObject and CopyObject. */
final class Writes {
  private Writes() {}

  static Reply put(Call call) throws IOException {
    S3Request request = call.request();
    Bucket bucket = call.bucket();
    Attributes attributes = Attributes.from(request.headers());
    ReceivedBody body = ReceivedBody.ofData(call, call.server().defaultAlgorithm());
    String etag = call.server().etag(body.md5Hex(), attributes);
    StoredChecksum checksum = body.checksum();
    bucket.put(
        request.key(),
        new StoredObject(body.content(), etag, checksum, attributes),
        call.conditions(request.headers()));
    return Reply.empty(200)
        .with("etag", etag)
        .with(attributes.encryption().headers())
        .with(checksum == null ? Map.of() : checksum.headers());
  }

  static Reply copy(Call call) {
    S3Request request = call.request();
    Bucket bucket = call.bucket();
    CopySource source = CopySource.of(call);
    Content content = source.content("");
    Attributes attributes =
        Tagging.ofCopy(call, "x-amz-", "REPLACE", attributesOfCopy(call, source), source.object());
    StoredChecksum checksum = checksumOfCopy(call, source.object());
    var copy =
        new StoredObject(content, call.server().etag(content, attributes), checksum, attributes);
    bucket.put(request.key(), copy, call.conditions(request.headers()));
    Xml result =
        new Xml("CopyObjectResult")
            .add("LastModified", copy.modified())
            .add("ETag", copy.etag())
            .addChecksum(checksum)
            .add("ChecksumType", checksum == null ? null : checksum.type());
    return Reply.ok(result).with(attributes.encryption().headers());
  }

  private static Attributes attributesOfCopy(Call call, CopySource source) {
    S3Request request = call.request();
    Attributes given = Attributes.from(request.headers());
    String directive = call.header("x-amz-metadata-directive");
    if (directive.equals("REPLACE")) {
      return given;
    }
    if (!directive.isEmpty() && !directive.equals("COPY")) {
      throw Refusal.invalidArgument("Unknown metadata directive");
    }
    boolean ontoItself =
        source.bucket().equals(request.bucket()) && source.key().equals(request.key());
    if (ontoItself
        && Stream.of(
                "x-amz-storage-class",
                "x-amz-checksum-algorithm",
                Encryption.KIND,
                Encryption.CUSTOMER + "key")
            .noneMatch(call::has)) {
      throw Refusal.invalidRequest(
          "This copy request is illegal because it is trying to copy an object to itself without changing it");
    }
    return given.withMetadataOf(source.object().attributes());
  }

  /** A copy keeps its source's algorithm unless told otherwise, but is always summed whole. */
  private static @Nullable StoredChecksum checksumOfCopy(Call call, StoredObject source) {
    if (!call.server().supportsChecksums()) {
      return null;
    }
    StoredChecksum old = source.checksum();
    Algorithm algorithm =
        Objects.requireNonNullElse(
            call.requestedAlgorithm(), old == null ? Algorithm.CRC64NVME : old.algorithm());
    return StoredChecksum.of(algorithm, source.content());
  }
}
