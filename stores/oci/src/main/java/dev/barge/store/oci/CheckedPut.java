package dev.barge.store.oci;

import dev.barge.http.Body;
import dev.barge.store.Algorithm;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.Map;

/**
 * Sends bytes with their CRC32C for the server to check. To a server that has shown that it ignores
 * that, an MD5 goes along.
 */
final class CheckedPut {
  private final Bucket bucket;
  private volatile boolean crc32cIgnored;

  CheckedPut(Bucket bucket) {
    this.bucket = bucket;
  }

  /** The server's MD5 of the bytes is empty if it told none. */
  record Result(Receipt receipt, String md5) {}

  Result send(Request request, Payload content) throws StoreException {
    String md5 = crc32cIgnored ? content.checksum(Algorithm.MD5).base64() : null;
    if (md5 != null) {
      request.headers.put("content-md5", md5);
    }
    String crc32c = content.checksum(Algorithm.CRC32C).base64();
    request.headers(ObjectHeaders.USE_CRC32C).headers.put(ObjectHeaders.CRC32C, crc32c);
    request.body = new Body(content.length(), content::writeTo);
    Map<String, String> reply = bucket.call(request);
    String version = ObjectHeaders.version(reply.get("etag"));
    boolean checked = crc32c.equals(reply.get(ObjectHeaders.CRC32C));
    crc32cIgnored = !checked;
    String received = reply.getOrDefault("opc-content-md5", "");
    Verification unchecked = received.equals(md5) ? Verification.SERVER_MD5 : Verification.NONE;
    return new Result(
        new Receipt(checked ? Verification.SERVER_CRC32C : unchecked, version), received);
  }
}
