package dev.barge.history.records;

/** Ids that sort by start: hundredths of a second, in digits that are hard to mistake. */
final class JobIds {
  private static final String DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";
  private static final int LENGTH = 8;

  private JobIds() {}

  /** Each further {@code attempt} gives the next id, for jobs that start together. */
  static String of(long startMillis, int attempt) {
    char[] id = new char[LENGTH];
    long rest = startMillis / 10 + attempt;
    for (int i = LENGTH - 1; i >= 0; i--) {
      id[i] = DIGITS.charAt(Math.floorMod(rest, DIGITS.length()));
      rest /= DIGITS.length();
    }
    return new String(id);
  }

  static boolean isId(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (DIGITS.indexOf(name.charAt(i)) < 0) {
        return false;
      }
    }
    return name.length() == LENGTH;
  }
}
