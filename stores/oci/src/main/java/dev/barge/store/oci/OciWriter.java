package dev.barge.store.oci;

import dev.barge.http.objects.Etags;
import dev.barge.http.objects.ObjectMetadata;
import dev.barge.http.objects.Preconditions;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes objects and parts, and starts and resumes multipart uploads. */
final class OciWriter {
  private static final long MAX_OBJECT_BYTES = 10L << 40;

  final Bucket bucket;

  final Preconditions preconditions;
  private final @Nullable String tier;
  private volatile boolean crc32cIgnored;

  /** The server's MD5 of the bytes is empty if it told none. */
  record Result(Receipt receipt, String md5) {}

  OciWriter(Bucket bucket, Preconditions preconditions, @Nullable String tier) {
    this.bucket = bucket;
    this.preconditions = preconditions;
    this.tier = tier;
  }

  Receipt whole(NewFile file, Payload content) throws StoreException {
    Request request =
        creating(file.path(), file.attributes())
            .header("storage-tier", Names.isBookkeeping(file.path()) ? null : tier);
    return preconditions.enforce(
        file.path(),
        file.precondition(),
        ObjectHeaders.CONDITION,
        condition -> put(request.headers(condition), content).receipt());
  }

  Request creating(String key, Attributes attributes) throws StoreException {
    return Request.object("PUT", key).headers(ObjectHeaders.of(attributes, bucket.uri(key)));
  }

  /** The server is to check the CRC32C. If it has shown that it ignores that, an MD5 goes along. */
  Result put(Request request, Payload content) throws StoreException {
    String md5 = crc32cIgnored ? content.checksum(Algorithm.MD5).base64() : null;
    String crc32c = content.checksum(Algorithm.CRC32C).base64();
    request
        .header("content-md5", md5)
        .headers(ObjectHeaders.USE_CRC32C)
        .header(ObjectHeaders.CRC32C, crc32c);
    Map<String, String> reply = bucket.call(request.body(content));
    boolean checked = crc32c.equals(reply.get(ObjectHeaders.CRC32C));
    crc32cIgnored = !checked;
    String received = reply.getOrDefault("opc-content-md5", "");
    Verification unchecked = received.equals(md5) ? Verification.SERVER_MD5 : Verification.NONE;
    return new Result(
        new Receipt(checked ? Verification.SERVER_CRC32C : unchecked, Etags.in(reply)), received);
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
        Signer.withJson(
            Request.at("POST", "u", file.path()).headers(ObjectHeaders.USE_CRC32C), details);
    return new OciUpload(this, file, bucket.json(request, upload -> upload.required("uploadId")));
  }

  /** The tier, which was fixed when the upload began, and the upload's id. */
  String token(String id) {
    return Objects.requireNonNullElse(tier, "") + ":" + id;
  }

  @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    String id = token.substring(token.indexOf(':') + 1);
    return new OciUpload(this, file, id).resume(token.equals(token(id)), parts);
  }
}
