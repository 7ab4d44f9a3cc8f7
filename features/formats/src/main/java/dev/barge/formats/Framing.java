package dev.barge.formats;

import java.io.IOException;
import java.io.OutputStream;

/** One compressed stream that is made of chunks, each of which any thread can compress. */
interface Framing {
  /** Within the 256 KiB that Hadoop's readers allow, and small enough to be short-lived garbage. */
  default int chunkBytes() {
    return 192 * 1024;
  }

  /** The memory that one chunk takes while it is compressed. */
  default long workingBytes() {
    return 4L * chunkBytes();
  }

  default void start(OutputStream out) throws IOException {}

  /** {@code before} is the chunk before this one, and is empty for the first. */
  byte[] compress(byte[] chunk, byte[] before) throws IOException;

  /** Called for each chunk in turn. */
  default void write(byte[] chunk, byte[] compressed, OutputStream out) throws IOException {
    out.write(compressed);
  }

  void end(OutputStream out) throws IOException;
}
