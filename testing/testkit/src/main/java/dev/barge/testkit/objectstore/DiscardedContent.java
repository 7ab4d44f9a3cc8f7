package dev.barge.testkit.objectstore;

import java.io.OutputStream;
import java.util.Map;

/** What is left of an upload whose bytes were thrown away. */
record DiscardedContent(long length, Map<Crc, Long> crcs) implements Content {
  static Refusal unreadable() {
    return Refusal.notImplemented("The bytes of this object were discarded");
  }

  @Override
  public Content slice(long offset, long sliceLength) {
    return sliceLength == length ? this : new DiscardedContent(sliceLength, Map.of());
  }

  @Override
  public void writeTo(OutputStream output) {
    throw unreadable();
  }

  @Override
  public long crc(Crc crc) {
    Long value = crcs.get(crc);
    if (value == null) {
      throw unreadable();
    }
    return value;
  }

  @Override
  public boolean isReadable() {
    return false;
  }
}
