package dev.barge.store;

import java.io.IOException;
import java.io.OutputStream;

/** The bytes of one file or part. */
public interface Payload {
  Payload EMPTY = of(new byte[0]);

  /** One of up to this length is in memory, so it costs nothing to ask for its checksum first. */
  int HELD_BYTES = 256 * 1024;

  static Payload of(byte[] bytes) {
    return new Payload() {
      @Override
      public long length() {
        return bytes.length;
      }

      @Override
      public void writeTo(OutputStream out) throws IOException {
        out.write(bytes);
      }

      @Override
      public Checksum checksum(Algorithm algorithm) {
        return algorithm.of(bytes);
      }
    };
  }

  long length();

  /**
   * Writes all the bytes. A {@link StoreException} from here is the source's, and means that what
   * was written must not be published.
   */
  void writeTo(OutputStream out) throws IOException;

  /** The CRC32C is free after {@link #writeTo}; anything else may cost a pass over the source. */
  Checksum checksum(Algorithm algorithm) throws StoreException;
}
