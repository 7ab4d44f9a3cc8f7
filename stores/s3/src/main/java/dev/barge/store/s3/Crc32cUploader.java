package dev.barge.store.s3;

import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.Map;

/**
 * Sends bytes with a checksum for the server to check. A server that does not know CRC32C ignores
 * it silently, so MD5 goes along too until the server has shown that it does.
 */
final class Crc32cUploader extends Uploader {
  private volatile Support support = Support.UNKNOWN;

  private enum Support {
    UNKNOWN,
    CRC32C,
    MD5_ONLY
  }

  /** What the server said of the bytes. */
  record Result(String etag, Verification verification) {
    Receipt receipt() {
      return new Receipt(verification, Etags.unquote(etag));
    }
  }

  Crc32cUploader(Bucket bucket, ConditionalWrites conditions) {
    super(bucket, conditions);
  }

  @Override
  boolean mayKnowCrc32c() {
    return support != Support.MD5_ONLY;
  }

  @Override
  S3Upload upload(NewFile file, OpenUpload open) {
    return new Crc32cUpload(this, file, open);
  }

  @Override
  Receipt put(Request request, Payload content) throws StoreException {
    return send(request, content).receipt();
  }

  private Result send(Request request, Payload content) throws StoreException {
    Support known = support;
    try {
      Result result = send(request, content, known != Support.MD5_ONLY, known != Support.CRC32C);
      if (known != Support.MD5_ONLY) {
        support =
            result.verification() == Verification.SERVER_CRC32C ? Support.CRC32C : Support.MD5_ONLY;
      }
      return result;
    } catch (StoreException e) {
      if (known != Support.UNKNOWN || !refusesChecksums(e)) {
        throw e;
      }
      request.headers.remove(ObjectHeaders.CRC32C);
      Result result = send(request, content, false, true);
      support = Support.MD5_ONLY;
      return result;
    }
  }

  static boolean refusesChecksums(StoreException failure) {
    ServerError error = ServerError.causeOf(failure);
    return error != null && S3Errors.isUnsupported(error);
  }

  Result send(Request request, Payload content, boolean withCrc32c, boolean withMd5)
      throws StoreException {
    Checksum md5 = withMd5 ? content.checksum(Algorithm.MD5) : null;
    String crc32c = withCrc32c ? content.checksum(Algorithm.CRC32C).base64() : null;
    request
        .header("content-md5", md5 == null ? null : md5.base64())
        .header(ObjectHeaders.CRC32C, crc32c)
        .headers(bucket.options.customerKey())
        .body(content);
    Map<String, String> reply = bucket.call(request);
    String etag = reply.getOrDefault("etag", "");
    String echoed = reply.get(ObjectHeaders.CRC32C);
    if (crc32c != null && crc32c.equals(echoed)) {
      return new Result(etag, Verification.SERVER_CRC32C);
    }
    boolean md5Agrees = md5 != null && md5.equals(bucket.headers.md5InEtag(reply));
    return new Result(etag, md5Agrees ? Verification.SERVER_MD5 : Verification.NONE);
  }
}
