package dev.barge.testkit.objectstore;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;

/** OCI's multipart uploads. A commit that is refused leaves the upload open. */
final class OciUploads {
  private static final int MAX_PARTS = 10_000;
  private static final long MIN_PART_BYTES = 10L << 20;

  private OciUploads() {}

  static Reply create(Call call, byte[] document) {
    JsonNode details =
        OciJson.parse(
            document,
            "object",
            "metadata",
            "storageTier",
            "contentType",
            "contentLanguage",
            "contentEncoding",
            "contentDisposition",
            "cacheControl");
    String key = details.path("object").asText();
    OciObjects.checkName(key);
    Upload upload =
        new Upload(
            UUID.randomUUID().toString(),
            key,
            OciAttributes.from(asHeaders(details), null),
            OciObjects.asksForCrc32c(call) ? Algorithm.CRC32C : null,
            "",
            Instant.now(),
            new ConcurrentSkipListMap<>());
    call.bucket().uploads.put(upload.id(), upload);
    return OciJson.reply(200, Map.of("object", key, "uploadId", upload.id()));
  }

  private static Map<String, String> asHeaders(JsonNode details) {
    Map<String, String> headers = new HashMap<>();
    for (var field : details.properties()) {
      headers.put(
          field.getKey().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT),
          field.getValue().asText());
    }
    for (var field : details.path("metadata").properties()) {
      if (!field.getKey().startsWith(OciAttributes.METADATA)) {
        throw OciJson.invalid("Metadata keys must start with " + OciAttributes.METADATA);
      }
      headers.put(field.getKey().toLowerCase(Locale.ROOT), field.getValue().asText());
    }
    return headers;
  }

  static Reply uploadPart(Call call) throws IOException {
    int number = call.request().number("uploadPartNum", 0);
    if (number < 1 || number > MAX_PARTS) {
      throw OciJson.invalid("A part's number is 1 to " + MAX_PARTS);
    }
    if ((upload(call).algorithm() != null) != OciObjects.asksForCrc32c(call)) {
      throw OciJson.invalid("A part must name the checksum algorithm of its upload");
    }
    StoredObject part = OciObjects.receive(call);
    upload(call).parts().put(number, part);
    return OciObjects.written(part);
  }

  static Reply commit(Call call, byte[] document) {
    JsonNode details = OciJson.parse(document, "partsToCommit", "partsToExclude");
    Bucket bucket = call.bucket();
    synchronized (bucket) {
      Upload upload = upload(call);
      StoredObject object =
          OciObjects.newVersion(
              join(upload, details), upload.algorithm() != null, upload.attributes());
      OciObjects.store(call, object);
      bucket.uploads.remove(upload.id());
      return OciObjects.written(object);
    }
  }

  private static Content join(Upload upload, JsonNode details) {
    Set<Integer> unnamed = new HashSet<>(upload.parts().keySet());
    details.path("partsToExclude").forEach(number -> unnamed.remove(number.asInt()));
    Map<Integer, Content> chosen = new TreeMap<>();
    for (JsonNode named : details.path("partsToCommit")) {
      int number = OciJson.withOnly(named, "partNum", "etag").path("partNum").intValue();
      StoredObject part = upload.parts().get(number);
      if (part == null
          || !unnamed.remove(number)
          || !OciObjects.etag(part).equals(named.path("etag").asText())) {
        throw invalidPart("Part " + number + " is missing, named twice, or has another ETag");
      }
      chosen.put(number, part.content());
    }
    if (chosen.isEmpty() || !unnamed.isEmpty()) {
      throw invalidPart("Each part must be committed or excluded, and one committed");
    }
    List<Content> pieces = List.copyOf(chosen.values());
    if (pieces.stream().limit(pieces.size() - 1L).anyMatch(p -> p.length() < MIN_PART_BYTES)) {
      throw invalidPart("Only the last part may be below 10 MiB");
    }
    return Content.join(pieces);
  }

  static Reply parts(Call call) {
    var rest = upload(call).parts().tailMap(call.request().number("page", 1), true);
    int limit = OciListing.limit(call);
    List<Map<String, ?>> page = new ArrayList<>();
    for (var part : rest.entrySet()) {
      if (page.size() == limit) {
        return OciJson.reply(200, page).with("opc-next-page", part.getKey().toString());
      }
      page.add(
          Map.of(
              "partNumber",
              part.getKey(),
              "etag",
              OciObjects.etag(part.getValue()),
              "md5",
              part.getValue().attributes().metadata().getOrDefault(OciAttributes.MD5, ""),
              "size",
              part.getValue().content().length()));
    }
    return OciJson.reply(200, page);
  }

  private static Upload upload(Call call) {
    return call.bucket().upload(call.request());
  }

  private static Refusal invalidPart(String reason) {
    return new Refusal(400, "InvalidUploadPart", reason);
  }
}
