package dev.barge.core.plan;

import dev.barge.core.execute.Directory;
import dev.barge.core.list.Item;
import dev.barge.store.StoreException;

/** Is told what a walk over both sides meets, apart from the files to copy. */
public interface Watcher {
  /** A file, link, directory or directory marker within the job's scope that no source has. */
  default void onlyInTarget(Item item) throws StoreException {}

  /** Anything in the sources' listing, under its own name. */
  default void listed(Item item) throws StoreException {}

  /** Whether what only the target has is going to be deleted. */
  default boolean deletesInTarget() {
    return false;
  }

  /** A directory on either side that could not be listed. */
  default void unlisted(Item directory) {}

  /** A selected directory, or a marker for one, in a source. */
  default void sourceDirectory(Item item) throws StoreException {}

  /** A directory that gets a success marker. All that only the target has in it has been told. */
  default void beforeSuccessMarker(Directory directory) {}

  /** Whether the watcher will try to remove the obstacle, and then release what waits for it. */
  default boolean willClear(Obstacle obstacle) {
    return false;
  }
}
