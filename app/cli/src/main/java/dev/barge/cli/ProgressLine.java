package dev.barge.cli;

import dev.barge.cli.console.Console;
import dev.barge.core.report.Summary;
import dev.barge.history.text.Units;
import dev.barge.store.Threads;
import java.util.function.Supplier;

/** Shows progress: redrawn in place on a terminal, and as a plain line now and then elsewhere. */
final class ProgressLine implements AutoCloseable {
  private static final long TICK_MILLIS = 250;
  private static final int TICKS_A_PLAIN_LINE = 40;

  /** In a stall the smoothed rate only nears zero, and the estimate grows without bound. */
  private static final double MAX_SECONDS_LEFT = 365 * 24 * 3600;

  private final Console console;
  private final Supplier<Summary> counts;
  private final Thread ticker;
  private final Rate bytes = new Rate();
  private final Rate files = new Rate();
  private long lastNanos = System.nanoTime();
  private long ticks;
  private boolean closed;

  ProgressLine(Console console, Supplier<Summary> counts) {
    this.console = console;
    this.counts = counts;
    this.ticker = Threads.every(TICK_MILLIS, "progress", this::show);
  }

  private synchronized void show() {
    if (closed) {
      return;
    }
    Summary now = counts.get();
    long nanos = System.nanoTime();
    double seconds = (nanos - lastNanos) / 1e9;
    lastNanos = nanos;
    bytes.add(now.bytesDone(), seconds);
    files.add(now.finished(), seconds);
    if (console.isTerminal() || ++ticks % TICKS_A_PLAIN_LINE == 0) {
      console.status(describe(now, bytes, files));
    }
  }

  static String describe(Summary now, Rate bytes, Rate files) {
    String more = now.sourceListed() ? "" : "+";
    StringBuilder line = new StringBuilder();
    line.append(Units.count(now.finished()) + "/" + Units.count(now.found()) + more + " files, ");
    line.append(Units.bytes(now.bytesDone()) + "/" + Units.bytes(now.bytesFound()) + more + ", ");
    line.append(Units.bytes((long) bytes.perSecond()) + "/s");
    long bytesLeft = now.bytesFound() - now.bytesDone();
    double secondsLeft =
        bytesLeft > 0
            ? bytes.secondsFor(bytesLeft)
            : files.secondsFor(now.found() - now.finished());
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
