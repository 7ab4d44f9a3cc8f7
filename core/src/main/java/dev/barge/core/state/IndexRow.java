package dev.barge.core.state;

import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A copy that Barge wrote or verified, and the version of the source that it is of.
 *
 * @param transform how the copy was made of its source; empty if it has the same bytes
 * @param checksum of the copy's content, if it became known
 * @param attributes a note on the attributes that were preserved, or empty
 * @param defaultsNote a note on those that every copy takes from its source
 */
public record IndexRow(
    String sourceVersion,
    String transform,
    String targetVersion,
    @Nullable Checksum checksum,
    String attributes,
    Status status,
    String defaultsNote)
    implements Serializable {
  /** Stands for a version that is not known. No store gives it. */
  public static final String UNKNOWN = "?";

  /** The transform of a file that has several sources. */
  static final String MERGED = "merged";

  /** How a row stands with its source. Indexes hold the letters. */
  public enum Status {
    /**
     * The source may have been moved since: the row has no one source, or is from before statuses.
     */
    UNTRACKED("?"),
    CURRENT("c"),
    /** The source was open for writing, or the copy was not verified, so the two may differ. */
    DOUBTFUL("d"),
    /** A job was adding to the copy in place, so the copy may have a later version. */
    APPENDING("a"),
    /** A job has seen that the source is gone. */
    GONE("g"),
    /** A move has deleted the source, or was about to. */
    MOVED("m");

    private static final Status[] ALL = values();

    final String letter;

    Status(String letter) {
      this.letter = letter;
    }

    static Status of(String text) {
      for (Status status : ALL) {
        if (text.startsWith(status.letter)) {
          return status;
        }
      }
      return UNTRACKED;
    }
  }

  public static IndexRow merged(String targetVersion, Checksum checksum) {
    return new IndexRow(UNKNOWN, MERGED, targetVersion, checksum, "", Status.UNTRACKED, "");
  }

  public static IndexRow doubtful(String sourceVersion, String transform, String targetVersion) {
    return new IndexRow(sourceVersion, transform, targetVersion, null, "", Status.DOUBTFUL, "");
  }

  public IndexRow with(Status other) {
    // A doubtful row must not come to be trusted by way of another status.
    return new IndexRow(
        isDoubtful() && (other == Status.GONE || other == Status.MOVED) ? UNKNOWN : sourceVersion,
        transform,
        targetVersion,
        checksum,
        attributes,
        other,
        defaultsNote);
  }

  /** Whether the copy was verified to be made of this version, in this way. */
  public boolean isOfSource(Entry file, String how) {
    return !isDoubtful() && file.version().equals(sourceVersion) && transform.equals(how);
  }

  public boolean isOfTarget(Entry file) {
    return file.version().equals(targetVersion);
  }

  /** Whether the source is known not to have been deleted since. */
  public boolean hasSource() {
    return status == Status.CURRENT || isDoubtful();
  }

  public boolean isDoubtful() {
    return status == Status.DOUBTFUL || status == Status.APPENDING;
  }
}
