package dev.barge.testkit.objectstore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.barge.testkit.net.HttpConnection;
import java.io.IOException;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An authorized request, and all that serving it needs.
 *
 * @param json whether it came by the JSON API, and not the XML API
 */
record GcsCall(
    ServerState server,
    GcsObjects objects,
    HttpConnection connection,
    S3Request request,
    boolean json,
    @Nullable Fault fault) {

  Bucket bucket() {
    return bucket(request.bucket());
  }

  Bucket bucket(String name) {
    Bucket bucket = server.bucket(name);
    if (bucket.requesterPays
        && request.parameter("userProject").isEmpty()
        && request.header("x-goog-user-project").isEmpty()) {
      throw new Refusal(
          400,
          "UserProjectMissing",
          "Bucket is a requester pays bucket but no user project provided.");
    }
    return bucket;
  }

  /** The request's object, which must have the generation that the request names. */
  GcsObjects.Version object() {
    return object(
        request.bucket(),
        request.key(),
        json
            ? request.parameter("ifGenerationMatch")
            : request.header("x-goog-if-generation-match"));
  }

  GcsObjects.Version object(String bucket, String key, String generation) {
    StoredObject stored = bucket(bucket).objects.get(key);
    if (stored == null) {
      throw Refusal.noSuchKey();
    }
    GcsObjects.Version version = objects.version(bucket, key, stored);
    if (!generation.isEmpty() && !generation.equals(Long.toString(version.generation()))) {
      throw Refusal.preconditionFailed();
    }
    return version;
  }

  /** A free name has the generation 0. The XML API's multipart uploads take no condition. */
  GcsObjects.Version store(String key, StoredObject object) {
    if (!json && !request.header("x-goog-if-generation-match").isEmpty()) {
      throw new Refusal(400, "NotImplemented", "Multipart uploads do not support preconditions.");
    }
    String wanted = json ? request.parameter("ifGenerationMatch") : "";
    Bucket bucket = bucket();
    synchronized (bucket) {
      StoredObject old = bucket.objects.get(key);
      if (!wanted.isEmpty()
          && Long.parseLong(wanted)
              != (old == null ? 0 : objects.version(request.bucket(), key, old).generation())) {
        throw Refusal.preconditionFailed();
      }
      bucket.put(key, object, Map.of());
      return objects.version(request.bucket(), key, object);
    }
  }

  /** Google's Java client packs the bodies of its requests. */
  byte[] body() throws IOException {
    boolean packed = request.header("content-encoding").equals("gzip");
    return (packed ? new GZIPInputStream(connection.body()) : connection.body()).readAllBytes();
  }

  /** An object's or a part's bytes as they arrive, which a fault may have damaged. */
  Content received(byte[] bytes, int offset, int length) {
    if (fault instanceof Fault.FlipUploadBit flip && length > 0) {
      bytes[offset + (int) (flip.offset() % length)] ^= 1;
    }
    Content content = Content.of(bytes).slice(offset, length);
    return length > 0 && server.quirks.contains(Quirk.DISCARDS_UPLOADS)
        ? new DiscardedContent(length, Map.of(Crc.CRC32C, content.crc(Crc.CRC32C)))
        : content;
  }

  /** Refuses content that does not have the checksums claimed for it. An empty one is no claim. */
  void check(Content content, String crc32c, String md5) {
    if (server.supportsChecksums()) {
      compare("CRC32C", crc32c, Algorithm.CRC32C.of(content));
    }
    if (!md5.isEmpty()) {
      compare("MD5 hash", md5, Hashes.base64(content.digest("MD5")));
    }
  }

  private void compare(String what, String claimed, String found) {
    if (!claimed.isEmpty() && !claimed.equals(found)) {
      throw json
          ? Refusal.invalidArgument(
              "Provided %s \"%s\" doesn't match calculated %s \"%s\"."
                  .formatted(what, claimed, what, found))
          : Refusal.badDigest(what);
    }
  }

  /** The part of the document that the request asks for. */
  Reply reply(ObjectNode document) {
    return GcsJson.reply(200, GcsJson.select(document, request.parameter("fields")));
  }
}
