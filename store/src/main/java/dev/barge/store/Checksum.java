package dev.barge.store;

import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A checksum of some bytes.
 *
 * @param hex big-endian, in lower case
 */
public record Checksum(Algorithm algorithm, String hex) {
  public static Checksum ofBytes(Algorithm algorithm, byte[] bigEndian) {
    return new Checksum(algorithm, HexFormat.of().formatHex(bigEndian));
  }

  static Checksum ofCrc(Algorithm algorithm, long value) {
    String digits = HexFormat.of().toHexDigits(value);
    return new Checksum(algorithm, digits.substring(16 - algorithm.crc().width() / 4));
  }

  public String base64() {
    return Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex));
  }

  /** The checksum of these bytes followed by others. Only for algorithms that combine. */
  public Checksum followedBy(Checksum next, long nextLength) {
    long first = HexFormat.fromHexDigitsToLong(hex);
    long second = HexFormat.fromHexDigitsToLong(next.hex);
    return ofCrc(algorithm, algorithm.crc().combine(first, second, nextLength));
  }

  // A record's own equals and hashCode are linked on first use, which costs start-up time.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Checksum that && algorithm == that.algorithm && hex.equals(that.hex);
  }

  @Override
  public int hashCode() {
    return hex.hashCode();
  }

  @Override
  public String toString() {
    return algorithm + ":" + hex;
  }
}
