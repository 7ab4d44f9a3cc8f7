package dev.barge.cli;

import dev.barge.core.report.Summary;
import dev.barge.core.run.Threads;
import java.util.function.Supplier;

/** Shows progress: redrawn in place on a terminal, and as a plain line now and then elsewhere. */
final class ProgressLine implements AutoCloseable {
  private static final long TERMINAL_MILLIS = 250;
  private static final long PLAIN_MILLIS = 10_000;
  private static final double SMOOTHING_SECONDS = 5;

  /** In a stall the smoothed rate only nears zero, and the estimate grows without bound. */
  private static final double MAX_SECONDS_LEFT = 365 * 24 * 3600;

  private final Console console;
  private final Supplier<Summary> counts;
  private final Thread ticker;
  private final long startNanos = System.nanoTime();
  private long lastNanos = startNanos;
  private long lastBytes;
  private long lastFiles;
  private double bytesPerSecond;
  private double filesPerSecond;
  private boolean closed;

  ProgressLine(Console console, Supplier<Summary> counts) {
    this.console = console;
    this.counts = counts;
    this.ticker =
        Threads.every(
            console.isTerminal() ? TERMINAL_MILLIS : PLAIN_MILLIS, "progress", this::show);
  }

  private synchronized void show() {
    if (closed) {
      return;
    }
    Summary now = counts.get();
    long nanos = System.nanoTime();
    double seconds = (nanos - lastNanos) / 1e9;
    double weight = Math.min(1, seconds / Math.min(SMOOTHING_SECONDS, (nanos - startNanos) / 1e9));
    bytesPerSecond +=
        weight * (Math.max(0, now.bytesDone() - lastBytes) / seconds - bytesPerSecond);
    filesPerSecond += weight * (Math.max(0, now.finished() - lastFiles) / seconds - filesPerSecond);
    lastNanos = nanos;
    lastBytes = now.bytesDone();
    lastFiles = now.finished();
    console.status(describe(now, bytesPerSecond, filesPerSecond));
  }

  static String describe(Summary now, double bytesPerSecond, double filesPerSecond) {
    String more = now.sourceListed() ? "" : "+";
    StringBuilder line = new StringBuilder();
    line.append(Units.count(now.finished()))
        .append('/')
        .append(Units.count(now.found()))
        .append(more);
    line.append(" files, ")
        .append(Units.bytes(now.bytesDone()))
        .append('/')
        .append(Units.bytes(now.bytesFound()))
        .append(more);
    line.append(", ").append(Units.bytes((long) bytesPerSecond)).append("/s");
    long bytesLeft = now.bytesFound() - now.bytesDone();
    double secondsLeft =
        bytesLeft > 0
            ? bytesLeft / bytesPerSecond
            : (now.found() - now.finished()) / filesPerSecond;
    if (secondsLeft < MAX_SECONDS_LEFT) {
      line.append(", ").append(Units.duration(Math.ceil(secondsLeft))).append(more).append(" left");
    }
    if (now.failed() > 0) {
      line.append(", ").append(Units.count(now.failed())).append(" failed");
    }
    return line.append(now.sourceListed() ? "" : ", listing").toString();
  }

  @Override
  public synchronized void close() {
    closed = true;
    ticker.interrupt();
    console.clearStatus();
  }
}
