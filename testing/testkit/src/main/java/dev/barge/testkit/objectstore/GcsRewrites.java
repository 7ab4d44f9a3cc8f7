package dev.barge.testkit.objectstore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Copies on the server, which for a large object take several requests. */
final class GcsRewrites {
  static final String SOURCE_BUCKET = "sourceBucket";
  static final String SOURCE_OBJECT = "sourceObject";

  private static final long STEP_BYTES = 16 << 20;

  private final Map<String, Progress> open = new ConcurrentHashMap<>();

  private record Progress(String copy, long bytes) {}

  Reply step(GcsCall call) throws IOException {
    S3Request request = call.request();
    GcsObjects.checkName(request.key());
    GcsObjects.Version source =
        call.object(
            request.parameter(SOURCE_BUCKET),
            request.parameter(SOURCE_OBJECT),
            request.parameter("ifSourceGenerationMatch"));
    StoredObject original = source.object();
    GcsAttributes.requireKey(original.attributes(), request, GcsAttributes.SOURCE_KEY);
    String copy = source.generation() + " to " + request.bucket() + "/" + request.key();
    long size = original.content().length();
    long done = Math.min(size, bytesSoFar(request, copy) + STEP_BYTES);
    ObjectNode reply =
        GcsJson.object()
            .put("kind", "storage#rewriteResponse")
            .put("totalBytesRewritten", Long.toString(done))
            .put("objectSize", Long.toString(size))
            .put("done", done == size);
    if (done < size) {
      String token = Hashes.base64(Hashes.random(24));
      open.put(token, new Progress(copy, done));
      return call.reply(reply.put("rewriteToken", token));
    }
    JsonNode given = GcsJson.parse(call.body());
    call.check(original.content(), given.path("crc32c").asText(), "");
    Attributes attributes = GcsAttributes.fromJson(given, request);
    // The source's metadata is inherited only if the request names no field at all.
    if (given.isEmpty()) {
      attributes = attributes.withMetadataOf(original.attributes());
    }
    var made = new StoredObject(original.content(), original.etag(), null, attributes);
    reply.set("resource", call.store(request.key(), made).resource(true));
    return call.reply(reply);
  }

  private long bytesSoFar(S3Request request, String copy) {
    String token = request.parameter("rewriteToken");
    if (token.isEmpty()) {
      return 0;
    }
    Progress progress = open.get(token);
    if (progress == null || !progress.copy().equals(copy)) {
      throw Refusal.invalidArgument("The rewrite token is invalid.");
    }
    return progress.bytes();
  }
}
