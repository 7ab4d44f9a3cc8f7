package dev.barge.store.gcs;

import dev.barge.http.Json;
import dev.barge.http.PercentEncoding;
import dev.barge.http.objects.ObjectMetadata;
import dev.barge.http.objects.Preconditions;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import dev.barge.store.Verification;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Has the server copy objects of any size into one bucket. */
final class Rewrites {
  private final Bucket bucket;
  private final Preconditions preconditions;

  /** How far the server has come with each unfinished copy, so that a retry goes on from there. */
  private final Map<List<String>, String> progress = new ConcurrentHashMap<>();

  Rewrites(Bucket bucket, Preconditions preconditions) {
    this.preconditions = preconditions;
    this.bucket = bucket;
  }

  /**
   * Null after a refusal: sending the bytes then works, or shows which side is at fault.
   *
   * @param attributes those of the copy, if it is not to have its source's
   */
  @Nullable Receipt copy(
      Bucket source,
      Entry from,
      String key,
      @Nullable Attributes attributes,
      Precondition precondition)
      throws StoreException {
    Map<String, String> condition = Preconditions.condition(precondition, GcsStore.CONDITION);
    if (condition.isEmpty()) {
      preconditions.check(key, precondition);
    }
    List<String> copy = List.of(source.uri(from.path()), from.version(), key, condition.toString());
    try {
      Receipt receipt = rewrite(source, from, key, attributes, condition, copy);
      progress.remove(copy);
      return receipt;
    } catch (StoreException e) {

      if (e.isAnswer() || ServerError.statusOf(e) == 410) {
        progress.remove(copy);
      }
      if (e.kind() == Kind.CHANGED) {
        // The server does not say which side's condition failed.
        preconditions.check(key, precondition);
        throw StoreException.changed(source.uri(from.path()));
      }
      if (ServerError.causeOf(e) == null || !e.isAnswer()) {
        throw e;
      }
      return null;
    }
  }

  private Receipt rewrite(
      Bucket source,
      Entry from,
      String key,
      @Nullable Attributes attributes,
      Map<String, String> condition,
      List<String> copy)
      throws StoreException {
    Json original = describe(source, from);
    Map<String, Object> fields = fieldsOfCopy(original);
    if (attributes != null) {
      fields.remove("metadata");
      fields.keySet().removeAll(ObjectMetadata.JSON_FIELDS.values());
      fields.putAll(GcsMetadata.fields(bucket.uri(key), attributes));
    }
    byte[] description = Json.write(fields);
    String path =
        source.objectPath(from.path())
            + "/rewriteTo/b/"
            + bucket.name
            + "/o/"
            + PercentEncoding.encode(key);
    while (true) {
      Request request =
          Request.at("POST", path, key)
              .query("ifSourceGenerationMatch", from.version())
              .query(condition)
              .query("rewriteToken", progress.get(copy))
              .query("fields", "done,rewriteToken,resource(generation,size,crc32c)")
              .headers(source.options.customerKeyAsCopySource())
              .headers(bucket.options.customerKey())
              .body("application/json", description);
      Optional<Receipt> receipt =
          bucket.json(
              request,
              step -> {
                if (Boolean.parseBoolean(step.text("done"))) {
                  return Optional.of(compare(from, original, step.object("resource")));
                }
                progress.put(copy, step.required("rewriteToken"));
                return Optional.empty();
              });
      if (receipt.isPresent()) {
        return receipt.get();
      }
    }
  }

  private static Json describe(Bucket source, Entry from) throws StoreException {
    Request request =
        source
            .describe(from.path(), "crc32c," + GcsMetadata.INHERITED)
            .query("ifGenerationMatch", from.version())
            .headers(source.options.customerKey());
    return source.json(request, object -> object);
  }

  /** Once a rewrite names any field, the copy inherits none of the others. */
  private Map<String, Object> fieldsOfCopy(Json original) {
    Map<String, Object> fields = new TreeMap<>(original.textFields());
    Map<String, String> metadata = original.object("metadata").textFields();
    if (!metadata.isEmpty()) {
      fields.put("metadata", metadata);
    }
    String storageClass = bucket.options.storageClass();
    if (storageClass != null) {
      fields.put("storageClass", storageClass);
    }
    return fields;
  }

  private static Receipt compare(Entry from, Json original, Json copy) throws IOException {
    String generation = copy.required("generation");
    String crc32c = original.text("crc32c");
    if (crc32c == null
        || !crc32c.equals(copy.text("crc32c"))
        || !Long.toString(from.size()).equals(copy.text("size"))) {
      return new Receipt(Verification.NONE, generation);
    }
    return new Receipt(
        Verification.STORED_CHECKSUMS, generation, Checksum.ofBase64(Algorithm.CRC32C, crc32c));
  }
}
