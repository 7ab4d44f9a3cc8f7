package dev.barge.store.hadoop.write;

import dev.barge.store.Checksum;
import dev.barge.store.RequestGate;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A read that a store makes for itself. Unless its bytes are reported, it looks like a stall. */
public final class ReadBack extends FilterInputStream {
  private final RequestGate gate;

  private ReadBack(InputStream in, RequestGate gate) {
    super(in);
    this.gate = gate;
  }

  /** Sums up the next bytes of the stream, and closes it. */
  public static Checksum crc32c(InputStream in, long length, RequestGate gate) throws IOException {
    try (InputStream reported = new ReadBack(in, gate)) {
      return Checksum.crc32cOf(reported, length);
    }
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    if (count > 0) {
      gate.received(count);
    }
    return count;
  }
}
