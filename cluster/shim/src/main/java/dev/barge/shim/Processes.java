package dev.barge.shim;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Runs programs, and reads what they print. */
public final class Processes {
  private Processes() {}

  /** Gives it no input, passes on both of its outputs, and returns whether it succeeded. */
  public static boolean run(ProcessBuilder program, Consumer<String> lines) throws IOException {
    Process process = program.redirectErrorStream(true).start();
    try {
      process.getOutputStream().close();
      forEachLine(process.getInputStream(), lines);
      return process.waitFor() == 0;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } finally {
      process.destroy();
    }
  }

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
}
