package dev.barge.store;

/**
 * Counts what a reader keeps of one input, so that it refuses the input before memory runs out. It
 * may have half of the heap, since buffers take the other half.
 */
public final class HeapBudget {
  /** The reason to give. */
  public static final String EXCEEDED =
      "is too large for this heap. Check that it is the right file, or raise -Xmx in BARGE_OPTS.";

  /** A string's own objects, and its places in the lists and maps that hold it. */
  private static final int ENTRY_BYTES = 128;

  private long left = Runtime.getRuntime().maxMemory() / 2;

  /** Whether an input of this many bytes could be kept at all. */
  public static boolean couldHold(long bytes) {
    return bytes <= new HeapBudget().left;
  }

  /** Counts one more entry. False if there is no room for it. */
  public boolean take(String entry) {
    left -= ENTRY_BYTES + (long) entry.length() * (isLatin1(entry) ? 1 : 2);
    return left >= 0;
  }

  /** Java keeps such text in a byte for each character. */
  private static boolean isLatin1(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0xff) {
        return false;
      }
    }
    return true;
  }
}
