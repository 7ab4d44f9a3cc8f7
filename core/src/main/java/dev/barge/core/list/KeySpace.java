package dev.barge.core.list;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Reads keys as numbers, so that one can step from a key to where another is likely to be. Each
 * place has the digits that sample keys have there: sixteen in a hash, and one for a slash.
 */
final class KeySpace {
  /** Beyond what all samples share. */
  private static final int MAX_PLACES = 96;

  private final int[][] digits;

  /** The samples are keys as code points. */
  KeySpace(List<int[]> samples) {
    int[] first = samples.get(0);
    int shared = first.length;
    int longest = 0;
    for (int[] sample : samples) {
      int differs = Arrays.mismatch(first, sample);
      shared = differs < 0 ? shared : Math.min(shared, differs);
      longest = Math.max(longest, sample.length);
    }
    BitSet[] seen = new BitSet[Math.min(longest, shared + MAX_PLACES) + 1];
    for (int place = seen.length - 1; place >= 0; place--) {
      seen[place] = new BitSet();
      for (int[] sample : place < shared ? List.of(first) : samples) {
        if (place < sample.length) {
          seen[place].set(sample[place]);
        }
      }
      if (place <= shared && place < first.length) {
        widen(seen[place], first[place], seen[place + 1]);
      }
    }
    digits = new int[seen.length - 1][];
    Arrays.setAll(digits, place -> seen[place].stream().toArray());
  }

  /** A place that has not yet gone round has shown only some of its digits. */
  private static void widen(BitSet digits, int known, BitSet ofNextPlace) {
    if (ofNextPlace.get(known) && Character.isLetterOrDigit(known)) {
      digits.or(ofNextPlace);
    }
    for (String kind : List.of("09", "AZ", "az")) {
      if (known >= kind.charAt(0) && known <= kind.charAt(1)) {
        digits.set(kind.charAt(0), kind.charAt(1) + 1);
      }
    }
  }

  /** A character that is no digit counts as the one below it. */
  BigInteger number(String key) {
    int[] characters = key.codePoints().toArray();
    BigInteger number = BigInteger.ZERO;
    for (int place = 0; place < digits.length; place++) {
      int found =
          place < characters.length ? Arrays.binarySearch(digits[place], characters[place]) : 0;
      number =
          number
              .multiply(BigInteger.valueOf(digits[place].length))
              .add(BigInteger.valueOf(found >= 0 ? found : Math.max(0, -found - 2)));
    }
    return number;
  }

  /** A number past the last key goes round to the first. */
  String key(BigInteger number) {
    int[] characters = new int[digits.length];
    BigInteger rest = number;
    for (int place = digits.length - 1; place >= 0; place--) {
      BigInteger[] split = rest.divideAndRemainder(BigInteger.valueOf(digits[place].length));
      characters[place] = digits[place][split[1].intValue()];
      rest = split[0];
    }
    return new String(characters, 0, characters.length);
  }
}
