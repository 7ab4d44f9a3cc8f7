package dev.barge.cli.dialect;

import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.core.Listener;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.store.StoreException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** The lines, totals and log files of hdfs_to_cos_cmd. */
final class HdfsToCosOutput implements DialectOutput {
  /** Each file has the lines of its own level and of those after it. */
  private static final List<String> LEVELS = List.of("debug", "info", "warn", "error");

  private final Invocation call;
  private final Console console;
  private final Counters files = new Counters();
  private final Counters folders = new Counters();
  private final List<PrintStream> logs = new ArrayList<>();
  private final long startNanos = System.nanoTime();

  HdfsToCosOutput(Invocation call) {
    this.call = call;
    this.console = call.console();
  }

  /** A refused job writes nothing, and a log that cannot be kept stops no copy. */
  @Override
  public synchronized void started(Listener.Start start) {
    if (call.isDryRun()) {
      return;
    }
    Path directory = call.localFile("log");
    try {
      Files.createDirectories(directory);
      for (String level : LEVELS) {
        FileOutputStream file =
            new FileOutputStream(directory.resolve(level + ".log").toFile(), /* append= */ true);
        logs.add(new PrintStream(file, false, StandardCharsets.UTF_8));
      }
    } catch (IOException e) {
      console.message("No log is kept in " + directory + ": " + StoreException.summary(e) + ".");
    }
    log("info", "Copying " + start.description());
  }

  @Override
  public void notice(String sentence) {
    log("warn", sentence);
  }

  @Override
  public void finished(Outcome outcome) {
    (Counters.isOfDirectory(outcome) ? folders : files).add(outcome);
    String path = " [file path: " + outcome.subject() + "]";
    StoreException error = outcome.error();
    if (error != null) {
      console.message("[failure]" + path);
      log("error", "[failure]" + path + " " + error.getMessage());
    } else if (skipsByLength() && Counters.isSkipped(outcome)) {
      log("debug", "[skip]" + path);
    } else if (Counters.isInTarget(outcome) && !call.isDryRun()) {
      console.print("[success]" + path);
      log("info", "[success]" + path);
    }
  }

  /** Otherwise the original sends every file, so one that is already there counts as done. */
  private boolean skipsByLength() {
    return call.words().has("skip_if_len_match");
  }

  private synchronized void log(String level, String line) {
    if (logs.isEmpty()) {
      return;
    }
    LocalDateTime now = LocalDateTime.now(ZoneId.systemDefault()).withNano(0);
    String text = now + " " + level.toUpperCase(Locale.ROOT) + " " + console.safe(line) + "\n";
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    logs.stream()
        .limit(LEVELS.indexOf(level) + 1L)
        .forEach(log -> log.write(bytes, 0, bytes.length));
  }

  @Override
  public int end(boolean succeeded) {
    long skipped = skipsByLength() ? files.files(Action.SKIPPED) : 0;
    long failed = files.files(Action.FAILED);
    long all = files.files(Action.COPIED, Action.SKIPPED, Action.FAILED);
    long made = folders.files(Action.DIRECTORY_CREATED);
    long failedFolders = folders.files(Action.FAILED);
    console.print(
        "[Folder Operation Result: [%s(sum)/ %s(ok) / %s(fail)]"
            .formatted(made + failedFolders, made, failedFolders));
    console.print(
        "[File Operation Result: [%s(sum)/ %s(ok) / %s(fail) / %s(skip)]"
            .formatted(all, all - failed - skipped, failed, skipped));
    console.print(
        "[Used Time: " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos) + " s]");
    return succeeded ? ExitCode.DONE : ExitCode.FAILED;
  }

  @Override
  public synchronized void close() {
    logs.forEach(PrintStream::close);
  }
}
