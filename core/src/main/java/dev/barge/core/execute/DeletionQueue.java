package dev.barge.core.execute;

import dev.barge.core.list.Item;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;

/** Hears what a walk gives cause to delete. A plain copy's hears it and does nothing. */
public interface DeletionQueue {
  /** A file, link, directory or marker that is to go from the target. */
  default void delete(Item item) throws StoreException {}

  /** A source's copy is proven equal. Called by workers. */
  default void verified(Item source, Entry copy) {}

  /** A selected directory, or a marker for one, in a source. */
  default void sourceDirectory(Item item) throws StoreException {}

  /** A directory on either side that could not be listed. */
  default void unlisted(Item directory) {}

  /** A directory that gets a success marker. All that is to go from it has been told. */
  default void beforeSuccessMarker(Directory directory) {}

  /** Takes steps that must be released once their obstacle has been deleted. */
  default void clearWayFor(BlockedSteps steps) {}
}
