package dev.barge.core.text;

import dev.barge.store.StoreException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people type them. {@code M} and {@code MiB} are binary, {@code MB} is not. */
public final class Sizes {
  /** For any amount or age. Reading a number takes time that grows with its length squared. */
  public static final int MAX_CHARACTERS = 100;

  private static final String PREFIXES = "kmgtp";
  private static final Pattern SIZE = Pattern.compile("(\\d*\\.?\\d+) ?(?:([kmgtp])(i?))?(b?)");

  private Sizes() {}

  /** The value of an option, in bytes. A bare number is bytes. */
  public static long parse(String option, String text) throws StoreException {
    return tryParse(text)
        .orElseThrow(
            () -> StoreException.mustBe(option, "a size such as 4096, 500k, 1.5GiB or 10MB", text));
  }

  /** Empty if the text is no size, or too large a one. */
  public static OptionalLong tryParse(String text) {
    Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (text.length() > MAX_CHARACTERS || !size.matches()) {
      return OptionalLong.empty();
    }
    BigDecimal bytes = new BigDecimal(size.group(1));
    if (size.group(2) != null) {
      boolean decimal = size.group(3).isEmpty() && !size.group(4).isEmpty();
      int power = PREFIXES.indexOf(size.group(2)) + 1;
      bytes = bytes.multiply(BigDecimal.valueOf(decimal ? 1000 : 1024).pow(power));
    } else if (bytes.scale() > 0) {
      // There are no parts of a byte: "1.000" is a thousand to some, and "1.5" lacks its unit.
      return OptionalLong.empty();
    }
    return bytes.toBigInteger().bitLength() < Long.SIZE
        ? OptionalLong.of(bytes.longValue())
        : OptionalLong.empty();
  }
}
