package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** Creating a multipart upload, adding parts to it and aborting it. */
final class Multipart {
  private static final int MAX_PARTS = 10_000;

  private Multipart() {}

  static Reply create(Call call) {
    S3Request request = call.request();
    Bucket bucket = call.bucket();
    Algorithm algorithm = call.requestedAlgorithm();
    var upload =
        new Upload(
            Hashes.hex(Hashes.random(24)),
            request.key(),
            Attributes.from(request.headers()),
            algorithm,
            checksumType(
                algorithm,
                call.has(Quirk.ONLY_COMPOSITE_CHECKSUMS) ? "" : call.header("x-amz-checksum-type")),
            Instant.now(),
            new ConcurrentSkipListMap<>());
    bucket.uploads.put(upload.id(), upload);
    Reply reply =
        Reply.ok(
            new Xml("InitiateMultipartUploadResult")
                .add("Bucket", request.bucket())
                .add("Key", Xml.printable(request.key()))
                .add("UploadId", upload.id()));
    if (algorithm != null && !call.has(Quirk.NO_CHECKSUMS_OF_UPLOADS)) {
      reply
          .with("x-amz-checksum-algorithm", algorithm.name())
          .with("x-amz-checksum-type", upload.checksumType());
    }
    return reply.with(upload.attributes().encryption().headers());
  }

  private static String checksumType(@Nullable Algorithm algorithm, String asked) {
    if (algorithm == null) {
      if (!asked.isEmpty()) {
        throw Refusal.invalidRequest(
            "The x-amz-checksum-type header can only be used with the x-amz-checksum-algorithm header");
      }
      return "";
    }
    List<String> allowed =
        switch (algorithm) {
          case CRC32, CRC32C -> List.of(StoredChecksum.COMPOSITE, StoredChecksum.FULL_OBJECT);
          case CRC64NVME -> List.of(StoredChecksum.FULL_OBJECT);
          case SHA1, SHA256 -> List.of(StoredChecksum.COMPOSITE);
        };
    if (!asked.isEmpty() && !allowed.contains(asked)) {
      throw Refusal.invalidRequest(
          "The " + asked + " checksum type cannot be used with " + algorithm);
    }
    return asked.isEmpty() ? allowed.get(0) : asked;
  }

  static Reply uploadPart(Call call) throws IOException {
    int number = partNumber(call);
    Upload upload = uploadToExtend(call);
    Algorithm claimed = call.claimedAlgorithm();
    if (upload.algorithm() != null && claimed != upload.algorithm()) {
      throw Refusal.invalidRequest(
          "Checksum Type mismatch occurred, expected checksum Type: "
              + upload.algorithm()
              + ", actual checksum Type: "
              + claimed);
    }
    ReceivedBody body = ReceivedBody.ofData(call, null);
    StoredChecksum checksum = body.checksum();
    var part =
        new StoredObject(
            body.content(),
            call.server().etag(body.md5Hex(), upload.attributes()),
            checksum,
            upload.attributes());
    store(call, number, part);
    return Reply.empty(200)
        .with("etag", part.etag())
        .with(upload.attributes().encryption().headers())
        .with(
            checksum == null ? Map.of() : Map.of(checksum.algorithm().header(), checksum.value()));
  }

  static Reply copyPart(Call call) {
    int number = partNumber(call);
    Upload upload = uploadToExtend(call);
    Content content = CopySource.of(call).content(call.header("x-amz-copy-source-range"));
    Algorithm algorithm = upload.algorithm();
    var part =
        new StoredObject(
            content,
            call.server().etag(content, upload.attributes()),
            algorithm == null ? null : StoredChecksum.of(algorithm, content),
            upload.attributes());
    store(call, number, part);
    return Reply.ok(
            new Xml("CopyPartResult")
                .add("LastModified", part.modified())
                .add("ETag", part.etag())
                .addChecksum(part.checksum()))
        .with(upload.attributes().encryption().headers());
  }

  static Reply abort(Call call) {
    Bucket bucket = call.bucket();
    synchronized (bucket) {
      bucket.uploads.remove(bucket.upload(call.request()).id());
    }
    return Reply.empty(204);
  }

  private static Upload uploadToExtend(Call call) {
    Upload upload = call.bucket().upload(call.request());
    upload.attributes().encryption().checkAccess(call.request().headers());
    return upload;
  }

  /** Looks the upload up again, as it may have ended while the part was arriving. */
  private static void store(Call call, int number, StoredObject part) {
    call.bucket().upload(call.request()).parts().put(number, part);
  }

  private static int partNumber(Call call) {
    int number = call.request().number("partNumber", 0);
    if (number < 1 || number > MAX_PARTS) {
      throw Refusal.invalidArgument(
          "Part number must be an integer between 1 and 10000, inclusive");
    }
    return number;
  }
}
