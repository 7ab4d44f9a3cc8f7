package dev.barge.core.state;

import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import org.jspecify.annotations.Nullable;

/**
 * A copy that Barge wrote or verified, and the version of the source that it is of.
 *
 * @param checksum of the copy's content, if it became known
 * @param attributes a note on the attributes that were preserved, with no space in it; or empty
 * @param carried a note on those that every copy takes from its source, with no space in it
 */
public record IndexRow(
    String sourceVersion,
    String targetVersion,
    @Nullable Checksum checksum,
    String attributes,
    Status status,
    String carried) {

  /** How a row stands with its source. Ledgers hold the letters. */
  public enum Status {
    /** An earlier release wrote the row, and may have moved the source since. */
    UNTRACKED('?'),
    CURRENT('c'),
    /** The source was open for writing, or the copy was not verified, so the two may differ. */
    DOUBTFUL('d'),
    /** A job was adding to the copy in place, so the copy may have a later version. */
    APPENDING('a'),
    /** A job has seen that the source is gone. */
    GONE('g'),
    /** A move has deleted the source, or was about to. */
    MOVED('m');

    final char letter;

    Status(char letter) {
      this.letter = letter;
    }

    static Status of(char letter) {
      for (Status status : values()) {
        if (status.letter == letter) {
          return status;
        }
      }
      return UNTRACKED;
    }
  }

  /** A row that has no one source. */
  public IndexRow(
      String sourceVersion, String targetVersion, @Nullable Checksum checksum, String attributes) {
    this(sourceVersion, targetVersion, checksum, attributes, Status.UNTRACKED, "");
  }

  public static IndexRow doubtful(String sourceVersion, String targetVersion) {
    return new IndexRow(sourceVersion, targetVersion, null, "", Status.DOUBTFUL, "");
  }

  public IndexRow with(Status other) {
    // A doubtful row must not come to be trusted by way of another standing.
    return new IndexRow(
        isDoubtful() && (other == Status.GONE || other == Status.MOVED) ? "?" : sourceVersion,
        targetVersion,
        checksum,
        attributes,
        other,
        carried);
  }

  /** Whether the copy was verified to have this version's content. */
  public boolean isOfSource(Entry file) {
    return !isDoubtful() && file.version().equals(sourceVersion);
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
