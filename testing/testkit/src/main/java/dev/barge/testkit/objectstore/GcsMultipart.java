package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The XML API's multipart uploads. */
final class GcsMultipart {
  private static final int MAX_PARTS = 10_000;
  private static final long MIN_PART_BYTES = 5 << 20;

  private GcsMultipart() {}

  static Reply create(GcsCall call) {
    S3Request request = call.request();
    GcsObjects.checkName(request.key());
    requireLength(request);
    var upload =
        new Upload(
            Hashes.base64(Hashes.random(32)),
            request.key(),
            GcsAttributes.fromHeaders(request),
            null,
            "",
            Instant.now(),
            new ConcurrentSkipListMap<>());
    call.bucket().uploads.put(upload.id(), upload);
    return Reply.ok(result("InitiateMultipartUploadResult", request).add("UploadId", upload.id()));
  }

  static Reply uploadPart(GcsCall call) throws IOException {
    S3Request request = call.request();
    requireLength(request);
    int number = request.number("partNumber", 0);
    if (number < 1 || number > MAX_PARTS) {
      throw Refusal.invalidArgument("The part number must be between 1 and 10000.");
    }
    Attributes attributes = call.bucket().upload(request).attributes();
    GcsAttributes.requireKey(attributes, request, GcsAttributes.KEY);
    byte[] bytes = new byte[Math.toIntExact(request.bodyLength())];
    if (call.connection().body().readNBytes(bytes, 0, bytes.length) < bytes.length) {
      throw Payload.incomplete();
    }
    Content content = call.received(bytes, 0, bytes.length);
    call.check(content, claimedCrc32c(request), request.header("content-md5"));
    var part = new StoredObject(content, GcsWrites.etag(content), null, attributes);
    call.bucket().upload(request).parts().put(number, part);
    return Reply.empty(200)
        .with("etag", part.etag())
        .with("x-goog-hash", "crc32c=" + Algorithm.CRC32C.of(content));
  }

  static Reply listParts(GcsCall call) {
    S3Request request = call.request();
    var parts =
        call.bucket()
            .upload(request)
            .parts()
            .tailMap(request.number("part-number-marker", 0), false);
    int limit = Math.min(call.server().pageSize, request.number("max-parts", 1000));
    Xml result = result("ListPartsResult", request).add("IsTruncated", parts.size() > limit);
    parts.entrySet().stream()
        .limit(limit)
        .forEach(
            part ->
                result.add(
                    new Xml("Part")
                        .add("PartNumber", part.getKey())
                        .add("LastModified", part.getValue().modified())
                        .add("ETag", part.getValue().etag())
                        .add("Size", part.getValue().content().length())));
    return Reply.ok(result);
  }

  /** It checks no checksum of the whole, and its documented reply names no generation. */
  static Reply complete(GcsCall call) throws IOException {
    S3Request request = call.request();
    byte[] body = call.body();
    call.check(Content.of(body), claimedCrc32c(request), "");
    Bucket bucket = call.bucket();
    synchronized (bucket) {
      Upload upload = bucket.upload(request);
      GcsAttributes.requireKey(upload.attributes(), request, GcsAttributes.KEY);
      List<Content> pieces = pieces(upload, XmlInput.parse(body, "CompleteMultipartUpload"));
      String etag = '"' + Hashes.hex(Hashes.random(16)) + "-" + pieces.size() + '"';
      GcsObjects.Version made =
          call.store(
              request.key(),
              new StoredObject(Content.join(pieces), etag, null, upload.attributes()));
      bucket.uploads.remove(upload.id());
      return Reply.ok(result("CompleteMultipartUploadResult", request).add("ETag", etag))
          .with("x-goog-hash", "crc32c=" + made.crc32c());
    }
  }

  private static List<Content> pieces(Upload upload, XmlInput manifest) {
    List<Content> pieces = new ArrayList<>();
    int previous = 0;
    for (XmlInput named : manifest.all("Part")) {
      if (!named.text("PartNumber").matches("\\d{1,5}")) {
        throw Refusal.malformedXml();
      }
      int number = Integer.parseInt(named.text("PartNumber"));
      if (number <= previous) {
        throw new Refusal(400, "InvalidPartOrder", "The parts are not in ascending order.");
      }
      StoredObject part = upload.parts().get(number);
      if (part == null || !part.etag().equals(named.text("ETag"))) {
        throw new Refusal(400, "InvalidPart", "A part could not be found.");
      }
      if (!pieces.isEmpty() && pieces.get(pieces.size() - 1).length() < MIN_PART_BYTES) {
        throw Refusal.invalidArgument("A part other than the last is smaller than 5 MiB.");
      }
      pieces.add(part.content());
      previous = number;
    }
    if (pieces.isEmpty()) {
      throw Refusal.malformedXml();
    }
    return pieces;
  }

  static Reply abort(GcsCall call) {
    Bucket bucket = call.bucket();
    synchronized (bucket) {
      bucket.uploads.remove(bucket.upload(call.request()).id());
    }
    return Reply.empty(204);
  }

  private static Xml result(String name, S3Request request) {
    return new Xml(name).add("Bucket", request.bucket()).add("Key", request.key());
  }

  private static String claimedCrc32c(S3Request request) {
    Matcher hash = Pattern.compile("crc32c=([^, ]+)").matcher(request.header("x-goog-hash"));
    return hash.find() ? hash.group(1) : "";
  }

  private static void requireLength(S3Request request) {
    if (request.header("content-length").isEmpty()) {
      throw new Refusal(411, "MissingContentLength", "You must provide the Content-Length header.");
    }
  }
}
