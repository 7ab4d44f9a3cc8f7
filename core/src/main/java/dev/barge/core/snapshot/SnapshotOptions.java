package dev.barge.core.snapshot;

import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * Which snapshots of its source a job goes by.
 *
 * @param from the one that the target holds; null for whichever the last job copied
 * @param to the one to read; null for a new one, or in a verification the one last copied
 */
public record SnapshotOptions(@Nullable String from, @Nullable String to, Changes changes) {
  /** Takes a new snapshot, and applies what changed since the last. */
  public static final SnapshotOptions NEW = new SnapshotOptions(null, null, Changes.CHECKED);

  /** How a job finds what to copy. */
  public enum Changes {
    /** By the server's report, unless there is a sign that it may not be enough. */
    CHECKED,
    /**
     * By the report, on the caller's word that no file was being appended to when the earlier
     * snapshot was taken, and that the target holds {@code from} if nothing is on record.
     */
    TRUSTED,
    /**
     * Like {@link #TRUSTED}, but the target holds {@code from} whatever is on record, and the job
     * is refused where it would have to compare everything. So it deletes only what the source
     * lost.
     */
    ONLY_REPORTED,
    /** By comparing the whole snapshot with the whole target. */
    COMPARE_ALL
  }

  public boolean trustsReport() {
    return changes == Changes.TRUSTED || changes == Changes.ONLY_REPORTED;
  }

  /** The option to name in a refusal. */
  public String option() {
    return to != null ? "--to-snapshot" : from != null ? "--from-snapshot" : "--snapshot";
  }

  public void requireValid() throws StoreException {
    requireName("--from-snapshot", from);
    requireName("--to-snapshot", to);
    if (changes == Changes.ONLY_REPORTED && from == null) {
      throw StoreException.invalid(
          "--only-diff", "needs --from-snapshot, the one that the target holds.");
    }
  }

  private static void requireName(String option, @Nullable String name) throws StoreException {
    if (name != null && (name.isEmpty() || name.contains("/"))) {
      throw StoreException.invalid(
          option, "takes a snapshot's name, such as s1, not \"" + name + "\".");
    }
  }
}
