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
import org.jspecify.annotations.Nullable;

/**
 * Sends bytes with a checksum for the server to check. A server that does not know CRC32C ignores
 * it silently, so MD5 goes along too until the server has shown that it does.
 */
final class Crc32cUploader extends Uploader {
  private volatile Support support = Support.UNKNOWN;

  private volatile boolean trailerRefused;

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
  boolean takesChecksumLast() {
    return support == Support.CRC32C && knowsTrailers() && !trailerRefused;
  }

  /** A server that does not know the framing would store it, so only two are trusted with it. */
  private boolean knowsTrailers() {
    return bucket.isAmazon() || bucket.isRecentMinio();
  }

  @Override
  S3Upload upload(NewFile file, OpenUpload open) {
    if (open.crc32cConfirmed() && knowsTrailers()) {
      support = Support.CRC32C;
    }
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

  /** Null if the server may not take it. */
  private @Nullable Map<String, String> sendChecksumLast(Request request, Payload content)
      throws StoreException {
    try {
      return bucket.call(TrailedBody.in(request, content));
    } catch (StoreException e) {
      if (!refusesChecksums(e)) {
        throw e;
      }
      return null;
    }
  }

  static boolean refusesChecksums(StoreException failure) {
    ServerError error = ServerError.causeOf(failure);
    return error != null && S3Errors.isUnsupported(error);
  }

  Result send(Request request, Payload content, boolean withCrc32c, boolean withMd5)
      throws StoreException {
    Checksum md5 = withMd5 ? content.checksum(Algorithm.MD5) : null;
    request
        .header("content-md5", md5 == null ? null : md5.base64())
        .headers(bucket.options.customerKey());
    // The framing would get among an object's own encodings.
    boolean trails =
        withCrc32c
            && !withMd5
            && takesChecksumLast()
            && content.length() > Payload.HELD_BYTES
            && !request.headers.containsKey("content-encoding");
    Map<String, String> reply = trails ? sendChecksumLast(request, content) : null;
    if (reply == null) {
      request
          .header(
              ObjectHeaders.CRC32C, withCrc32c ? content.checksum(Algorithm.CRC32C).base64() : null)
          .body(content);
      reply = bucket.call(request);
      // Only now is it plain that the trailer was at fault.
      if (trails) {
        trailerRefused = true;
      }
    }
    String etag = reply.getOrDefault("etag", "");
    if (withCrc32c
        && content.checksum(Algorithm.CRC32C).base64().equals(reply.get(ObjectHeaders.CRC32C))) {
      return new Result(etag, Verification.SERVER_CRC32C);
    }
    boolean md5Agrees = md5 != null && md5.equals(bucket.headers.md5InEtag(reply));
    return new Result(etag, md5Agrees ? Verification.SERVER_MD5 : Verification.NONE);
  }
}
