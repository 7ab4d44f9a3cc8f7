package dev.barge.store;

import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the option, command or setting that a mistyped one stands for. */
public final class Typos {
  private Typos() {}

  /** Null if none is near. Case and dashes do not count, and a longer word may have two slips. */
  public static @Nullable String nearest(String typed, Collection<String> known) {
    String letters = letters(typed);
    for (int slips = 0; slips <= Math.min(2, letters.length() / 4); slips++) {
      for (String word : known) {
        if (isWithin(slips, letters, letters(word))) {
          return word;
        }
      }
    }
    return null;
  }

  private static String letters(String word) {
    return word.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
  }

  /** A slip adds, drops or changes a letter, or swaps two. */
  static boolean isWithin(int slips, String typed, String word) {
    int same = 0;
    while (same < typed.length()
        && same < word.length()
        && typed.charAt(same) == word.charAt(same)) {
      same++;
    }
    String a = typed.substring(same);
    String b = word.substring(same);
    if (a.isEmpty() || b.isEmpty() || slips == 0) {
      return a.length() + b.length() <= slips;
    }
    return isWithin(slips - 1, a.substring(1), b)
        || isWithin(slips - 1, a, b.substring(1))
        || isWithin(slips - 1, a.substring(1), b.substring(1))
        || (a.length() > 1
            && isWithin(slips - 1, "" + a.charAt(1) + a.charAt(0) + a.substring(2), b));
  }
}
