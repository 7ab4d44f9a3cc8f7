package dev.barge.core.runtime;

import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.report.PartTimes;
import dev.barge.core.report.Summary;
import dev.barge.store.Verification;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** A job's running counts. Any thread may add to them or read them. */
public final class Progress {
  private final LongAdder bytesDone = new LongAdder();
  private final LongAdder bytesSent = new LongAdder();
  private final LongAdder bytesResumed = new LongAdder();
  private final LongAdder sourceRequests = new LongAdder();
  private final LongAdder targetRequests = new LongAdder();
  private final Map<Action, Long> outcomes = new EnumMap<>(Action.class);
  private final Map<Verification, Long> verifiedBy = new EnumMap<>(Verification.class);
  private boolean sourceListed;
  private long found;
  private long bytesFound;
  private long bytesCopied;
  private long appended;
  private long bytesBeforeTails;
  private long onlyInTarget;
  private boolean targetFullyListed = true;

  /** Files copied in a first pass, which the second will meet as equal ones. */
  private long skipsToIgnore;

  private final Consumer<PartTimes> parts;

  public Progress() {
    this(part -> {});
  }

  public Progress(Consumer<PartTimes> parts) {
    this.parts = parts;
  }

  public void timed(PartTimes part) {
    parts.accept(part);
  }

  public synchronized void foundFile(long size) {
    found++;
    bytesFound += size;
  }

  /** Takes back a file that is about to be found again. */
  public synchronized void handedOn(long size) {
    found--;
    bytesFound -= size;
  }

  public synchronized void sourceListed() {
    sourceListed = true;
  }

  public synchronized void foundOnlyInTarget() {
    onlyInTarget++;
  }

  /** One that was found is gone, and has no outcome. */
  public synchronized void goneFromTarget() {
    onlyInTarget--;
  }

  public synchronized void targetDirectoryUnlisted() {
    targetFullyListed = false;
  }

  public void done(long bytes) {
    bytesDone.add(bytes);
  }

  /** Bytes of a source whose size shows only as it is read. */
  public synchronized void streamed(long bytes) {
    bytesFound += bytes;
    done(bytes);
  }

  public void sent(long bytes) {
    bytesSent.add(bytes);
  }

  public void resumed(long bytes) {
    bytesResumed.add(bytes);
  }

  /** A file has got its tail, after so many bytes that the target already had. */
  public synchronized void appended(long bytesKept) {
    appended++;
    bytesBeforeTails += bytesKept;
    resumed(bytesKept);
  }

  public void requested(long ofSource, long ofTarget) {
    sourceRequests.add(ofSource);
    targetRequests.add(ofTarget);
  }

  public synchronized void record(Outcome outcome) {
    Action action = outcome.action();
    if (skipsToIgnore > 0 && (action == Action.SKIPPED || action == Action.KEPT)) {
      skipsToIgnore--;
      return;
    }
    outcomes.put(action, outcomes.getOrDefault(action, 0L) + 1);
    boolean copied = action == Action.COPIED || action == Action.REPLACED;
    bytesCopied += copied ? outcome.size() : 0;
    Verification how = outcome.verification();
    if ((copied || action == Action.MATCHED) && how != Verification.NONE) {
      verifiedBy.put(how, verifiedBy.getOrDefault(how, 0L) + 1);
    }
    if (action == Action.DELETED && outcome.source().isEmpty()) {
      onlyInTarget--;
    }
  }

  /**
   * Starts counting a second pass over the same files.
   *
   * @param copiesWillBeSkipped the files copied so far will be met as skipped ones, not copied
   *     again
   */
  public synchronized void restart(boolean copiesWillBeSkipped) {
    Set<Action> lasting = EnumSet.of(Action.DIRECTORY_CREATED, Action.DELETED);
    if (copiesWillBeSkipped) {
      lasting.addAll(List.of(Action.COPIED, Action.REPLACED, Action.UPDATED));
      skipsToIgnore = summary().copied() + summary().updated() - summary().deleted();
    } else {
      bytesCopied = 0;
      verifiedBy.clear();
    }
    outcomes.keySet().retainAll(lasting);
    found = 0;
    bytesFound = 0;
    onlyInTarget = 0;
    sourceListed = false;
    bytesDone.reset();
  }

  public synchronized Summary summary() {
    return new Summary(
        sourceListed,
        found,
        bytesFound,
        bytesDone.sum(),
        new EnumMap<>(outcomes),
        bytesCopied,
        bytesSent.sum(),
        bytesResumed.sum(),
        appended,
        bytesBeforeTails,
        sourceRequests.sum(),
        targetRequests.sum(),
        onlyInTarget,
        targetFullyListed,
        new EnumMap<>(verifiedBy));
  }
}
