package dev.barge.cli.console;

import dev.barge.cli.log.LogFile;
import dev.barge.history.text.JsonObject;
import dev.barge.history.text.Printable;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** All output, from any thread. It hides secrets and escapes control characters. */
public final class Console {
  private static final String LOGGER = "dev.barge.cli";
  private static final String ERASE_LINE = "\r\u001b[K";

  /** A status that wrapped onto a second line could not be erased. */
  private static final String NO_WRAP = "\u001b[?7l";

  private static final String WRAP = "\u001b[?7h";

  private final StandardOutput result;
  private final PrintStream out;
  private final PrintStream err;
  private final boolean terminal;
  private final Secrets secrets;
  private volatile boolean verbose;
  private volatile @Nullable LogFile log;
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

  public static String version() {
    String number = Console.class.getPackage().getImplementationVersion();
    return "barge " + (number == null ? "(unpackaged)" : number);
  }

  public Secrets secrets() {
    return secrets;
  }

  public void showTraces(boolean on) {
    verbose = on;
  }

  /** Takes the values of {@code --log-file} and {@code --log-level}. A command has only one log. */
  public void openLog(String command, @Nullable String file, @Nullable String level)
      throws StoreException {
    if (log == null && file != null) {
      if (file.equals("-") || file.endsWith("/")) {
        throw StoreException.mustBe("--log-file", "a file, such as barge.log or /dev/stderr", file);
      }
      log = LogFile.open(Arguments.localPath("--log-file", file), level, secrets, this::message);
      log(version() + " " + command);
    } else if (log == null && level != null) {
      throw StoreException.invalid("--log-level", "needs --log-file.");
    }
  }

  /** Null unless the log is a file that a job could meet. */
  public @Nullable LogFile logFile() {
    return log != null && Files.isRegularFile(log.path()) ? log : null;
  }

  /** A line for the log alone. */
  public void log(String line) {
    if (log != null) {
      log.write(Level.INFO, LOGGER, line, null);
    }
  }

  public boolean isTerminal() {
    return terminal;
  }

  /** A line of the command's result. */
  public void print(String line) {
    write(safe(line));
  }

  /** Holds only names and counts, which programs need exactly as they are. */
  public void printJson(JsonObject object) {
    write(object.toString());
  }

  private synchronized void write(String line) {
    out.writeBytes((line + "\n").getBytes(StandardCharsets.UTF_8));
    if (terminal) {
      flush();
    }
  }

  /** Standard output, for a file's bytes. Whoever writes them reports a failure. */
  public synchronized OutputStream bytes() {
    carriesBytes = true;
    return result;
  }

  public boolean outputFailed() {
    return result.failure() != null;
  }

  public boolean hasLostReader() {
    return result.hasLostReader();
  }

  public void message(String line) {
    toErr(safe(line) + "\n");
  }

  public void error(StoreException failure) {
    error(failure.getMessage(), failure);
  }

  public void error(String line, @Nullable Throwable trace) {
    if (log != null) {
      log.write(Level.ERROR, LOGGER, line, trace);
    }
    printError(line, trace);
  }

  public synchronized void printError(String line, @Nullable Throwable trace) {
    message("barge: " + line);
    if (verbose && trace != null) {
      Printable.trace(trace, secrets).forEach(this::message);
    }
  }

  public synchronized void status(String line) {
    toErr(terminal ? NO_WRAP + line + WRAP : line + "\n");
    statusShown = terminal;
  }

  public synchronized void clearStatus() {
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

  public synchronized void flush() {
    clearStatus();
    out.flush();
  }

  /** Ends the output and the log. Returns the exit code, which tells of output that was lost. */
  public int end(int ofCommand) {
    int code = exitCode(ofCommand);
    if (log != null) {
      // A signal sets its own.
      if (code != ExitCode.INTERRUPTED) {
        log("Exit code " + code + ".");
      }
      log.close();
    }
    return code;
  }

  private synchronized int exitCode(int ofCommand) {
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
  public PrintStream asStream() {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    OutputStream lines =
        new OutputStream() {
          @Override
          public void write(int value) {
            if (value == '\n') {
              message(line.toString(StandardCharsets.UTF_8).replace("\t", "    "));
              line.reset();
            } else {
              line.write(value);
            }
          }
        };
    return new PrintStream(lines, false, StandardCharsets.UTF_8);
  }

  /** Text as it may be shown or logged. */
  public String safe(String text) {
    return Printable.of(secrets.hideIn(text));
  }
}
