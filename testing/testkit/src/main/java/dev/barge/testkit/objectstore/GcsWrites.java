package dev.barge.testkit.objectstore;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;

/** The JSON API's upload in one request, and its delete. */
final class GcsWrites {
  private GcsWrites() {}

  static Reply insert(GcsCall call) throws IOException {
    S3Request request = call.request();
    byte[] body = call.body();
    List<GcsMime> parts = GcsMime.split(request, "related", body);
    if (parts.size() != 2
        || !parts.get(0).header("content-type").startsWith("application/json")
        || parts.get(1).header("content-type").isEmpty()) {
      throw Refusal.invalidArgument("The body must have a JSON part and a typed media part.");
    }
    JsonNode resource = GcsJson.parse(parts.get(0).bytesIn(body));
    String type = parts.get(1).header("content-type");
    if (!resource.path("contentType").asText(type).equals(type)) {
      throw Refusal.invalidArgument("The media's Content-Type does not match the metadata's.");
    }
    String key = request.key().isEmpty() ? resource.path("name").asText() : request.key();
    GcsObjects.checkName(key);
    Attributes attributes = GcsAttributes.fromJson(resource, request);
    Content content = call.received(body, parts.get(1).offset(), parts.get(1).length());
    call.check(content, resource.path("crc32c").asText(), resource.path("md5Hash").asText());
    return call.reply(
        call.store(key, new StoredObject(content, etag(content), null, attributes)).resource(true));
  }

  /** The MD5, if the bytes were kept. */
  static String etag(Content content) {
    return content.isInMemory()
        ? '"' + Hashes.hex(content.digest("MD5")) + '"'
        : '"' + Hashes.hex(Hashes.random(16)) + "-1\"";
  }

  /** Unlike S3, it tells of a missing object. */
  static Reply delete(GcsCall call) {
    call.bucket().delete(call.object().key());
    return Reply.empty(204);
  }
}
