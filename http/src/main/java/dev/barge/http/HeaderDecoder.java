package dev.barge.http;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/** Reads a line as UTF-8, and any byte that is not as Latin-1, which older clients wrote. */
final class HeaderDecoder extends CharsetDecoder {
  private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();

  HeaderDecoder() {
    super(StandardCharsets.UTF_8, 1, 1);
  }

  @Override
  protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
    while (true) {
      CoderResult result = utf8.reset().decode(in, out, /* endOfInput= */ true);
      if (!result.isError()) {
        return result;
      }
      if (!out.hasRemaining()) {
        return CoderResult.OVERFLOW;
      }
      out.put((char) (in.get() & 0xff));
    }
  }
}
