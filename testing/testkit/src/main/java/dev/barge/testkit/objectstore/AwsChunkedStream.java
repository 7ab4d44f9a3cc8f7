package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes the {@code aws-chunked} framing off a body, checking any signatures in it. */
final class AwsChunkedStream extends InputStream {
  private static final Pattern CHUNK_HEAD =
      Pattern.compile("(\\p{XDigit}{1,15})(?:;chunk-signature=(\\w+))?");

  private final InputStream framed;
  private final @Nullable Signature signature;
  private final Map<String, String> trailers;
  private final MessageDigest chunkHash = Hashes.digest("SHA-256");
  private String claimedSignature = "";
  private long leftInChunk;
  private boolean ended;

  /** Fills {@code trailers} when the end is read. */
  AwsChunkedStream(
      InputStream framed, @Nullable Signature signature, Map<String, String> trailers) {
    this.framed = framed;
    this.signature = signature;
    this.trailers = trailers;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (leftInChunk == 0 && !ended) {
      beginChunk();
    }
    if (ended) {
      return -1;
    }
    int count = framed.read(buffer, offset, (int) Math.min(length, leftInChunk));
    if (count < 0) {
      throw Payload.incomplete();
    }
    if (signature != null) {
      chunkHash.update(buffer, offset, count);
    }
    leftInChunk -= count;
    if (leftInChunk == 0) {
      verifyChunk();
      if (!readLine().isEmpty()) {
        throw Payload.incomplete();
      }
    }
    return count;
  }

  private void beginChunk() throws IOException {
    Matcher head = CHUNK_HEAD.matcher(readLine());
    if (!head.matches()) {
      throw Payload.incomplete();
    }
    leftInChunk = Long.parseLong(head.group(1), 16);
    claimedSignature = Objects.toString(head.group(2), "");
    if (leftInChunk == 0) {
      ended = true;
      verifyChunk();
      readTrailers();
    }
  }

  private void verifyChunk() {
    if (signature != null) {
      signature.verifyChunk(Hashes.hex(chunkHash.digest()), claimedSignature);
    }
  }

  private void readTrailers() throws IOException {
    var signedText = new StringBuilder();
    String claimed = "";
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      String[] trailer = line.split(":", 2);
      if (trailer.length != 2) {
        throw new Refusal(
            400,
            "MalformedTrailerError",
            "The request contained trailing data that was not well-formed");
      }
      if (trailer[0].equals("x-amz-trailer-signature")) {
        claimed = trailer[1];
      } else {
        trailers.put(trailer[0].toLowerCase(Locale.ROOT), trailer[1].trim());
        signedText.append(line).append('\n');
      }
    }
    if (signature != null && !trailers.isEmpty()) {
      signature.verifyTrailer(signedText.toString(), claimed);
    }
  }

  private String readLine() throws IOException {
    var line = new StringBuilder();
    for (int c = framed.read(); c >= 0 && c != '\n'; c = framed.read()) {
      line.append((char) c);
    }
    return line.toString().trim();
  }
}
