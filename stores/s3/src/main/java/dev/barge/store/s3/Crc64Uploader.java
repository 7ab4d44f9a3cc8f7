package dev.barge.store.s3;

import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sends bytes to a server that takes no CRC, but reports the CRC-64 of what it received. It can
 * refuse only on an MD5, so a whole object, which would replace the old one at once, always has
 * one. An MD5 is slow, and a part needs none while its CRC-64 can be compared before it is
 * published.
 */
final class Crc64Uploader extends Uploader {
  private volatile boolean partsNeedMd5;

  Crc64Uploader(Bucket bucket, ConditionalWrites conditions) {
    super(bucket, conditions);
  }

  /** What was sent, and what the server says of it. */
  record Result(
      String etag, Checksum sent, @Nullable Checksum reported, Verification verification) {
    boolean isDamaged() {
      return reported != null && !reported.equals(sent);
    }
  }

  @Override
  Receipt put(Request request, Payload content) throws StoreException {
    Result result = send(request, content, /* withMd5= */ true);
    if (result.isDamaged()) {
      throw deleteDamaged(
          request.subject, result.etag(), result.sent(), Objects.requireNonNull(result.reported()));
    }
    return new Receipt(result.verification(), result.etag());
  }

  Result part(Request request, Payload content) throws StoreException {
    boolean withMd5 = partsNeedMd5;
    Result result = send(request, content, withMd5);
    boolean unchecked = !withMd5 && result.verification() == Verification.NONE;
    return unchecked && !result.isDamaged() ? send(request, content, /* withMd5= */ true) : result;
  }

  private Result send(Request request, Payload content, boolean withMd5) throws StoreException {
    // Before the bytes go, since this is also when the source's own checksum is compared.
    Checksum sent = content.checksum(Algorithm.CRC64XZ);
    Checksum md5 = withMd5 ? content.checksum(Algorithm.MD5) : null;
    request.header("content-md5", md5 == null ? null : md5.base64());
    Map<String, String> reply =
        bucket.call(request.headers(bucket.options.customerKey()).body(content));
    String etag = Etags.in(reply);
    Checksum reported = bucket.headers.crc64(reply);
    if (sent.equals(reported)) {
      return new Result(etag, sent, reported, Verification.SERVER_CRC64);
    }
    partsNeedMd5 = true;
    Checksum inEtag = reported == null ? bucket.headers.md5InEtag(reply) : null;
    boolean md5Agrees =
        inEtag != null && inEtag.equals(md5 != null ? md5 : content.checksum(Algorithm.MD5));
    return new Result(
        etag, sent, reported, md5Agrees ? Verification.SERVER_MD5 : Verification.NONE);
  }

  /** Removes a damaged object if it is still there, and returns the failure that has it resent. */
  StoreException deleteDamaged(String key, String etag, Checksum sent, Checksum reported) {
    StoreException damage = StoreException.damaged(bucket.uri(key), sent, reported);
    try {
      Entry now = new S3Reader(bucket).object(key);
      if (now != null && !etag.isEmpty() && now.version().equals(etag)) {
        bucket.call(Request.object("DELETE", key));
        conditions.deletedDamaged(key);
      }
      return damage;
    } catch (StoreException e) {
      return damage.adding("The damaged copy could not be removed: " + e.reason());
    }
  }

  @Override
  boolean takesChecksumLast() {
    return false;
  }

  @Override
  boolean mayKnowCrc32c() {
    return false;
  }

  @Override
  S3Upload upload(NewFile file, OpenUpload open) {
    return new Crc64Upload(this, file, open);
  }
}
