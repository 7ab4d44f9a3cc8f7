package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A body that passed every check its request asked for. */
record ReceivedBody(Content content, @Nullable String md5Hex, @Nullable StoredChecksum checksum) {
  static final long MAX_BYTES = 5L << 30;
  private static final int MAX_XML_BYTES = 8 << 20;

  /** Small enough for the garbage collector to treat as an ordinary object. */
  private static final int PIECE_BYTES = 256 << 10;

  /** Reads an object or a part, summing it with {@code fallback} if the client sent no checksum. */
  static ReceivedBody ofData(Call call, @Nullable Algorithm fallback) throws IOException {
    if (!call.has("content-length") && !call.has("x-amz-decoded-content-length")) {
      throw new Refusal(
          411, "MissingContentLength", "You must provide the Content-Length HTTP header");
    }
    if (call.request().bodyLength() > MAX_BYTES) {
      throw new Refusal(
          400, "EntityTooLarge", "Your proposed upload exceeds the maximum allowed size");
    }
    return read(call, call.claimedAlgorithm(), fallback, !call.has(Quirk.DISCARDS_UPLOADS));
  }

  /** Reads a document, and checks its {@code claimed} checksum. */
  static XmlInput ofXml(Call call, String rootName, @Nullable Algorithm claimed)
      throws IOException {
    if (call.request().bodyLength() > MAX_XML_BYTES) {
      throw new Refusal(400, "MaxMessageLengthExceeded", "Your request was too big");
    }
    return XmlInput.parse(read(call, claimed, null, true).content().toBytes(), rootName);
  }

  private static ReceivedBody read(
      Call call, @Nullable Algorithm claimed, @Nullable Algorithm fallback, boolean keep)
      throws IOException {
    String claimedMd5 = claimedMd5Hex(call);
    var digests = new BodyDigests(claimed == null ? fallback : claimed, keep || claimedMd5 != null);
    var payload = new Payload(call, call.connection().body());
    long length = call.request().bodyLength();
    List<Content> pieces = new ArrayList<>();
    byte[] piece = new byte[0];
    for (long left = length; left > 0; left -= piece.length) {
      int count = (int) Math.min(left, PIECE_BYTES);
      if (keep || count != piece.length) {
        piece = new byte[count];
      }
      payload.readFully(piece, count);
      digests.update(piece, count);
      if (keep) {
        pieces.add(Content.of(piece));
      }
    }
    Map<String, String> trailers = payload.finish();

    String md5 = digests.finishMd5Hex();
    if (claimedMd5 != null && !claimedMd5.equals(md5)) {
      throw Refusal.badDigest("Content-MD5");
    }
    StoredChecksum checksum = digests.finishChecksum(length);
    if (claimed != null && checksum != null) {
      String value = trailers.getOrDefault(claimed.header(), call.header(claimed.header()));
      if (Hashes.fromBase64(value).length != claimed.valueBytes) {
        throw Refusal.invalidRequest("Value for " + claimed.header() + " header is invalid");
      }
      if (!value.equals(checksum.value())) {
        throw Refusal.badDigest(claimed.name());
      }
    }
    return new ReceivedBody(
        keep || length == 0 ? Content.join(pieces) : digests.summary(length), md5, checksum);
  }

  private static @Nullable String claimedMd5Hex(Call call) {
    if (!call.has("content-md5") || call.has(Quirk.IGNORES_CONTENT_MD5)) {
      return null;
    }
    byte[] md5 = Hashes.fromBase64(call.header("content-md5"));
    if (md5.length != 16) {
      throw new Refusal(400, "InvalidDigest", "The Content-MD5 you specified was invalid");
    }
    return Hashes.hex(md5);
  }
}
