package dev.barge.core.format;

import dev.barge.store.ArrayInput;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Decompresses a file, and tells what is wrong with it from what went wrong in reading it. */
final class Decoded extends ArrayInput {
  private final Codec codec;
  private final InputStream raw;
  private final String uri;
  private @Nullable InputStream content;

  Decoded(Codec codec, InputStream raw, String uri) {
    this.codec = codec;
    this.raw = raw;
    this.uri = uri;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    try {
      if (content == null) {
        content = Formats.get().decode(codec, raw);
      }
      int count = content.read(bytes, offset, length);
      if (count < 0 && raw.read() >= 0) {
        throw new IOException("other bytes follow its end");
      }
      return count;
    } catch (IOException | RuntimeException e) {
      throw Formats.blame(uri, codec.label(), e);
    }
  }

  @Override
  public void close() throws IOException {
    if (content != null) {
      content.close();
    }
  }
}
