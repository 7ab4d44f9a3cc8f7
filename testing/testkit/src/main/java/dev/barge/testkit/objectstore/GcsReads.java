package dev.barge.testkit.objectstore;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** An object's description and its bytes. */
final class GcsReads {
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d{1,18})-(\\d{1,18})?");

  private GcsReads() {}

  static Reply describe(GcsCall call) {
    GcsObjects.Version version = call.object();
    boolean hasKey = !call.request().header(GcsAttributes.KEY + "key").isEmpty();
    if (hasKey) {
      GcsAttributes.requireKey(version.object().attributes(), call.request(), GcsAttributes.KEY);
    }
    return call.reply(version.resource(hasKey));
  }

  static Reply read(GcsCall call, boolean packs, String unsetCacheControl) throws IOException {
    S3Request request = call.request();
    GcsObjects.Version version = call.object();
    Attributes attributes = version.object().attributes();
    GcsAttributes.requireKey(attributes, request, GcsAttributes.KEY);
    Content content = version.object().content();
    if (request.operation() == Operation.GET_OBJECT && !content.isReadable()) {
      throw DiscardedContent.unreadable();
    }
    Map<String, String> headers = GcsAttributes.headers(attributes, !call.json());
    String encoding = headers.getOrDefault("content-encoding", "identity");
    headers.putIfAbsent("cache-control", unsetCacheControl);
    Reply reply;
    boolean acceptsGzip = request.header("accept-encoding").contains("gzip");
    if (packs && acceptsGzip && encoding.equals("identity")) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream out = new GZIPOutputStream(packed)) {
        content.writeTo(out);
      }
      reply = Reply.of(200, Content.of(packed.toByteArray())).with("content-encoding", "gzip");
    } else if (encoding.equals("gzip") && !acceptsGzip) {
      // The server unpacks it, and then ignores any range.
      headers.remove("content-encoding");
      byte[] plain =
          new GZIPInputStream(new ByteArrayInputStream(content.toBytes())).readAllBytes();
      reply = Reply.of(200, Content.of(plain));
    } else {
      reply = range(content, request.header("range"));
    }
    String md5 = version.md5();
    return reply
        .with(headers)
        .with("expires", Reply.HTTP_DATE.format(Instant.now()))
        .with("etag", version.object().etag())
        .with("x-goog-generation", Long.toString(version.generation()))
        .with("x-goog-hash", "crc32c=" + version.crc32c() + (md5 == null ? "" : ",md5=" + md5))
        .with("x-goog-storage-class", attributes.storageClass())
        .with("x-goog-stored-content-encoding", encoding)
        .with("x-goog-stored-content-length", Long.toString(content.length()));
  }

  private static Reply range(Content content, String header) {
    Matcher range = RANGE.matcher(header);
    if (!range.matches()) {
      return Reply.of(200, content);
    }
    long first = Long.parseLong(range.group(1));
    long last = content.length() - 1;
    if (range.group(2) != null) {
      last = Math.min(last, Long.parseLong(range.group(2)));
    }
    if (first > last) {
      throw new Refusal(416, "InvalidRange", "The requested range cannot be satisfied.");
    }
    return Reply.of(206, content.slice(first, last - first + 1))
        .with("content-range", "bytes " + first + "-" + last + "/" + content.length());
  }
}
