package dev.barge.core.plan;

import dev.barge.core.list.Item;
import dev.barge.core.state.IndexRow;
import dev.barge.core.write.Transform;
import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * All that the walk knows of one file of the source.
 *
 * @param target what the target has under its name
 * @param row what the index has under its name
 * @param transform null if it is copied as it is
 * @param parentAccess what shields it in the source and will not shield its copy
 * @param collision the source's first item in a directory of the same name, if the target cannot
 *     have both
 * @param suspect a verification has found the target's file to differ
 * @param moved a move has put the target's file there, so it may be the only copy. The walk looks
 *     it up only for a file that {@link #mayBeStale}
 */
public record FileMatch(
    Item source,
    @Nullable Entry target,
    @Nullable IndexRow row,
    @Nullable Transform transform,
    @Nullable Access parentAccess,
    @Nullable Item collision,
    @Nullable Obstacle obstacle,
    boolean suspect,
    boolean moved)
    implements Serializable {
  /** The same source, with the target as it is now. */
  public FileMatch over(@Nullable Entry now, boolean isSuspect, boolean wasMoved) {
    return new FileMatch(
        source, now, row, transform, parentAccess, collision, obstacle, isSuspect, wasMoved);
  }

  public String transformId() {
    return transform == null ? "" : transform.id(source.entry());
  }

  public boolean isRowOfSource() {
    return row != null && row.isOfSource(source.entry(), transformId());
  }

  public boolean isRowOfTarget() {
    return row != null && target != null && row.isOfTarget(target);
  }

  /** Whether the listings and the index prove the target's file to be the source's copy. */
  public boolean isUnchanged() {
    return hasFittingSize() && isRowOfSource() && isRowOfTarget() && !suspect;
  }

  /** Whether the records, and not its size, say that the target's file is not the source's copy. */
  boolean mayBeStale() {
    return hasFittingSize() && (suspect || (isRowOfTarget() && !isRowOfSource()));
  }

  /** Whether the target has a file whose size does not show it to differ. */
  public boolean hasFittingSize() {
    return target != null && (transform != null || target.size() == source.entry().size());
  }

  /** Whether the source is a directory marker, which does not become a file. */
  boolean marksDirectory(Store store) {
    return (source.isFolderMarker() && store.traits().realDirectories())
        || (collision != null && source.entry().size() == 0 && target == null);
  }
}
