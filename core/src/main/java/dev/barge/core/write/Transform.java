package dev.barge.core.write;

import dev.barge.core.compare.Verdict;
import dev.barge.core.list.Item;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.io.Serializable;

/** How one file's copy gets other bytes than its source has. */
public interface Transform extends Serializable {
  /**
   * Names it in the index, so that the pair never passes for a plain copy or for another
   * transform's.
   */
  String id(Entry source);

  Producer producer(Item source, Destination destination) throws StoreException;

  /** Finds out whether a copy is what the source would give. */
  Promise<Verdict> compare(TaskGroup tasks, Item source, Item copy);

  /** Those of the source's attributes that still hold for the copy. */
  default Attributes attributesFrom(Attributes source) {
    return source;
  }

  /** Whether the source can be read only once, and shows its length only then. */
  default boolean isStream() {
    return false;
  }
}
