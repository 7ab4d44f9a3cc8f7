package dev.barge.core.attributes;

import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Who may enter a directory of the source, and what that means for the files copied from it.
 *
 * @param access what the directory and those above it allow
 * @param parentAccess what shields its files in the source and not in the target; null if nothing
 * @param turnsPrivate whether it is the outermost directory on its path that not everyone may read
 */
public record DirectoryAccess(
    @Nullable Access access, @Nullable Access parentAccess, boolean turnsPrivate)
    implements Serializable {
  /** What is above the top of a job. */
  public static final DirectoryAccess OPEN = new DirectoryAccess(null, null, false);

  /**
   * For a directory in this one.
   *
   * @param existing its counterpart, if the target is known to have one
   */
  public DirectoryAccess enter(@Nullable Access source, @Nullable Entry existing, Store target) {
    if (source == null) {
      return new DirectoryAccess(null, parentAccess, false);
    }
    Access inner = parentAccess == null ? source : source.behind(parentAccess);
    Access found = existing == null ? null : existing.access();
    boolean kept =
        target.traits().realDirectories()
            && (existing == null || (found != null && found.asClosedAs(inner)));
    return new DirectoryAccess(
        inner,
        kept ? null : inner,
        !inner.readableByAll() && (access == null || access.readableByAll()));
  }
}
