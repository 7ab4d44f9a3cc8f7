package dev.barge.store.s3;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.barge.http.Body;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.ArrayOutput;
import dev.barge.store.Payload;
import java.io.IOException;
import java.io.OutputStream;

/** A body in {@code aws-chunked} framing, whose CRC32C follows it. None of it need be held. */
final class TrailedBody extends ArrayOutput {
  /** MinIO keeps a chunk in memory. */
  private static final int CHUNK_BYTES = 256 * 1024;

  private final OutputStream out;
  private final long length;
  private long position;
  private int lastByte;

  private TrailedBody(OutputStream out, long length) {
    this.out = out;
    this.length = length;
  }

  /** A copy of the request with this content, which must not be empty. */
  static Request in(Request request, Payload content) {
    long length = content.length();
    long fullChunks = (length - 1) / CHUNK_BYTES;
    long framing =
        fullChunks * (header(CHUNK_BYTES).length() + 2)
            + header(length - fullChunks * CHUNK_BYTES).length()
            + trailer(Algorithm.CRC32C.newHasher().finish().base64()).length();
    return Request.object(request.method, request.subject)
        .query(request.query)
        .headers(request.headers)
        .header("content-encoding", "aws-chunked")
        .header("x-amz-content-sha256", "STREAMING-UNSIGNED-PAYLOAD-TRAILER")
        .header("x-amz-decoded-content-length", Long.toString(length))
        .header("x-amz-trailer", ObjectHeaders.CRC32C)
        .body(new Body(length + framing, out -> new TrailedBody(out, length).send(content)));
  }

  private static String header(long chunkBytes) {
    return Long.toHexString(chunkBytes) + "\r\n";
  }

  private static String trailer(String crc32c) {
    return "\r\n0\r\n" + ObjectHeaders.CRC32C + ":" + crc32c + "\r\n\r\n";
  }

  /**
   * The last byte waits for the checks on the source, lest a server be content without the rest.
   */
  private void send(Payload content) throws IOException {
    content.writeTo(this);
    String trailer = trailer(content.checksum(Algorithm.CRC32C).base64());
    out.write(lastByte);
    out.write(trailer.getBytes(US_ASCII));
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    for (int done = 0; done < count; ) {
      int inChunk = (int) (position % CHUNK_BYTES);
      if (inChunk == 0) {
        String start = header(Math.min(CHUNK_BYTES, length - position));
        out.write((position == 0 ? start : "\r\n" + start).getBytes(US_ASCII));
      }
      int step = Math.min(count - done, CHUNK_BYTES - inChunk);
      position += step;
      out.write(bytes, offset + done, position == length ? step - 1 : step);
      done += step;
      lastByte = bytes[offset + done - 1];
    }
  }
}
