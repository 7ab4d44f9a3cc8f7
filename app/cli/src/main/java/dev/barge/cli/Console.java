package dev.barge.cli;

import dev.barge.history.text.JsonObject;
import dev.barge.history.text.Printable;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * All output, from any thread. Secrets are hidden, and no name can add a line or move the cursor.
 */
public final class Console {
  private static final String ERASE_LINE = "\r\u001b[K";

  /** A status that wrapped onto a second line could not be erased. */
  private static final String NO_WRAP = "\u001b[?7l";

  private static final String WRAP = "\u001b[?7h";

  private final StandardOutput result;
  private final PrintStream out;
  private final PrintStream err;
  private final boolean terminal;
  private final Secrets secrets;
  private boolean statusShown;
  private boolean carriesBytes;

  /** {@code terminal} says whether {@code err} is one. */
  public Console(OutputStream out, OutputStream err, boolean terminal, Secrets secrets) {
    this.result = new StandardOutput(out);
    this.out = new PrintStream(new BufferedOutputStream(result), false, StandardCharsets.UTF_8);
    this.err = new PrintStream(new BufferedOutputStream(err), false, StandardCharsets.UTF_8);
    this.terminal = terminal;
    this.secrets = secrets;
  }

  boolean isTerminal() {
    return terminal;
  }

  /** A line of the command's result. */
  void print(String line) {
    write(safe(line));
  }

  /** Holds only names and counts, which programs need exactly as they are. */
  void printJson(JsonObject object) {
    write(object.toString());
  }

  private synchronized void write(String line) {
    out.print(line + "\n");
    if (terminal) {
      flush();
    }
  }

  /** Standard output, for a file's bytes. Whoever writes them reports a failure. */
  synchronized OutputStream bytes() {
    carriesBytes = true;
    return result;
  }

  boolean outputFailed() {
    return result.failure() != null;
  }

  boolean hasLostReader() {
    return result.hasLostReader();
  }

  void message(String line) {
    toErr(safe(line) + "\n");
  }

  void error(StoreException failure) {
    error(failure.subject() + ": " + failure.reason(), null);
  }

  synchronized void error(String line, @Nullable Throwable trace) {
    message("barge: " + line);
    if (trace != null) {
      StringWriter text = new StringWriter();
      trace.printStackTrace(new PrintWriter(text));
      text.toString().lines().forEach(this::libraryLine);
    }
  }

  private void libraryLine(String line) {
    message(line.replace("\t", "    "));
  }

  synchronized void status(String line) {
    toErr(terminal ? NO_WRAP + line + WRAP : line + "\n");
    statusShown = terminal;
  }

  synchronized void clearStatus() {
    if (statusShown) {
      statusShown = false;
      err.print(ERASE_LINE);
      err.flush();
    }
  }

  private synchronized void toErr(String text) {
    out.flush();
    err.print(statusShown ? ERASE_LINE + text : text);
    statusShown = false;
    err.flush();
  }

  synchronized void flush() {
    clearStatus();
    out.flush();
  }

  /** Flushes, and gives the exit code of a command whose output may not have been written. */
  synchronized int exitCode(int ofCommand) {
    flush();
    if (result.hasLostReader()) {
      return ExitCode.BROKEN_PIPE;
    }
    if (ofCommand != ExitCode.DONE && carriesBytes) {
      return ofCommand;
    }
    IOException failure = result.failure();
    if (failure != null) {
      error(
          "standard output: " + StoreException.summary(failure) + ". The output is cut short.",
          null);
    }
    return failure != null || err.checkError() ? Math.max(ofCommand, ExitCode.FAILED) : ofCommand;
  }

  /** A stream for libraries that print by themselves. */
  PrintStream asStream() {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    OutputStream lines =
        new OutputStream() {
          @Override
          public void write(int value) {
            if (value == '\n') {
              libraryLine(line.toString(StandardCharsets.UTF_8));
              line.reset();
            } else {
              line.write(value);
            }
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            for (int i = 0; i < length; i++) {
              write(bytes[offset + i]);
            }
          }
        };
    return new PrintStream(lines, false, StandardCharsets.UTF_8);
  }

  private String safe(String text) {
    return Printable.of(secrets.hideIn(text));
  }
}
