package dev.barge.core.merging;

/**
 * Follows the quotes of delimited text. One counts only at the start of a field, since
 * tab-separated text may have lone ones.
 */
final class Quoting {
  static final String DELIMITERS = ",;\t|\1";

  private boolean open;
  private boolean mayOpen = true;

  void pass(byte unit) {
    if (unit == '"' && (open || mayOpen)) {
      open = !open;
      mayOpen = true;
    } else {
      mayOpen = unit == '\n' || unit == '\r' || DELIMITERS.indexOf(unit) >= 0;
    }
  }

  void pass(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i++) {
      pass(bytes[i]);
    }
  }

  /** Whether all that follows, even a line break, is in a quoted field. */
  boolean isOpen() {
    return open;
  }
}
