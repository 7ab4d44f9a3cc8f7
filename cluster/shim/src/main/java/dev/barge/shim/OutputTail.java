package dev.barge.shim;

import java.util.ArrayDeque;
import java.util.Deque;

/** The last lines that a process wrote, but for stack frames. */
public final class OutputTail {
  private static final int LINES = 10;
  private static final int LINE_LENGTH = 1000;

  private final Deque<String> lines = new ArrayDeque<>();

  public synchronized void add(String line) {
    if (Diagnostics.withoutTrace(line).isEmpty()) {
      return;
    }
    if (lines.size() == LINES) {
      lines.removeFirst();
    }
    lines.addLast(line.substring(0, Math.min(line.length(), LINE_LENGTH)));
  }

  /** Each line follows a line break. */
  @Override
  public synchronized String toString() {
    return lines.isEmpty() ? "" : "\n" + String.join("\n", lines);
  }
}
