package dev.barge.http;

import java.io.IOException;
import java.io.OutputStream;

/** A request's body. It may be written more than once. */
public record Body(long length, Writer writer) {
  /** Writes all the bytes. */
  public interface Writer {
    void writeTo(OutputStream out) throws IOException;
  }

  public static Body of(byte[] bytes) {
    return new Body(bytes.length, out -> out.write(bytes));
  }
}
