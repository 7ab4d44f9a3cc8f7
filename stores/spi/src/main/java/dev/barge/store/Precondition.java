package dev.barge.store;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What must be under a name for a new file to take it. A store checks it in the step that
 * publishes, or where it has no such step, just before. It then fails with {@code
 * PRECONDITION_FAILED}, and so may a write that is repeated after its reply was lost.
 *
 * @param applies false if whatever has the name is replaced
 * @param file the version that is replaced, or null if the name must be free
 */
public record Precondition(boolean applies, @Nullable Entry file) implements Serializable {
  /** For Barge's own files, which nobody else writes. */
  public static final Precondition NONE = new Precondition(false, null);

  public static final Precondition ABSENT = new Precondition(true, null);

  /** The name still has what a listing showed, which may be nothing. */
  public static Precondition asListed(@Nullable Entry file) {
    return new Precondition(true, file);
  }

  /** A directory is for the store to refuse. */
  public boolean holdsFor(@Nullable Entry found) {
    Entry now = found == null || found.isDirectory() ? null : found;
    return !applies || (file == null ? now == null : (now != null && file.isSameAs(now)));
  }

  /** Fails unless this holds for what was just found. */
  public void require(String uri, @Nullable Entry found) throws StoreException {
    if (!holdsFor(found)) {
      throw StoreException.preconditionFailed(uri);
    }
  }
}
