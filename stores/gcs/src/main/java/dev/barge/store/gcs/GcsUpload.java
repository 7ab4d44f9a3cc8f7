package dev.barge.store.gcs;

import dev.barge.http.Json;
import dev.barge.http.objects.MultipartUpload;
import dev.barge.http.objects.PartDocuments;
import dev.barge.http.objects.Preconditions;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.NewFile;
import dev.barge.store.OrNull;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A multipart upload of the XML API. Composing would need its parts as objects, which readers see,
 * a retention policy keeps, and cold classes and soft delete bill for long after they are gone.
 */
final class GcsUpload extends MultipartUpload {
  private static final long MAX_OBJECT_BYTES = 5L << 40;

  private final Bucket bucket;

  private final Preconditions preconditions;
  private final String id;

  private GcsUpload(Bucket bucket, Preconditions preconditions, NewFile file, String id) {
    super(file, bucket.uri(file.path()), bucket.options.partSizes());
    this.bucket = bucket;

    this.preconditions = preconditions;
    this.id = id;
  }

  static Upload begin(Bucket bucket, Preconditions preconditions, NewFile file)
      throws StoreException {
    String uri = bucket.uri(file.path());
    if (file.size() > MAX_OBJECT_BYTES) {
      throw StoreException.invalid(
          uri, "is larger than the 5 TiB that a Cloud Storage object can hold.");
    }
    Request request =
        Request.object("POST", file.path())
            .query("uploads", "")
            .headers(GcsMetadata.headers(uri, file.attributes()))
            .headers(bucket.options.customerKey())
            .header("x-goog-storage-class", bucket.options.storageClass());
    String id =
        bucket.xml(
            request,
            "InitiateMultipartUploadResult",
            (result, reply) -> result.required("UploadId"));
    return new GcsUpload(bucket, preconditions, file, id);
  }

  static @Nullable Upload resume(
      Bucket bucket,
      Preconditions preconditions,
      NewFile file,
      String token,
      Map<Integer, Part> parts)
      throws StoreException {
    String[] fields = token.split(":", 2);
    return fields.length < 2
        ? null
        : new GcsUpload(bucket, preconditions, file, fields[1])
            .resume(fields[0].equals(bucket.options.fingerprint()), parts);
  }

  @Override
  protected Map<Integer, StoredPart> listParts(boolean all) throws StoreException {
    return PartDocuments.list(
        uri,
        all,
        query ->
            bucket.xml(request("GET").query(query), "ListPartsResult", (result, reply) -> result),
        part -> null);
  }

  private Request request(String method) {
    return Request.object(method, file.path()).query("uploadId", id);
  }

  @Override
  public String token() {
    return bucket.options.fingerprint() + ":" + id;
  }

  @Override
  protected Part send(int index, Payload content) throws StoreException {
    Checksum crc32c = content.checksum(Algorithm.CRC32C);
    Request request =
        request("PUT")
            .query("partNumber", index + 1)
            .headers(bucket.options.customerKey())
            .header(StoredHashes.HEADER, "crc32c=" + crc32c.base64())
            .header("content-type", GcsMetadata.DEFAULT_TYPE)
            .body(content);
    Map<String, String> reply = bucket.call(request);
    Checksum stored = StoredHashes.crc32c(reply);
    if (stored != null && !stored.equals(crc32c)) {
      throw StoreException.damaged(uri, crc32c, stored);
    }
    String etag = reply.get("etag");
    if (etag == null) {
      throw StoreException.failed(uri, "the server gave a part no ETag. Check the endpoint.");
    }
    return new Part(content.length(), crc32c, etag, Verification.SERVER_CRC32C);
  }

  @Override
  protected Receipt complete(List<Part> parts, List<String> etags, Checksum crc32c)
      throws StoreException {
    // These uploads take no condition.
    preconditions.check(file.path(), file.precondition());
    Request request =
        request("POST")
            .headers(bucket.options.customerKey())
            .body("application/xml", PartDocuments.completion(etags, List.of()));
    Map<String, String> reply =
        bucket.xml(
            request, "CompleteMultipartUploadResult", (result, response) -> response.headers());
    Checksum stored = StoredHashes.crc32c(reply);
    String generation = reply.get("x-goog-generation");
    if (generation == null && stored != null) {
      // An account may write and not look.
      generation = OrNull.ifDenied(() -> generationWith(stored));
    }
    return new Receipt(
        crc32c.equals(stored) ? Verification.SERVER_CRC32C : Verification.NONE,
        Objects.requireNonNullElse(generation, ""));
  }

  @Override
  protected @Nullable Receipt findCompleted(List<Part> parts, Checksum crc32c)
      throws StoreException {
    String generation = generationWith(crc32c);
    return generation == null ? null : new Receipt(Verification.STORED_CHECKSUMS, generation);
  }

  /** Null unless the object under the name has the file's size and this checksum. */
  private @Nullable String generationWith(Checksum crc32c) throws StoreException {
    Request request =
        bucket
            .describe(file.path(), "size,generation,crc32c")
            .headers(bucket.options.customerKey());
    Json object = OrNull.ifMissing(() -> bucket.json(request, fields -> fields));
    return object != null
            && Long.toString(file.size()).equals(object.text("size"))
            && crc32c.base64().equals(object.text("crc32c"))
        ? object.text("generation")
        : null;
  }

  @Override
  protected void discard() throws StoreException {
    bucket.call(request("DELETE"));
  }
}
