package dev.barge.history.records;

import dev.barge.core.report.Outcome;
import dev.barge.core.report.PartTimes;
import dev.barge.core.report.Summary;
import dev.barge.store.Threads;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Measures a running job, and keeps its record in the history fresh. */
public final class Recording implements AutoCloseable {
  private static final long TICK_MILLIS = 1000;
  private static final int TICKS_PER_SAVE = 3;

  private JobRecord.Header header;
  private final Supplier<Summary> counts;
  private final HistoryWriter history;
  private final long startNanos;
  private final Timeline timeline = new Timeline();
  private final SizeHistogram sizes = new SizeHistogram();
  private @Nullable Thread ticker;
  private long ticks;
  private boolean ended;

  /** Starts at once. With no {@code stateDirectory} the job is only measured. */
  public Recording(
      JobRecord.Header header,
      @Nullable Path stateDirectory,
      Supplier<Summary> counts,
      Consumer<String> notices) {
    this.header = header;
    this.counts = counts;
    this.history = new HistoryWriter(stateDirectory, header.startMillis(), notices);
    this.startNanos = System.nanoTime();
    history.save(snapshot(JobState.RUNNING, null, counts.get()));
    synchronized (this) {
      ticker = Threads.every(TICK_MILLIS, "record", this::tick);
    }
  }

  public @Nullable String id() {
    return history.id();
  }

  /** Takes no lock, since every outcome comes this way. */
  public void measure(Outcome outcome) {
    sizes.add(outcome);
  }

  public void addProblem(Row row) {
    history.addProblem(row);
  }

  public void addPart(PartTimes part) {
    history.addPart(part);
  }

  public synchronized void submitted(String application) {
    header = header.runningAs(application);
    if (ticker != null) {
      history.save(snapshot(JobState.RUNNING, null, counts.get()));
    }
  }

  synchronized void tick() {
    if (ticker != null) {
      Summary now = counts.get();
      timeline.tick(sample(now));
      if (++ticks % TICKS_PER_SAVE == 0) {
        history.save(snapshot(JobState.RUNNING, null, now));
      }
    }
  }

  /** Stops measuring, and returns the record to give to {@link #end}. */
  public synchronized JobRecord conclude(
      JobState state, @Nullable String stoppedBy, Summary summary) {
    if (ticker != null) {
      ticker.interrupt();
      ticker = null;
    }
    return snapshot(state, stoppedBy, summary);
  }

  public synchronized void end(JobRecord last) {
    history.save(last);
    release(true);
  }

  /** A job that gets here without an end was refused if it did nothing, and has crashed if not. */
  @Override
  public synchronized void close() {
    if (ended) {
      return;
    }
    Summary summary = counts.get();
    JobRecord last = conclude(JobState.FAILED, "An error, which the job printed.", summary);
    if (summary.outcomes().isEmpty() && summary.bytesSent() == 0) {
      release(false);
    } else {
      end(last);
    }
  }

  private void release(boolean keepRecord) {
    ended = true;
    history.close(keepRecord);
  }

  private JobRecord snapshot(JobState state, @Nullable String stoppedBy, Summary summary) {
    return new JobRecord(
        id(), header, state, stoppedBy, summary, timeline.upTo(sample(summary)), sizes.bins());
  }

  private Timeline.Sample sample(Summary summary) {
    long millis = (System.nanoTime() - startNanos) / 1_000_000;
    return new Timeline.Sample(
        millis, summary.bytesSent(), summary.bytesDone(), summary.finished());
  }
}
