package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** CompleteMultipartUpload. One that is refused leaves the upload open. */
final class Completion {
  private static final long MIN_PART_BYTES = 5L << 20;

  private Completion() {}

  static Reply complete(Call call) throws IOException {
    S3Request request = call.request();
    Bucket bucket = call.bucket();
    // A checksum header here describes the object, not this body.
    XmlInput manifest = ReceivedBody.ofXml(call, "CompleteMultipartUpload", null);
    Upload upload = bucket.upload(request);
    if (upload.algorithm() != null) {
      upload.attributes().encryption().checkAccess(request.headers());
    }
    List<StoredObject> parts = listedParts(upload, manifest.all("Part"));
    Content content = Content.join(parts.stream().map(StoredObject::content).toList());
    StoredChecksum checksum = checksum(call, upload, parts, content);
    checkClaims(call, upload, content, checksum);
    var object = new StoredObject(content, etag(parts), checksum, upload.attributes());
    synchronized (bucket) {
      String stillOpen = bucket.upload(request).id();
      bucket.put(request.key(), object, call.conditions(request.headers()));
      bucket.uploads.remove(stillOpen);
    }
    Xml result =
        new Xml("CompleteMultipartUploadResult")
            .add("Bucket", request.bucket())
            .add("Key", Xml.printable(request.key()))
            .add("ETag", object.etag())
            .addChecksum(checksum)
            .add("ChecksumType", checksum == null ? null : checksum.type());
    return Reply.ok(result).with(upload.attributes().encryption().headers());
  }

  private static List<StoredObject> listedParts(Upload upload, List<XmlInput> listed) {
    if (listed.isEmpty()) {
      throw Refusal.malformedXml();
    }
    List<StoredObject> parts = new ArrayList<>();
    int previous = 0;
    for (XmlInput entry : listed) {
      if (!entry.text("PartNumber").matches("\\d{1,9}")) {
        throw Refusal.malformedXml();
      }
      int number = Integer.parseInt(entry.text("PartNumber"));
      if (number <= previous || (upload.algorithm() != null && number != previous + 1)) {
        throw new Refusal(
            400,
            "InvalidPartOrder",
            "Parts must be in ascending order, and with checksums consecutive from 1");
      }
      parts.add(listedPart(upload, number, entry));
      previous = number;
    }
    if (parts.stream()
        .limit(parts.size() - 1L)
        .anyMatch(part -> part.content().length() < MIN_PART_BYTES)) {
      throw new Refusal(
          400, "EntityTooSmall", "Your proposed upload is smaller than the minimum allowed size");
    }
    return parts;
  }

  private static StoredObject listedPart(Upload upload, int number, XmlInput entry) {
    StoredObject part = upload.parts().get(number);
    if (part == null
        || !part.etag().replace("\"", "").equals(entry.text("ETag").replace("\"", ""))) {
      throw invalidPart(number);
    }
    StoredChecksum checksum = part.checksum();
    if (checksum != null) {
      String claimed = entry.text(checksum.algorithm().element());
      if (claimed.isEmpty() && upload.checksumType().equals(StoredChecksum.COMPOSITE)) {
        throw Refusal.invalidRequest(
            "The complete request must include the checksum for each part. It was missing for part "
                + number);
      }
      if (!claimed.isEmpty() && !claimed.equals(checksum.value())) {
        throw invalidPart(number);
      }
    }
    return part;
  }

  private static Refusal invalidPart(int number) {
    return new Refusal(
        400,
        "InvalidPart",
        "Part " + number + " could not be found, or does not match what was uploaded");
  }

  private static @Nullable StoredChecksum checksum(
      Call call, Upload upload, List<StoredObject> parts, Content content) {
    Algorithm algorithm = upload.algorithm();
    if (algorithm == null) {
      Algorithm fallback = call.server().defaultAlgorithm();
      return fallback == null || !content.isReadable()
          ? null
          : StoredChecksum.of(fallback, content);
    }
    if (upload.checksumType().equals(StoredChecksum.FULL_OBJECT)) {
      return StoredChecksum.of(algorithm, content);
    }
    return StoredChecksum.composite(
        algorithm,
        parts.stream().map(part -> Objects.requireNonNull(part.checksum()).value()).toList());
  }

  private static void checkClaims(
      Call call, Upload upload, Content content, @Nullable StoredChecksum checksum) {
    String size = call.header("x-amz-mp-object-size");
    if (!size.isEmpty() && !size.equals(Long.toString(content.length()))) {
      throw Refusal.invalidRequest(
          "The provided 'x-amz-mp-object-size' header value does not match what was computed");
    }
    Algorithm claimed = call.claimedAlgorithm();
    String type = call.header("x-amz-checksum-type");
    boolean needsType = claimed != null && upload.checksumType().equals(StoredChecksum.FULL_OBJECT);
    if ((needsType || !type.isEmpty()) && !type.equals(checksum == null ? "" : checksum.type())) {
      throw Refusal.badDigest("checksum type");
    }
    if (claimed != null
        && !new StoredChecksum(claimed, call.header(claimed.header())).equals(checksum)) {
      throw Refusal.badDigest(claimed.name());
    }
  }

  private static String etag(List<StoredObject> parts) {
    MessageDigest md5 = Hashes.digest("MD5");
    parts.forEach(part -> md5.update(HexFormat.of().parseHex(part.etag(), 1, 33)));
    return '"' + Hashes.hex(md5.digest()) + "-" + parts.size() + '"';
  }
}
