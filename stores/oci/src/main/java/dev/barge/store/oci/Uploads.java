package dev.barge.store.oci;

import dev.barge.http.Json;
import dev.barge.http.objects.ObjectMetadata;
import dev.barge.http.objects.Preconditions;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Starts multipart uploads, and takes them up again. */
final class Uploads {
  private static final long MAX_OBJECT_BYTES = 10L << 40;

  final Bucket bucket;
  final OciReader reader;
  final CheckedPut put;
  final Preconditions preconditions;
  private final @Nullable String tier;

  Uploads(
      Bucket bucket,
      OciReader reader,
      CheckedPut put,
      Preconditions preconditions,
      @Nullable String tier) {
    this.preconditions = preconditions;
    this.bucket = bucket;
    this.reader = reader;
    this.put = put;
    this.tier = tier;
  }

  Upload begin(NewFile file) throws StoreException {
    String uri = bucket.uri(file.path());
    if (file.size() > MAX_OBJECT_BYTES) {
      throw StoreException.invalid(uri, "is larger than the 10 TiB that an OCI object can hold.");
    }
    Map<String, String> metadata = new HashMap<>();
    Map<String, Object> details = new HashMap<>();
    ObjectHeaders.of(file.attributes(), uri)
        .forEach(
            (name, value) -> {
              String field = ObjectMetadata.JSON_FIELDS.get(name);
              if (field != null) {
                details.put(field, value);
              } else {
                metadata.put(name, value);
              }
            });
    details.put("object", file.path());
    details.put("metadata", metadata);
    if (tier != null) {
      details.put("storageTier", tier);
    }
    Request request =
        bucket.request("POST", "u", file.path()).headers(ObjectHeaders.USE_CRC32C).json(details);
    String id = bucket.call(request, reply -> Json.parse(reply.document()).required("uploadId"));
    return new OciUpload(this, file, id);
  }

  /** The tier, which was fixed when the upload began, and the upload's id. */
  String token(String id) {
    return Objects.requireNonNullElse(tier, "") + ":" + id;
  }

  @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    String id = token.substring(token.indexOf(':') + 1);
    return new OciUpload(this, file, id).takeUp(token.equals(token(id)), parts);
  }
}
