package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.io.InputStream;
import java.security.DigestInputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A request's body, checked against its declared length and its signature. */
final class Payload {
  private static final String SIGNED_CHUNKS = "STREAMING-AWS4-HMAC-SHA256-PAYLOAD";
  private static final Pattern SHA256_HEX = Pattern.compile("\\p{XDigit}{64}");
  private static final Set<String> HASH_KEYWORDS =
      Set.of(
          "UNSIGNED-PAYLOAD",
          "STREAMING-UNSIGNED-PAYLOAD-TRAILER",
          SIGNED_CHUNKS,
          SIGNED_CHUNKS + "-TRAILER");

  private final Map<String, String> trailers = new HashMap<>();
  private final String claimedHash;
  private final InputStream input;
  private final long flipOffset;
  private long position;

  Payload(Call call, InputStream body) {
    claimedHash = call.header("x-amz-content-sha256");
    if (claimedHash.startsWith("STREAMING-")) {
      input =
          new AwsChunkedStream(
              body, claimedHash.startsWith(SIGNED_CHUNKS) ? call.signature() : null, trailers);
    } else if (SHA256_HEX.matcher(claimedHash).matches()) {
      input = new DigestInputStream(body, Hashes.digest("SHA-256"));
    } else {
      input = body;
    }
    long length = call.request().bodyLength();
    flipOffset =
        call.fault() instanceof Fault.FlipUploadBit flip && length > 0
            ? flip.offset() % length
            : -1;
  }

  static void checkHashHeader(String hash) {
    if (hash.isEmpty()) {
      throw Refusal.invalidRequest(
          "Missing required header for this request: x-amz-content-sha256");
    }
    if (!HASH_KEYWORDS.contains(hash) && !SHA256_HEX.matcher(hash).matches()) {
      throw Refusal.invalidArgument(
          "x-amz-content-sha256 must be UNSIGNED-PAYLOAD, a streaming form or a valid sha256 value");
    }
  }

  static Refusal incomplete() {
    return new Refusal(
        400,
        "IncompleteBody",
        "You did not provide the number of bytes specified by the Content-Length HTTP header");
  }

  void readFully(byte[] buffer, int length) throws IOException {
    if (input.readNBytes(buffer, 0, length) < length) {
      throw incomplete();
    }
    if (flipOffset >= position && flipOffset < position + length) {
      buffer[(int) (flipOffset - position)] ^= 1;
    }
    position += length;
  }

  /** Checks that the body ends here and is the one that was signed. Returns its trailers. */
  Map<String, String> finish() throws IOException {
    if (input.read() >= 0) {
      throw incomplete();
    }
    if (input instanceof DigestInputStream hashed
        && !Hashes.hex(hashed.getMessageDigest().digest()).equalsIgnoreCase(claimedHash)) {
      throw new Refusal(
          400,
          "XAmzContentSHA256Mismatch",
          "The provided 'x-amz-content-sha256' header does not match what was computed");
    }
    return trailers;
  }
}
