package dev.barge.core.read;

import dev.barge.store.Algorithm;
import dev.barge.store.ArrayOutput;
import dev.barge.store.Checksum;
import java.io.Serializable;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Tells one content from another, by two CRCs that have no blind spot in common. */
public record Fingerprint(long length, int crc32c, int crc32) implements Serializable {
  /** One that is being taken. */
  public static final class Taker extends ArrayOutput {
    private final CRC32C crc32c = new CRC32C();
    private final CRC32 crc32 = new CRC32();
    private long length;

    @Override
    public void write(byte[] bytes, int offset, int count) {
      crc32c.update(bytes, offset, count);
      crc32.update(bytes, offset, count);
      length += count;
    }

    public Fingerprint soFar() {
      return new Fingerprint(length, (int) crc32c.getValue(), (int) crc32.getValue());
    }
  }

  public Checksum checksum() {
    return new Checksum(Algorithm.CRC32C, HexFormat.of().toHexDigits(crc32c));
  }
}
