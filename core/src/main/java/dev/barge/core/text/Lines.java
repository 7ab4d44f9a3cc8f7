package dev.barge.core.text;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Cuts text into lines, or into entries that end in NUL, and holds no more than one of them. */
public final class Lines {
  private final Reader text;
  private final boolean endInNul;
  private final int maxCharacters;
  private final char[] buffer = new char[8192];
  private int position;
  private int filled;
  private boolean afterReturn;

  /** A line is longer than it may be. */
  public static final class TooLong extends IOException {
    private static final long serialVersionUID = 1;

    private TooLong(int maxCharacters) {
      super("a line is longer than " + maxCharacters + " characters");
    }
  }

  private Lines(Reader text, boolean endInNul, int maxCharacters) {
    this.text = text;
    this.endInNul = endInNul;
    this.maxCharacters = maxCharacters;
  }

  /** Lines end in LF, CRLF or CR. */
  public static Lines of(Reader text, int maxCharacters) {
    return new Lines(text, false, maxCharacters);
  }

  /** A line break after the last NUL, as editors add, is no entry. */
  public static Lines endingInNul(Reader text, int maxCharacters) {
    return new Lines(text, true, maxCharacters);
  }

  /** The next line without its end, or null. */
  public @Nullable String next() throws IOException {
    boolean first = filled == 0;
    StringBuilder line = new StringBuilder();
    while (fill()) {
      char unit = buffer[position++];
      boolean restOfBreak = afterReturn && unit == '\n';
      afterReturn = !endInNul && unit == '\r';
      if (restOfBreak) {
        continue;
      }
      if (endInNul ? unit == '\0' : unit == '\n' || unit == '\r') {
        return line.toString();
      }
      if (line.append(unit).length() > maxCharacters) {
        throw new TooLong(maxCharacters);
      }
    }
    String last = line.toString();
    return last.isEmpty() || (!first && (last.equals("\n") || last.equals("\r\n"))) ? null : last;
  }

  private boolean fill() throws IOException {
    if (position == filled) {
      position = 0;
      filled = text.read(buffer);
    }
    return filled > 0;
  }
}
