package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** OCI's operations on whole objects. */
final class OciObjects {
  static final String CRC32C = "opc-content-crc32c";

  private static final int MAX_BATCH = 1000;
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d{1,18})-(\\d{1,18})");

  private final Map<List<String>, String> archivalStates = new ConcurrentHashMap<>();

  void setArchivalState(String bucket, String key, String state) {
    archivalStates.put(List.of(bucket, key), state);
  }

  /** As in OCI, it has no quotes and tells nothing of the content. */
  static String etag(StoredObject object) {
    return UUID.nameUUIDFromBytes(object.etag().getBytes(UTF_8)).toString();
  }

  static StoredObject newVersion(Content content, boolean withCrc32c, Attributes attributes) {
    return new StoredObject(
        content,
        UUID.randomUUID().toString(),
        withCrc32c ? StoredChecksum.of(Algorithm.CRC32C, content) : null,
        attributes,
        Instant.now().truncatedTo(ChronoUnit.MILLIS));
  }

  static Map<String, String> crc32cHeader(StoredObject object) {
    StoredChecksum stored = object.checksum();
    if (stored == null) {
      return Map.of();
    }
    boolean isCrc32c = stored.algorithm() == Algorithm.CRC32C;
    return Map.of(CRC32C, isCrc32c ? stored.value() : Algorithm.CRC32C.of(object.content()));
  }

  static void checkName(String name) {
    if (name.isEmpty()
        || name.getBytes(UTF_8).length > 1024
        || name.chars().anyMatch(c -> c == '\r' || c == '\n' || c == 0)) {
      throw new Refusal(400, "InvalidObjectName", "The object's name is not valid");
    }
  }

  static boolean asksForCrc32c(Call call) {
    String algorithm = call.header("opc-checksum-algorithm");
    if (!algorithm.isEmpty() && !algorithm.equals("CRC32C")) {
      throw Refusal.notImplemented("The fake has no checksum " + algorithm);
    }
    return !algorithm.isEmpty() && call.server().supportsChecksums();
  }

  static Reply put(Call call) throws IOException {
    checkName(call.request().key());
    StoredObject object = receive(call);
    store(call, object);
    return written(object);
  }

  static void store(Call call, StoredObject object) {
    Bucket bucket = call.bucket();
    synchronized (bucket) {
      StoredObject old = bucket.objects.get(call.request().key());
      if (call.has("if-none-match") && !call.header("if-none-match").equals("*")) {
        throw OciJson.invalid("The only valid value of if-none-match is *");
      }
      if (old != null && call.has("if-none-match")) {
        throw new Refusal(412, "IfNoneMatchFailed", "The object exists");
      }
      requireMatch(call, old);
      bucket.put(call.request().key(), object, Map.of());
    }
  }

  /** Reads an object or a part. Its CRC32C counts only if the algorithm is named too. */
  static StoredObject receive(Call call) throws IOException {
    S3Request request = call.request();
    boolean withCrc32c = asksForCrc32c(call);

    ReceivedBody body;
    try {
      body = ReceivedBody.ofData(call, null);
    } catch (Refusal refusal) {
      throw refusal.code.equals("BadDigest") ? unmatched("MD5") : refusal;
    }
    StoredObject object =
        newVersion(
            body.content(), withCrc32c, OciAttributes.from(request.headers(), body.md5Hex()));
    if (withCrc32c
        && call.has(CRC32C)
        && !crc32cHeader(object).containsValue(call.header(CRC32C))) {
      throw unmatched("CRC32C");
    }
    return object;
  }

  private static Refusal unmatched(String algorithm) {
    return new Refusal(
        400, "UnmatchedContent" + algorithm, "The body has another " + algorithm + " than claimed");
  }

  static Reply written(StoredObject object) {
    String md5 = object.attributes().metadata().get(OciAttributes.MD5);
    return Reply.empty(200)
        .with("etag", etag(object))
        .with("last-modified", Reply.HTTP_DATE.format(object.modified()))
        .with(crc32cHeader(object))
        .with(md5 == null ? Map.of() : Map.of("opc-content-md5", md5));
  }

  Reply read(Call call) {
    S3Request request = call.request();
    StoredObject object = existing(call, request.key());
    requireMatch(call, object);
    Map<String, String> headers = OciAttributes.headers(object.attributes());
    if (OciAttributes.tier(object.attributes()).equals("Archive")) {
      String state =
          archivalStates.getOrDefault(List.of(request.bucket(), request.key()), "Archived");
      if (request.operation() == Operation.GET_OBJECT && !state.equals("Restored")) {
        throw new Refusal(409, "NotRestored", "The object cannot be read now");
      }
      headers.put("archival-state", state);
    }
    if (request.operation() == Operation.GET_OBJECT && !object.content().isReadable()) {
      throw DiscardedContent.unreadable();
    }
    return ranged(object.content(), call.header("range"))
        .with(headers)
        .with(crc32cHeader(object))
        .with("etag", etag(object))
        .with("last-modified", Reply.HTTP_DATE.format(object.modified()));
  }

  private static Reply ranged(Content content, String header) {
    if (header.isEmpty()) {
      return Reply.of(200, content);
    }
    Matcher range = RANGE.matcher(header);
    if (!range.matches()) {
      throw Refusal.notImplemented("The fake takes only ranges with both ends");
    }
    long first = Long.parseLong(range.group(1));
    long last = Math.min(Long.parseLong(range.group(2)), content.length() - 1);
    if (first > last) {
      throw new Refusal(416, "InvalidRange", "The range is outside the object");
    }
    return Reply.of(206, content.slice(first, last - first + 1))
        .with("content-range", "bytes " + first + "-" + last + "/" + content.length());
  }

  private static void requireMatch(Call call, @Nullable StoredObject object) {
    if (call.has("if-match") && (object == null || !call.header("if-match").equals(etag(object)))) {
      throw new Refusal(412, "IfMatchFailed", "The object has another ETag");
    }
  }

  private static StoredObject existing(Call call, String key) {
    StoredObject object = call.bucket().objects.get(key);
    if (object == null) {
      throw new Refusal(404, "ObjectNotFound", "The bucket has no such object");
    }
    return object;
  }

  /** Unlike in S3, a missing object is an error. */
  static Reply delete(Call call) {
    requireMatch(call, existing(call, call.request().key()));
    call.bucket().delete(call.request().key());
    return Reply.empty(204);
  }

  static Reply deleteMany(Call call, byte[] document) {
    JsonNode batch = OciJson.parse(document, "objects", "isSkipDeletedResult");
    if (batch.path("objects").isEmpty() || batch.path("objects").size() > MAX_BATCH) {
      throw OciJson.invalid("A batch has 1 to " + MAX_BATCH + " objects");
    }
    List<Map<String, ?>> deleted = new ArrayList<>();
    List<Map<String, ?>> failed = new ArrayList<>();
    for (JsonNode object : batch.path("objects")) {
      String key = OciJson.withOnly(object, "objectName", "ifMatch").path("objectName").asText();
      StoredObject stored = call.bucket().objects.get(key);
      if (stored != null && !object.path("ifMatch").asText(etag(stored)).equals(etag(stored))) {
        failed.add(Map.of("objectName", key, "statusCode", 412, "errorMessage", "Another ETag"));
      } else if (stored != null
          && OciDialect.allows(call.server(), call.request(), Action.DELETE_OBJECT)
          && !(call.fault() instanceof Fault.ErrorForKeys error && error.keys().test(key))) {
        call.bucket().delete(key);
        deleted.add(Map.of("objectName", key, "timeLastModified", OciListing.time(Instant.now())));
      } else {
        failed.add(Map.of("objectName", key, "statusCode", 404, "errorMessage", "Not deleted"));
      }
    }
    boolean quiet = batch.path("isSkipDeletedResult").asBoolean();
    return OciJson.reply(200, Map.of("deleted", quiet ? List.of() : deleted, "failed", failed));
  }
}
