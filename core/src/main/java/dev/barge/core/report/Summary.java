package dev.barge.core.report;

import dev.barge.store.Verification;
import java.util.Map;

/**
 * A job's counts at one moment.
 *
 * @param found files met in the source so far
 * @param bytesDone of the bytes found, those copied, compared or given up on
 * @param bytesCopied the size of the copied files
 * @param bytesSent what this process wrote to the target, repeats included
 * @param onlyInTarget files under the job's names that no source has
 * @param targetFullyListed false if {@code onlyInTarget} may be too low
 */
public record Summary(
    boolean sourceListed,
    long found,
    long bytesFound,
    long bytesDone,
    long copied,
    long skipped,
    long failed,
    long directoriesCreated,
    long bytesCopied,
    long bytesSent,
    long onlyInTarget,
    boolean targetFullyListed,
    Map<Verification, Long> verifiedBy) {

  public long finished() {
    return copied + skipped + failed;
  }
}
