package dev.barge.core.plan;

import dev.barge.core.attributes.DefaultAttributes;
import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.attributes.ObjectProperties;
import dev.barge.core.attributes.Preservation;
import dev.barge.core.list.Item;
import dev.barge.core.state.IndexRow;
import dev.barge.core.transfer.ContentType;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.Store;
import org.jspecify.annotations.Nullable;

/**
 * What a job that writes wants of each file.
 *
 * @param directory the path in the target that names are below
 * @param readsEarlierCopies a stored checksum says nothing of damage on the disk, and a move leaves
 *     no other copy
 * @param backsUp whatever is replaced is kept elsewhere
 * @param sealed the target was published whole, and no file may be added to it or replaced
 * @param targetUnseen a name that seems free may be taken, since the job may not look
 * @param marksDirectories every directory is to have a marker in a bucket
 * @param preservation null unless the job preserves attributes
 */
public record CopyRules(
    Store target,
    String directory,
    Existing existing,
    OnConflict onConflict,
    boolean movesSources,
    boolean readsEarlierCopies,
    boolean backsUp,
    boolean sealed,
    boolean targetUnseen,
    boolean marksDirectories,
    ContentType contentType,
    @Nullable Preservation preservation) {
  /** What becomes of a file that differs, and may be the only copy of something. */
  public enum OnConflict {
    FAIL,
    /** As a mirror does: a copy that was edited is replaced, and one that was moved is not. */
    REPLACE_EDITED,
    REPLACE
  }

  /** Null unless the job preserves attributes. */
  public @Nullable FileAttributes attributesOf(Item source) {
    return preservation == null ? null : new FileAttributes(preservation, source, target);
  }

  /**
   * Whether the row vouches for the attributes that every copy takes from its source. No listing
   * shows a change of tags or of an ACL.
   */
  public boolean trustsNoteOn(FileMatch match) {
    Item source = match.source();
    IndexRow row = match.row();
    boolean looks =
        movesSources
            || (preservation != null
                && (ObjectProperties.areCarried(source.store(), target)
                    || source.entry().hasAcl()));
    return !looks
        && row != null
        && row.status() != IndexRow.Status.MOVED
        && row.defaultsNote().equals(DefaultAttributes.note(source, match.parentAccess()));
  }

  /** What a write may replace: the file that was seen, or with --overwrite one that cannot be. */
  public Precondition replacing(@Nullable Entry seen) {
    return seen == null && targetUnseen && existing == Existing.OVERWRITE && !backsUp
        ? Precondition.NONE
        : Precondition.asListed(seen);
  }
}
