package dev.barge.testkit.objectstore;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.List;

/** The immutable bytes of an object, which need not exist anywhere. Slices share their source. */
interface Content {
  Content EMPTY = of(new byte[0]);

  long length();

  Content slice(long offset, long length);

  void writeTo(OutputStream output) throws IOException;

  long crc(Crc crc);

  /** False if some of the bytes were discarded. */
  default boolean isReadable() {
    return true;
  }

  /** Whether real bytes are held, so that there are few enough to hash them all. */
  default boolean isInMemory() {
    return false;
  }

  /** Takes ownership of the array. */
  static Content of(byte[] bytes) {
    return new ArrayContent(bytes, 0, bytes.length);
  }

  static Content join(List<Content> pieces) {
    return pieces.size() == 1 ? pieces.get(0) : new JoinedContent(List.copyOf(pieces));
  }

  default byte[] digest(String name) {
    MessageDigest digest = Hashes.digest(name);
    writeToMemory(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    return digest.digest();
  }

  default byte[] toBytes() {
    var bytes = new ByteArrayOutputStream(Math.toIntExact(length()));
    writeToMemory(bytes);
    return bytes.toByteArray();
  }

  private void writeToMemory(OutputStream output) {
    try {
      writeTo(output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
