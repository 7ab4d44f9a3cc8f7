package dev.barge.shim;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** The last lines that a process wrote, but for stack frames. */
public final class Tail {
  private static final int LINES = 10;
  private static final int LINE_LENGTH = 1000;

  private final Deque<String> lines = new ArrayDeque<>();

  /** Passes on each line until the stream ends or breaks. */
  public static void forEachLine(InputStream stream, Consumer<String> action) {
    try (BufferedReader reader =
        new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8))) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        action.accept(line);
      }
    } catch (IOException e) {
      // The process has gone, and its exit code tells the rest.
    }
  }

  public synchronized void add(String line) {
    if (Diagnosis.withoutTrace(line).isEmpty()) {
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
