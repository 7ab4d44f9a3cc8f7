package dev.barge.testkit.objectstore;

import dev.barge.testkit.net.RequestHead;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** What R2, and the proxy before it, do to requests and replies. */
final class Cloudflare {
  private Cloudflare() {}

  static RequestHead forwarded(RequestHead head) {
    Map<String, String> headers = new HashMap<>(head.headers());
    headers.put("accept-encoding", "gzip, br");
    return new RequestHead(head.method(), head.target(), headers);
  }

  /** The request, for the spelling of its key that the bucket has. */
  static S3Request asStored(S3Request request, Bucket bucket) {
    String key =
        bucket.objects.keySet().stream()
            .filter(stored -> nfc(stored).equals(nfc(request.key())))
            .findAny()
            .orElse(request.key());
    return new S3Request(
        request.operation(),
        request.bucket(),
        key,
        request.query(),
        request.headers(),
        request.bodyLength(),
        request.accessKeyId());
  }

  private static String nfc(String key) {
    return Normalizer.normalize(key, Normalizer.Form.NFC);
  }

  static Reply read(Call call) throws IOException {
    Reply stored = Reads.read(call);
    if (!"gzip".equals(stored.headers().get("content-encoding"))
        || call.header("accept-encoding").contains("gzip")) {
      return stored;
    }
    StoredObject object = call.object(call.request().bucket(), call.request().key());
    try (var unpacking =
        new GZIPInputStream(new ByteArrayInputStream(object.content().toBytes()))) {
      Reply unpacked = Reply.of(200, Content.of(unpacking.readAllBytes())).with(object.headers());
      unpacked.headers().remove("content-encoding");
      return unpacked.with("etag", "W/" + object.etag());
    }
  }
}
