package dev.barge.core.report;

import dev.barge.store.Verification;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** A job's running counts. Any thread may add to them or read them. */
public final class Progress {
  private final LongAdder bytesDone = new LongAdder();
  private final LongAdder bytesSent = new LongAdder();
  private final Map<Verification, Long> verifiedBy = new EnumMap<>(Verification.class);
  private boolean sourceListed;
  private long found;
  private long bytesFound;
  private long copied;
  private long skipped;
  private long failed;
  private long directoriesCreated;
  private long bytesCopied;
  private long onlyInTarget;
  private boolean targetFullyListed = true;

  public synchronized void foundFile(long size) {
    found++;
    bytesFound += size;
  }

  public synchronized void sourceListed() {
    sourceListed = true;
  }

  public synchronized void foundOnlyInTarget() {
    onlyInTarget++;
  }

  public synchronized void targetDirectoryUnlisted() {
    targetFullyListed = false;
  }

  public void done(long bytes) {
    bytesDone.add(bytes);
  }

  public void sent(long bytes) {
    bytesSent.add(bytes);
  }

  public synchronized void record(Outcome outcome) {
    if (outcome instanceof Outcome.Copied copy) {
      copied++;
      bytesCopied += copy.size();
      if (copy.verification() != Verification.NONE) {
        verifiedBy.put(copy.verification(), verifiedBy.getOrDefault(copy.verification(), 0L) + 1);
      }
    } else if (outcome instanceof Outcome.Skipped) {
      skipped++;
    } else if (outcome instanceof Outcome.Created) {
      directoriesCreated++;
    } else {
      failed++;
    }
  }

  /**
   * Starts counting a second pass over the same files.
   *
   * @param copiesWillBeSkipped the files copied so far will be met as skipped ones, not copied
   *     again
   */
  public synchronized void restart(boolean copiesWillBeSkipped) {
    if (!copiesWillBeSkipped) {
      copied = 0;
      bytesCopied = 0;
      verifiedBy.clear();
    }
    skipped = -copied;
    failed = 0;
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
        copied,
        Math.max(0, skipped),
        failed,
        directoriesCreated,
        bytesCopied,
        bytesSent.sum(),
        onlyInTarget,
        targetFullyListed,
        new EnumMap<>(verifiedBy));
  }
}
