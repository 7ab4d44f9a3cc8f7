package dev.barge.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A checksum of some bytes.
 *
 * @param hex big-endian, in lower case
 */
public record Checksum(Algorithm algorithm, String hex) implements Serializable {
  public static Checksum ofBytes(Algorithm algorithm, byte[] bigEndian) {
    return new Checksum(algorithm, HexFormat.of().formatHex(bigEndian));
  }

  public static Checksum ofBase64(Algorithm algorithm, String base64) {
    return ofBytes(algorithm, Base64.getDecoder().decode(base64));
  }

  /**
   * The CRC32C of the next bytes of a stream, or of what is left of it if that is less.
   *
   * @param gate hears of them, or a store's read for its own use would look like a stall
   */
  public static Checksum crc32cOf(InputStream in, long length, RequestGate gate)
      throws IOException {
    Hasher hasher = Algorithm.CRC32C.newHasher();
    byte[] buffer = new byte[(int) Math.min(length, 64 * 1024)];
    for (long left = length; left > 0; ) {
      int count = in.read(buffer, 0, (int) Math.min(left, buffer.length));
      if (count < 0) {
        break;
      }
      gate.received(count);
      hasher.update(buffer, 0, count);
      left -= count;
    }
    return hasher.finish();
  }

  static Checksum ofCrc(Algorithm algorithm, long value) {
    String digits = HexFormat.of().toHexDigits(value);
    return new Checksum(algorithm, digits.substring(16 - algorithm.crc().width() / 4));
  }

  public byte[] bytes() {
    return HexFormat.of().parseHex(hex);
  }

  public String base64() {
    return Base64.getEncoder().encodeToString(bytes());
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

  /** As in reports, manifests and the ledger: {@code crc32c:e3069283}. */
  public String text() {
    return algorithm.name().toLowerCase(Locale.ROOT) + ":" + hex;
  }

  /** The reverse of {@link #text}. Null if the text is no checksum. */
  public static @Nullable Checksum parse(@Nullable String text) {
    int colon = text == null ? -1 : text.indexOf(':');
    if (text == null || colon < 0) {
      return null;
    }
    String hex = text.substring(colon + 1);
    for (Algorithm algorithm : Algorithm.values()) {
      if (algorithm.name().length() == colon
          && text.regionMatches(true, 0, algorithm.name(), 0, colon)) {
        return hex.length() == algorithm.hexDigits() && hex.chars().allMatch(HexFormat::isHexDigit)
            ? new Checksum(algorithm, hex.toLowerCase(Locale.ROOT))
            : null;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return algorithm + ":" + hex;
  }
}
