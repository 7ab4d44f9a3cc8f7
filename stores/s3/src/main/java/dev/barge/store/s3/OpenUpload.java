package dev.barge.store.s3;

import dev.barge.http.objects.Request;
import dev.barge.store.NewFile;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A multipart upload as the server knows it.
 *
 * @param crc32cConfirmed whether the server said that it will check each part's CRC32C
 */
record OpenUpload(String key, String id, boolean withCrc32c, boolean crc32cConfirmed) {
  private static final int TOKEN_FIELDS = 4;

  private record Created(OpenUpload upload, boolean composite) {}

  static OpenUpload create(
      Bucket bucket, NewFile file, Map<String, String> tagging, boolean tryCrc32c)
      throws StoreException {
    if (file.size() > S3Upload.MAX_OBJECT_BYTES) {
      throw StoreException.invalid(
          bucket.uri(file.path()), "is larger than the 48.8 TiB that an object can hold.");
    }
    Request request =
        Request.object("POST", file.path())
            .query("uploads", "")
            .headers(tagging)
            .headers(bucket.creating(file.path(), file.attributes()));
    if (tryCrc32c) {
      request
          .header("x-amz-checksum-algorithm", "CRC32C")
          .header("x-amz-checksum-type", "FULL_OBJECT");
    }
    Created created;
    try {
      created =
          bucket.xml(
              bucket.encodingKey(request),
              "InitiateMultipartUploadResult",
              (result, reply) ->
                  new Created(
                      new OpenUpload(
                          file.path(),
                          result.required("UploadId"),
                          tryCrc32c,
                          "CRC32C".equals(reply.header("x-amz-checksum-algorithm"))),
                      "COMPOSITE".equals(reply.header("x-amz-checksum-type"))));
    } catch (StoreException e) {
      if (!tryCrc32c || !Crc32cUploader.refusesChecksums(e)) {
        throw e;
      }
      return create(bucket, file, tagging, false);
    }
    if (!tryCrc32c || !created.composite()) {
      return created.upload();
    }
    // The server would compare the CRC of the whole with one that it makes of the parts' CRCs.
    OrNull.ifForbidden(() -> bucket.call(created.upload().request("DELETE")));
    return create(bucket, file, tagging, false);
  }

  String token(Bucket bucket) {
    return bucket.options.fingerprint() + ":" + withCrc32c + ":" + crc32cConfirmed + ":" + id;
  }

  /** Null if the text is no token. */
  static @Nullable OpenUpload parse(String key, String token) {
    String[] fields = token.split(":", TOKEN_FIELDS);
    return fields.length < TOKEN_FIELDS
        ? null
        : new OpenUpload(
            key, fields[3], Boolean.parseBoolean(fields[1]), Boolean.parseBoolean(fields[2]));
  }

  Request request(String method) {
    return Request.object(method, key).query("uploadId", id);
  }
}
